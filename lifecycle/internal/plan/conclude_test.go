package plan

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

func TestOnlyWhatAChangeMayHaveBrokenCondemnsIt(t *testing.T) {
	def := catalog.Default().Find("vpa")
	render := func(values map[string]any) (*record.Target, *desired.Set) {
		target := record.Target{Spec: intent.Spec{Values: values}.Over(intent.Spec{}), Version: "1.6.0", Kubernetes: "1.34.3"}
		set, err := desired.Render(def, target)
		require.NoError(t, err)
		return &target, set
	}
	before, proven := render(nil)
	after, changed := render(map[string]any{"updater": map[string]any{"extraArgs": map[string]any{"min-replicas": "1"}}})
	for name, c := range map[string]struct {
		differ    func(*observe.World, *prove.Fault)
		condemned bool
	}{
		"the changed component crashes":   {func(*observe.World, *prove.Fault) {}, true},
		"it may still recover":            {func(_ *observe.World, f *prove.Fault) { f.Final = false }, false},
		"the proof has no verdict":        {func(_ *observe.World, f *prove.Fault) { f.Unsure = true }, false},
		"another component crashes":       {func(_ *observe.World, f *prove.Fault) { f.Component = "recommender" }, false},
		"the metrics are away":            {func(_ *observe.World, f *prove.Fault) { f.Component = "" }, false},
		"its node drains":                 {func(_ *observe.World, f *prove.Fault) { f.Code = addon.Unschedulable }, false},
		"it crashed before the change":    {func(w *observe.World, _ *prove.Fault) { w.Record.Applied.AlreadyFailing = []string{"updater"} }, false},
		"the change was proven before":    {func(w *observe.World, _ *prove.Fault) { w.Record.Proven = after }, false},
		"the control plane is in between": {func(w *observe.World, _ *prove.Fault) { w.Kubernetes.Mixed = true }, false},
	} {
		w := &observe.World{
			Def: def, Goal: goal.Goal{Target: after, Set: changed}, Record: record.Record{Applied: &record.Applied{Target: *after}, Proven: before},
		}
		fault := prove.Fault{Finding: addon.Finding{Code: addon.CrashLoop}, Component: "updater", Final: true}
		c.differ(w, &fault)
		conclusion := Conclude(w, prove.Health{Faults: []prove.Fault{fault}}, true, proven)
		assert.Equal(t, c.condemned, conclusion.Record.Rejected != nil, name)
	}
}
