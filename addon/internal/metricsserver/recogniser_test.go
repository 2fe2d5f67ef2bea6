package metricsserver

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/carry/carrytest"
	"addonctl.dev/addonctl/charts"
)

func TestOurOwnChartIsRecognised(t *testing.T) {
	ours := carrytest.Render(t, recogniser{}, charts.MetricsServer(), "0.8.1", nil)
	d := ours.Workloads[Name]
	require.NotNil(t, d)
	part, _ := recogniser{}.Workload(d)
	assert.Equal(t, addon.Part{Component: d.Labels[addon.ComponentLabel], Version: "0.8.1"}, part)
	assert.Empty(t, recogniser{}.Carry(ours).Lost)

	_, ok := recogniser{}.Workload(&appsv1.Deployment{ObjectMeta: d.ObjectMeta})
	assert.False(t, ok, "a name and labels are not content")
}

func TestProvider(t *testing.T) {
	rke2, _ := recogniser{}.Provider(&metav1.ObjectMeta{Name: "rke2-metrics-server"})
	assert.Contains(t, rke2.Remedy, "--disable=rke2-metrics-server")
	openShift, _ := recogniser{}.Provider(&metav1.ObjectMeta{Namespace: "openshift-monitoring"})
	assert.Contains(t, openShift.Remedy, "cannot be turned off")
	_, ok := recogniser{}.Provider(&metav1.ObjectMeta{Name: "metrics-server"})
	assert.False(t, ok)
}
