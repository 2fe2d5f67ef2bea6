package metricsserver

import (
	"testing"

	"addonctl.dev/addonctl/addon/internal/carry/carrytest"
	"addonctl.dev/addonctl/charts"
)

func TestEveryVersionAcceptsTheChartsFlags(t *testing.T) {
	for _, v := range versions() {
		t.Run(v.Number, func(t *testing.T) {
			ours := carrytest.Render(t, recogniser{}, charts.MetricsServer(), v.Number, map[string]any{"kubeletInsecureTLS": true})
			carrytest.Accepts(t, v.Programs["extraArgs"], ours.Workloads[Name])
		})
	}
}
