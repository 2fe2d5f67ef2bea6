package main

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
)

func TestHelmLoadsAndRendersThePackagedCharts(t *testing.T) {
	packages, err := packageCharts("1.2.3")
	require.NoError(t, err)
	again, err := packageCharts("1.2.3")
	require.NoError(t, err)
	require.Equal(t, packages, again)

	crds := map[string]int{}
	for name, packaged := range packages {
		chart, err := loader.LoadArchive(bytes.NewReader(packaged.Data))
		require.NoError(t, err)
		require.Equal(t, chart.Name()+"-"+chart.Metadata.Version+".tgz", name)
		crds[chart.Name()] = len(chart.CRDObjects())
		given := map[string]any{}
		if chart.Name() == "manager" {
			require.Equal(t, "1.2.3", chart.AppVersion())
			given["image"] = "registry.example.com/addonctl:1.2.3"
		}
		values, err := chartutil.ToRenderValues(chart, given, chartutil.ReleaseOptions{Name: "x", Namespace: "tools"}, nil)
		require.NoError(t, err)
		rendered, err := engine.Render(chart, values)
		require.NoError(t, err)
		if chart.Name() == "vpa" {
			require.Contains(t, rendered["vpa/templates/NOTES.txt"], "tools/vpa-tls-certs")
		}
	}
	require.Subset(t, crds, map[string]int{"manager": 2, "metrics-server": 0, "vpa": 2})
}
