package recognise_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/doctor/recognise"
)

func TestKEDAComponent(t *testing.T) {
	for imageAndCommand, want := range map[string]string{
		"ghcr.io/kedacore/keda:2.20.2":                                       recognise.KEDAOperator,
		"mirror.example.com/kedacore-keda@sha256:0":                          recognise.KEDAOperator,
		"example.com/custom-metrics-autoscaler-rhel9:2.17":                   recognise.KEDAOperator,
		"example.com/scaler:1 /keda":                                         recognise.KEDAOperator,
		"ghcr.io/kedacore/keda-metrics-apiserver:2.20.2":                     recognise.KEDAAdapter,
		"example.com/keda-adapter-fips:2":                                    recognise.KEDAAdapter,
		"example.com/keda:2 /usr/bin/keda-adapter":                           recognise.KEDAAdapter,
		"ghcr.io/kedacore/keda-admission-webhooks:2.20.2":                    recognise.KEDAWebhooks,
		"ghcr.io/kedacore/keda-olm-operator:2.17.0":                          "",
		"ghcr.io/kedacore/http-add-on-operator:0.11.0":                       "",
		"example.com/custom-metrics-autoscaler/custom-metrics-operator:2.17": "",
		"example.com/takeda:1":                                               "",
	} {
		words := strings.Fields(imageAndCommand)
		component, _, _ := recognise.KEDAComponent(&corev1.PodSpec{Containers: []corev1.Container{{Image: words[0], Command: words[1:]}}})
		assert.Equal(t, want, component, imageAndCommand)
	}
}
