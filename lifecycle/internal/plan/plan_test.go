package plan

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

func TestNext(t *testing.T) {
	const note, unhook = "record Secret", "delete MutatingWebhookConfiguration"
	removal := []string{note, "withdraw ClusterRoleBinding", unhook, "uninstall Release", "delete Secret"}
	other := func(s *scenario) { s.seen.Others.OtherInstalls = []addon.Finding{{Code: addon.TakeOverNeeded}} }
	for name, c := range map[string]struct {
		start func(*testing.T) *scenario
		event func(*scenario)
		state State
		steps []string
	}{
		"never enabled": {empty, func(s *scenario) { s.spec = nil }, Absent, nil},
		"a first install grants nothing": {
			empty, func(*scenario) {}, Changing, []string{note, "create CustomResourceDefinition", "create Secret", "install Release"},
		},
		"another install": {empty, other, Blocked, nil},
		"at rest":         {proven, func(*scenario) {}, Steady, nil},
		"not proven yet":  {proven, func(s *scenario) { s.seen.Record.Proven = nil }, Proving, nil},
		"new values":      {proven, func(s *scenario) { s.setFlag("1") }, Changing, []string{note, "upgrade Release"}},
		"a deleted object": {
			proven, func(s *scenario) { delete(s.seen.Live, webhook) }, Steady, []string{"repair " + webhook.Kind},
		},
		"only a proof brings the gate back": {proven, func(s *scenario) { delete(s.seen.Live, gate) }, Steady, nil},
		"a gate that the record does not know": {
			proven, func(s *scenario) { s.seen.Record.GateOpen = false }, Steady, []string{"withdraw ClusterRoleBinding"},
		},
		"a pause repairs nothing": {proven, func(s *scenario) {
			s.seen.Record.Pause = &record.Pause{Repair: true}
			delete(s.seen.Live, webhook)
		}, Steady, nil},
		"a pause of evictions beside another install": {proven, func(s *scenario) {
			other(s)
			s.request.Pause = &record.Pause{Evictions: true}
		}, Blocked, []string{note, "withdraw ClusterRoleBinding"}},
		"a change that failed": {proven, func(s *scenario) {
			s.setFlag("two")
			s.install()
			s.seen.Record.Rejected = &record.Rejection{Target: s.seen.Record.Applied.Target}
		}, RollingBack, []string{note, "rollback Release"}},
		"a damaged record": {proven, func(s *scenario) {
			s.seen.Stored, s.seen.Rebuilt = record.Stored{State: record.Damaged, Remains: s.seen.Live[webhook]}, "it was damaged"
		}, Steady, []string{"backup Backup", note}},
		"a damaged revision": {proven, func(s *scenario) {
			s.seen.Release.Damaged = []*kube.Object{s.seen.Release.Head.Metadata}
		}, Changing, []string{note, "backup Backup", "upgrade Release", "delete Secret"}},
		"a namespace that is being deleted": {proven, func(s *scenario) {
			s.seen.Namespace.Terminating = kube.Named(kube.Namespace, "", "kube-system").Empty()
		}, Changing, []string{"withdraw ClusterRoleBinding", unhook}},
		"disabled": {proven, func(s *scenario) { s.spec.Enabled = new(false) }, Removing, removal},
		"a held webhook that still routes": {proven, func(s *scenario) {
			s.spec.Enabled = new(false)
			s.hold(webhook)
		}, Removing, removal},
		"still needed": {proven, func(s *scenario) {
			s.request.Change, s.seen.Dependents = &desire.Change{Enabled: new(false)}, []addon.ObjectRef{{Kind: "Addon", Name: "other"}}
		}, Blocked, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := c.start(t)
			c.event(s)
			want := s.desired()
			seen := s.observed(want)
			before := kube.Digest(seen.Record, seen.Live[webhook], want.Released)
			state := Assess(want, seen)
			assert.Equal(t, c.state, state)
			assert.Equal(t, c.steps, summary(Next(state, want, seen)))
			assert.Equal(t, before, kube.Digest(seen.Record, seen.Live[webhook], want.Released), "a plan changes no input")
		})
	}
}
