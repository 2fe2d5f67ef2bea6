package recognise

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
)

func TestPrograms(t *testing.T) {
	for imageAndCommand, want := range map[string]string{
		"registry.k8s.io/autoscaling/vpa-recommender:1.6.0":                     Recommender,
		"mirror:5000/k8s-autoscaling-vpa-updater@sha256:00":                     Updater,
		"example.com/vpa-admission-controller-arm64":                            AdmissionController,
		"example.com/vertical-pod-autoscaler/recommender:1":                     Recommender,
		"example.com/ose-vertical-pod-autoscaler-rhel9:v4 admission-controller": AdmissionController,
		"example.com/ose-vertical-pod-autoscaler-operator:v4 manager":           "",
		"example.com/shop:1 /recommender":                                       "",
		"example.com/vpa-recommender-dashboard:1":                               "",
		"registry.k8s.io/metrics-server/metrics-server:v0.8.1":                  "metrics-server",
		"rancher/hardened-k8s-metrics-server:v0.7.1":                            "metrics-server",
		"example.com/anything:1 /metrics-server":                                "metrics-server",
		"example.com/keda-metrics-server:2":                                     "",
	} {
		words := strings.Fields(imageAndCommand)
		pod := &corev1.PodSpec{Containers: []corev1.Container{{Image: "proxy"}, {Image: words[0], Command: words[1:]}}}
		got, _, _ := VPAComponent(pod)
		if _, ok := MetricsServer(pod); ok {
			got = "metrics-server"
		}
		assert.Equal(t, want, got, imageAndCommand)
	}
}

func TestVPAWebhook(t *testing.T) {
	entry := func(name string, resources ...string) *admissionv1.MutatingWebhook {
		return &admissionv1.MutatingWebhook{Name: name, Rules: []admissionv1.RuleWithOperations{
			{Rule: admissionv1.Rule{APIGroups: []string{"", "autoscaling.k8s.io"}, Resources: resources}},
		}}
	}
	assert.True(t, VPAWebhook(entry("vpa.k8s.io")))
	assert.True(t, VPAWebhook(entry("resize.example.com", "pods", "verticalpodautoscalers")))
	assert.False(t, VPAWebhook(entry("policy.example.com", "*")))
	assert.False(t, VPAWebhook(entry("policy.example.com", "verticalpodautoscalers")))
	assert.False(t, VPAWebhook(entry("policy.example.com", "pods", "verticalpodautoscalers", "services")))
	assert.False(t, VPAWebhook(entry("inject.example.com", "pods")))
}

func TestFlags(t *testing.T) {
	assert.Equal(t,
		map[string]string{"v": "4", "leader-elect": "true", "gates": "A=true", "offset": "-1", "last": "true"},
		Flags(&corev1.Container{
			Command: []string{"/updater", "-v", "2"},
			Args:    []string{"--leader-elect", "--gates=A=true", "--offset", "-1", "--v=4", "--last"},
		}))
}
