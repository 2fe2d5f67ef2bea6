package plan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

func TestOnlyWhatAChangeMayHaveBrokenRejectsIt(t *testing.T) {
	passedOnce := func(s *scenario) { s.seen.Record.Proven = new(s.seen.Record.Applied.Target) }
	for name, c := range map[string]struct {
		differ   func(*scenario, *prove.Fault)
		rejected bool
	}{
		"the changed component crashes": {func(*scenario, *prove.Fault) {}, true},
		"it may still recover":          {func(_ *scenario, f *prove.Fault) { f.Age = prove.Lasting }, false},
		"the proof has no verdict":      {func(_ *scenario, f *prove.Fault) { f.Verdict = addon.Inconclusive }, false},
		"another component crashes":     {func(_ *scenario, f *prove.Fault) { f.Component = "recommender" }, false},
		"the metrics are away":          {func(_ *scenario, f *prove.Fault) { f.Component = "" }, false},
		"its node drains":               {func(_ *scenario, f *prove.Fault) { f.Code = addon.Unschedulable }, false},
		"it crashed before the change": {
			func(s *scenario, _ *prove.Fault) { s.seen.Record.Applied.AlreadyFailing = []string{"updater"} }, false,
		},
		"the control plane is mixed": {func(s *scenario, _ *prove.Fault) { s.seen.Kubernetes.Mixed = true }, false},
		"it crashes on probation":    {func(s *scenario, _ *prove.Fault) { passedOnce(s) }, true},
		"a pull fails on probation":  {func(s *scenario, f *prove.Fault) { passedOnce(s); f.Code = addon.ImagePullFailed }, false},
	} {
		s := proven(t)
		before := s.desired()
		s.setFlag("1")
		s.install()
		fault := prove.Fault{Finding: addon.Finding{Code: addon.CrashLoop}, Component: "updater", Age: prove.Final}
		c.differ(s, &fault)
		want := s.desired()
		evidence := Evidence{Health: prove.Health{Faults: []prove.Fault{fault}}, Fallbacks: []Fallback{{*before.Target, before.Set}}}
		conclusion := Conclude(Proving, want, s.observed(want), evidence)
		assert.Equal(t, c.rejected, conclusion.Record.Rejected != nil, name)
		assert.Equal(t, c.rejected, conclusion.GoesBack, name)
	}
}

func TestTheGateFollowsItsProof(t *testing.T) {
	passed := prove.Health{Proofs: []report.Proof{{Name: "webhook", Verdict: addon.Passed}}}
	failed := func(age prove.Age, verdict addon.Verdict) prove.Health {
		return prove.Health{Faults: []prove.Fault{{Component: "admission-controller", Proof: "webhook", Verdict: verdict, Age: age}}}
	}
	for name, c := range map[string]struct {
		open   bool
		state  State
		health prove.Health
		steps  []string
	}{
		"it passes":                        {false, Proving, passed, []string{"grant ClusterRoleBinding"}},
		"it passes beside another install": {false, Blocked, passed, nil},
		"one probe is lost":                {true, Steady, failed(prove.New, addon.Failed), nil},
		"it keeps failing":                 {true, Blocked, failed(prove.Lasting, addon.Failed), []string{"withdraw ClusterRoleBinding"}},
		"a policy answers first":           {true, Steady, failed(prove.Lasting, addon.Inconclusive), nil},
	} {
		s := proven(t)
		s.seen.Record.GateOpen = c.open
		if !c.open {
			delete(s.seen.Live, gate)
		}
		want := s.desired()
		assert.Equal(t, c.steps, summary(Conclude(c.state, want, s.observed(want), Evidence{Health: c.health})), name)
	}
}

func TestAMoveThatNobodyAskedForIsTriedAgainLaterEachTime(t *testing.T) {
	for tries, delay := range map[int]time.Duration{0: 30 * time.Second, 1: time.Minute, 4: 8 * time.Minute, 40: time.Hour} {
		s := proven(t)
		want := s.desired()
		fallback := *want.Target
		fallback.Version = "1.5.1"
		if tries > 0 {
			s.seen.Record.Postponed = &record.Rejection{Target: *want.Target, Tries: tries}
		}
		p := start(want, s.observed(want))
		p.reject(addon.Finding{Code: addon.ImagePullFailed}, fallback)
		assert.Nil(t, p.next.Rejected)
		assert.Equal(t, delay, p.next.Postponed.RetryAt.Sub(epoch), "after %d tries", tries)

		p.markProven()
		assert.Nil(t, p.next.Postponed, "a try that works ends it")
	}
}
