package output

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/report"
)

func TestAWorkloadThatDropsOutAtItsTurnIsExplained(t *testing.T) {
	sized := func(name string, outcome report.Outcome, reason string) report.SizedWorkload {
		return report.SizedWorkload{Object: addon.ObjectRef{Kind: "Deployment", Name: name}, Outcome: outcome, Reason: reason}
	}
	shown := sized("db", report.LeftOut, "The plan has said why.")
	plan := &report.Sizing{Workloads: []report.SizedWorkload{shown, sized("web", report.Planned, "")}}
	result := &report.Sizing{Workloads: []report.SizedWorkload{shown, sized("web", report.LeftOut, "An HPA has come.")}}
	text := render(t, Stream{}, func(out *Text) { out.Resized(result, plan) })
	assert.Contains(t, text, "An HPA has come.")
	assert.NotContains(t, text, shown.Reason)
}
