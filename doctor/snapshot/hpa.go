package snapshot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// HPA is a HorizontalPodAutoscaler.
type HPA struct {
	Scaler
	CurrentReplicas int32      `json:"currentReplicas,omitempty"`
	Conditions      Conditions `json:"conditions,omitempty"`
}

// Metric is one metric on which an HPA scales.
type Metric struct {
	Type autoscalingv2.MetricSourceType `json:"type"`
	// Name is that of the resource or the metric.
	Name      string `json:"name"`
	Container string `json:"container,omitempty"`
	// Utilization is set when the target is a share of the request.
	Utilization bool `json:"utilization,omitempty"`
	// Target and Current are for display. Current is empty while the HPA shows <unknown>.
	Target  string `json:"target,omitempty"`
	Current string `json:"current,omitempty"`
}

// hpaDocument is an HPA in autoscaling/v1 or v2.
type hpaDocument struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ScaleTargetRef Reference        `json:"scaleTargetRef"`
		MinReplicas    *int32           `json:"minReplicas"`
		MaxReplicas    int32            `json:"maxReplicas"`
		Metrics        []metricDocument `json:"metrics"`
		TargetCPU      *int32           `json:"targetCPUUtilizationPercentage"`
	} `json:"spec"`
	Status struct {
		CurrentReplicas int32            `json:"currentReplicas"`
		CurrentMetrics  []metricDocument `json:"currentMetrics"`
		Conditions      Conditions       `json:"conditions"`
		CurrentCPU      *int32           `json:"currentCPUUtilizationPercentage"`
	} `json:"status"`
}

// metricDocument is a metric in a spec, in a status, or in the annotation of autoscaling/v1. One of its sources is set.
type metricDocument struct {
	Type              autoscalingv2.MetricSourceType `json:"type"`
	Resource          *metricSource                  `json:"resource"`
	ContainerResource *metricSource                  `json:"containerResource"`
	Pods              *metricSource                  `json:"pods"`
	Object            *metricSource                  `json:"object"`
	External          *metricSource                  `json:"external"`
}

type metricSource struct {
	Name      string                          `json:"name"`
	Container string                          `json:"container"`
	Metric    autoscalingv2.MetricIdentifier  `json:"metric"`
	Target    autoscalingv2.MetricValueStatus `json:"target"`
	Current   autoscalingv2.MetricValueStatus `json:"current"`
	// These two are only in the annotation.
	MetricName               string `json:"metricName"`
	TargetAverageUtilization *int32 `json:"targetAverageUtilization"`
}

func (d metricDocument) source() *metricSource {
	return cmp.Or(d.Resource, d.ContainerResource, d.Pods, d.Object, d.External, &metricSource{})
}

func (d metricDocument) trim() Metric {
	s := d.source()
	return Metric{
		Type: d.Type, Name: cmp.Or(s.Name, s.Metric.Name, s.MetricName), Container: s.Container, Target: valueText(s.Target),
		// The controller goes by which field is set, not by the target's type.
		Utilization: s.Target.AverageUtilization != nil && s.Target.AverageValue == nil || s.TargetAverageUtilization != nil,
	}
}

const defaultCPUPercent = 80

func (d *hpaDocument) trim() *HPA {
	hpa := &HPA{
		Scaler: Scaler{
			Meta: metaOf(KindHPA, &d.ObjectMeta), Target: d.Spec.ScaleTargetRef,
			MinReplicas: ptr.Deref(d.Spec.MinReplicas, 1), MaxReplicas: d.Spec.MaxReplicas,
		},
		CurrentReplicas: d.Status.CurrentReplicas,
		Conditions:      withoutPasswords(d.Status.Conditions),
	}
	// autoscaling/v1 shows in annotations what it has no field for. A broken one is ignored, as the API server ignores it.
	var annotated []metricDocument
	_ = json.Unmarshal([]byte(d.Annotations["autoscaling.alpha.kubernetes.io/metrics"]), &annotated)
	if len(hpa.Conditions) == 0 {
		_ = json.Unmarshal([]byte(d.Annotations["autoscaling.alpha.kubernetes.io/conditions"]), &hpa.Conditions)
	}
	if d.Spec.TargetCPU != nil || len(d.Spec.Metrics)+len(annotated) == 0 {
		hpa.Metrics = []Metric{{
			Type: autoscalingv2.ResourceMetricSourceType, Name: string(corev1.ResourceCPU), Utilization: true,
			Target:  fmt.Sprintf("%d%%", ptr.Deref(d.Spec.TargetCPU, defaultCPUPercent)),
			Current: valueText(autoscalingv2.MetricValueStatus{AverageUtilization: d.Status.CurrentCPU}),
		}}
	}
	for _, metric := range slices.Concat(d.Spec.Metrics, annotated) {
		hpa.Metrics = append(hpa.Metrics, metric.trim())
	}
	for i := range min(len(hpa.Metrics), len(d.Status.CurrentMetrics)) {
		hpa.Metrics[i].Current = valueText(d.Status.CurrentMetrics[i].source().Current)
	}
	return hpa
}

func valueText(value autoscalingv2.MetricValueStatus) string {
	switch {
	case value.AverageUtilization != nil:
		return fmt.Sprintf("%d%%", *value.AverageUtilization)
	case value.AverageValue != nil:
		return value.AverageValue.String()
	case value.Value != nil:
		return value.Value.String()
	}
	return ""
}
