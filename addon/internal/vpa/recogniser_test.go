package vpa

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/carry/carrytest"
	"addonctl.dev/addonctl/charts"
)

func running(component string, args ...string) *appsv1.Deployment {
	d := &appsv1.Deployment{}
	d.Spec.Template.Spec.Containers = []corev1.Container{{Image: "registry.k8s.io/autoscaling/vpa-" + component + ":1.4.1", Args: args}}
	return d
}

func TestWorkload(t *testing.T) {
	for d, want := range map[*appsv1.Deployment]addon.Part{
		running("updater"):                                     {Component: "updater", Version: "1.4.1", StopOrder: 1, Acts: true},
		running("updater", "--kubeconfig=/other"):              {Component: "updater", Version: "1.4.1", Extra: true},
		running("admission-controller"):                        {Component: "admission-controller", Version: "1.4.1", StopOrder: 2},
		running("recommender"):                                 {Component: "recommender", Version: "1.4.1", StopOrder: 3},
		running("recommender", "--recommender-name=default"):   {Component: "recommender", Version: "1.4.1", StopOrder: 3},
		running("recommender", "--recommender-name", "frugal"): {Component: "recommender", Version: "1.4.1", Extra: true},
		running("dashboard"):                                   {},
	} {
		part, ok := recogniser{}.Workload(d)
		assert.Equal(t, want, part)
		assert.Equal(t, want != addon.Part{}, ok)
	}
}

func TestOurOwnChartIsRecognised(t *testing.T) {
	ours := carrytest.Render(t, recogniser{}, charts.VPA(), "1.6.0", nil)
	require.Len(t, ours.Workloads, 3)
	for component, d := range ours.Workloads {
		assert.Equal(t, d.Labels[addon.ComponentLabel], component)
		_, provided := recogniser{}.Provider(d)
		assert.False(t, provided)
	}
	assert.True(t, recogniser{}.Webhook(&ours.Webhooks[0]))
	assert.Empty(t, recogniser{}.Carry(ours).Lost)
}

func TestRemedyExportsTheObjectsBeforeItTurnsTheProviderOff(t *testing.T) {
	for name, command := range map[string]string{
		"overlay-vpa-webhook-generation": "az aks update",
		"gke-vpa-webhook-config":         "gcloud container clusters update",
		"vpa-webhook-config-target":      "in the Shoot",
	} {
		provider, ok := recogniser{}.Provider(&metav1.ObjectMeta{Name: name})
		require.True(t, ok, name)
		assert.Regexp(t, "kubectl get verticalpodautoscalers --all-namespaces.*"+command+".*addonctl enable vpa", provider.Remedy)
	}
}
