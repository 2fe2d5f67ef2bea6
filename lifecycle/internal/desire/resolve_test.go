package desire

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

func replicas(count int64) map[string]any {
	return map[string]any{"recommender": map[string]any{"replicas": count}}
}

func targetWith(count int64) record.Target {
	spec := record.Spec{Enabled: new(true), Values: replicas(count)}.Over(record.Spec{})
	return record.Target{Spec: spec, Version: "1.5.1", Kubernetes: "1.33.4"}
}

// running is a proven VPA with two recommenders, whose Addon says so.
func running() Input {
	target := targetWith(2)
	return Input{
		Spec: new(target.Spec), Kubernetes: version.MustParse(target.Kubernetes),
		Record: record.Record{Accepted: target.Spec, Applied: &record.Applied{Target: target}, Proven: &target},
	}
}

func resolve(t *testing.T, in Input) (*Desired, error) {
	return (&Renderer{Def: catalog.Default().Find("vpa")}).Desire(t.Context(), in)
}

func rolledBack(in *Input) {
	in.Spec.Values, in.Record.Rejected = replicas(3), &record.Rejection{Target: targetWith(3)}
}

func TestWhatShouldRun(t *testing.T) {
	type outcome struct {
		version string
		values  map[string]any
		says    []addon.Code
	}
	unchanged := func(says ...addon.Code) outcome { return outcome{"1.5.1", replicas(2), says} }
	for name, c := range map[string]struct {
		event func(*Input)
		want  outcome
	}{
		"nothing":           {func(*Input) {}, unchanged()},
		"an emptied spec":   {func(in *Input) { in.Spec = &record.Spec{} }, unchanged(addon.FieldKept)},
		"a deleted Addon":   {func(in *Input) { in.Spec = nil }, unchanged(addon.Unmanaged)},
		"an explicit false": {func(in *Input) { in.Spec.Enabled = new(false) }, outcome{}},
		"new values":        {func(in *Input) { in.Spec.Values = replicas(3) }, outcome{"1.5.1", replicas(3), nil}},
		"invalid values":    {func(in *Input) { in.Spec.Values = replicas(-1) }, unchanged(addon.InvalidSpec)},
		"another namespace": {func(in *Input) { in.Spec.Namespace = "vpa" }, unchanged(addon.InvalidSpec)},
		"a cluster upgrade": {func(in *Input) { in.Kubernetes = version.MustParse("1.34.3") }, outcome{"1.6.0", replicas(2), nil}},
		"a false in a pause": {func(in *Input) {
			in.Spec.Enabled, in.Record.Pause = new(false), &record.Pause{Repair: true}
		}, unchanged(addon.ChangePending)},
		"a change that was rolled back": {rolledBack, unchanged(addon.ChangeRolledBack)},
		"a cluster upgrade after it": {
			func(in *Input) { rolledBack(in); in.Kubernetes = version.MustParse("1.34.3") },
			outcome{"1.6.0", replicas(2), []addon.Code{addon.ChangeRolledBack}},
		},
		"its retry":               {func(in *Input) { rolledBack(in); in.Request.Retry = true }, outcome{"1.5.1", replicas(3), nil}},
		"another change after it": {func(in *Input) { rolledBack(in); in.Spec.Values = replicas(4) }, outcome{"1.5.1", replicas(4), nil}},
	} {
		t.Run(name, func(t *testing.T) {
			in := running()
			c.event(&in)
			desired, err := resolve(t, in)
			require.NoError(t, err)
			var got outcome
			if desired.Target != nil {
				got.version, got.values = desired.Target.Version, desired.Target.Spec.Values
			}
			if desired.Stall != nil {
				got.says = append(got.says, desired.Stall.Code)
			}
			for _, note := range desired.Notes {
				got.says = append(got.says, note.Code)
			}
			assert.Equal(t, c.want, got)
			assert.Nil(t, desired.Write, "only a command writes the spec")
			assert.Empty(t, desired.Blockers)
		})
	}
}

func TestACommandThatCannotBeRightIsRefused(t *testing.T) {
	for cure, change := range map[string]Change{
		"addonctl disable vpa && addonctl enable vpa --namespace vpa": {Namespace: "vpa"},
		"recommender.replicas": {Values: replicas(-1)},
	} {
		in := running()
		in.Request.Change = &change
		_, err := resolve(t, in)
		var refusal *report.InputError
		require.ErrorAs(t, err, &refusal)
		assert.Contains(t, refusal.Message, cure)
	}
}
