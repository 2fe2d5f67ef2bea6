package plan

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

var (
	vpa     = catalog.Default().Find("vpa")
	epoch   = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	webhook = addon.ObjectRef{Kind: "MutatingWebhookConfiguration", Name: "vpa-webhook"}
	gate    = addon.ObjectRef{Kind: "ClusterRoleBinding", Name: "addonctl-vpa-evictions"}
)

// scenario is a cluster, as the plan sees it, and a request.
type scenario struct {
	t       *testing.T
	spec    *record.Spec
	request desire.Request
	seen    observe.Observed
}

func (s *scenario) desired() *desire.Desired {
	want, err := (&desire.Renderer{Def: vpa}).Desire(s.t.Context(), desire.Input{
		Request: s.request, Spec: s.spec, Record: s.seen.Record, Kubernetes: version.MustParse("1.34.3"), Now: epoch, Live: s.seen.Live,
	})
	require.NoError(s.t, err)
	return want
}

// observed completes what the scenario has not set, as a reader would.
func (s *scenario) observed(want *desire.Desired) *observe.Observed {
	seen := s.seen
	seen.Stored = record.Stored{Record: seen.Record, State: cmp.Or(seen.Stored.State, record.Intact), Remains: seen.Stored.Remains}
	seen.Release.Current = want.Set != nil && seen.Release.Head.Holds(want.Set.Digest) && len(seen.Release.Damaged) == 0
	return &seen
}

// empty has an Addon that enables VPA, and nothing else.
func empty(t *testing.T) *scenario {
	s := &scenario{t: t, spec: &record.Spec{Enabled: new(true)}}
	s.seen.Def, s.seen.Now, s.seen.Live = vpa, epoch, desire.Objects{}
	return s
}

// proven runs VPA with its gate open.
func proven(t *testing.T) *scenario {
	s := empty(t)
	s.install()
	s.seen.Record.Proven, s.seen.Record.GateOpen = new(s.seen.Record.Applied.Target), true
	return s
}

// install makes the cluster hold what is desired.
func (s *scenario) install() {
	want, r := s.desired(), &s.seen.Record
	for _, o := range slices.Concat(want.Released, want.Unreleased()) {
		s.seen.Live[kube.Ref(o)] = o.DeepCopy()
	}
	r.CRDs = map[string]types.UID{}
	for _, crd := range want.CRDs {
		live := cmp.Or(crd.Live, crd.Write)
		live.SetUID("uid")
		s.seen.Live[kube.Ref(live)], r.CRDs[crd.Name] = live, "uid"
	}
	r.Accepted, r.Applied, r.Objects = want.Accepted, &record.Applied{Target: *want.Target}, want.IDs()
	revision := s.seen.Release.Head.Revision + 1
	s.seen.Release.Head = helm.Head{
		Release: want.Set.Chart.Release, Revision: revision, Status: "deployed", Stamp: fmt.Sprint(want.Set.Digest, "-", revision),
		Metadata: kube.Named(kube.Secret, "kube-system", fmt.Sprint("revision-", revision)).Empty(),
	}
	s.seen.Revisions = append(s.seen.Revisions, s.seen.Release.Head)
}

func (s *scenario) setFlag(value string) {
	s.spec.Values = map[string]any{"updater": map[string]any{"extraArgs": map[string]any{"min-replicas": value}}}
}

func (s *scenario) hold(ref addon.ObjectRef) {
	s.seen.Live[ref].SetFinalizers([]string{"example.test/hold"})
	s.seen.Live[ref].SetDeletionTimestamp(&metav1.Time{Time: epoch})
}

// summary lists the steps that are shown, by action and kind.
func summary(p Plan) []string {
	var steps []string
	for _, step := range p.Steps {
		if !step.Quiet {
			steps = append(steps, string(step.Action)+" "+step.Object.Kind)
		}
	}
	return slices.Compact(steps)
}
