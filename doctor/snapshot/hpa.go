package snapshot

import (
	"encoding/json"
	"fmt"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// HPA is a HorizontalPodAutoscaler.
type HPA struct {
	Meta
	Target          Reference  `json:"target"`
	MinReplicas     int32      `json:"minReplicas"`
	MaxReplicas     int32      `json:"maxReplicas"`
	CurrentReplicas int32      `json:"currentReplicas,omitempty"`
	Metrics         []Metric   `json:"metrics,omitempty"`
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
		autoscalingv2.HorizontalPodAutoscalerSpec
		TargetCPU *int32 `json:"targetCPUUtilizationPercentage"`
	} `json:"spec"`
	Status struct {
		autoscalingv2.HorizontalPodAutoscalerStatus
		CurrentCPU *int32 `json:"currentCPUUtilizationPercentage"`
	} `json:"status"`
}

func (d *hpaDocument) trim() *HPA {
	spec, status := d.Spec.HorizontalPodAutoscalerSpec, d.Status.HorizontalPodAutoscalerStatus
	others := legacyMetrics(d.Annotations["autoscaling.alpha.kubernetes.io/metrics"])
	if d.Spec.TargetCPU != nil {
		spec.Metrics = append(spec.Metrics, cpuMetric(*d.Spec.TargetCPU))
	}
	hpa := hpaOf(&autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: d.ObjectMeta, Spec: spec, Status: status})
	if d.Status.CurrentCPU != nil {
		hpa.Metrics[0].Current = fmt.Sprintf("%d%%", *d.Status.CurrentCPU)
	}
	if len(others) > 0 {
		hpa.Metrics = append(hpa.Metrics[:len(spec.Metrics)], others...)
	}
	if len(hpa.Conditions) == 0 {
		// A broken annotation is ignored, as the API server ignores it.
		_ = json.Unmarshal([]byte(d.Annotations["autoscaling.alpha.kubernetes.io/conditions"]), &hpa.Conditions)
	}
	return hpa
}

// legacyMetrics reads the annotation in which autoscaling/v1 shows the metrics that it has no field for.
func legacyMetrics(annotation string) []Metric {
	type source struct {
		Name, MetricName, Container string
		TargetAverageUtilization    *int32
	}
	var listed []struct {
		Type                                                autoscalingv2.MetricSourceType
		Resource, ContainerResource, Pods, Object, External *source
	}
	if json.Unmarshal([]byte(annotation), &listed) != nil {
		return nil
	}
	var metrics []Metric
	for _, m := range listed {
		for _, s := range []*source{m.Resource, m.ContainerResource, m.Pods, m.Object, m.External} {
			if s != nil {
				metrics = append(metrics, Metric{
					Type: m.Type, Name: s.Name + s.MetricName, Container: s.Container, Utilization: s.TargetAverageUtilization != nil,
				})
			}
		}
	}
	return metrics
}

func cpuMetric(percent int32) autoscalingv2.MetricSpec {
	return autoscalingv2.MetricSpec{Type: autoscalingv2.ResourceMetricSourceType, Resource: &autoscalingv2.ResourceMetricSource{
		Name: corev1.ResourceCPU, Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: &percent},
	}}
}

func hpaOf(hpa *autoscalingv2.HorizontalPodAutoscaler) *HPA {
	const defaultCPUPercent = 80
	target := hpa.Spec.ScaleTargetRef
	trimmed := &HPA{
		Meta:            metaOf(KindHPA, &hpa.ObjectMeta),
		Target:          Reference{target.APIVersion, target.Kind, target.Name},
		MinReplicas:     ptr.Deref(hpa.Spec.MinReplicas, 1),
		MaxReplicas:     hpa.Spec.MaxReplicas,
		CurrentReplicas: hpa.Status.CurrentReplicas,
	}
	specs := hpa.Spec.Metrics
	if len(specs) == 0 {
		specs = []autoscalingv2.MetricSpec{cpuMetric(defaultCPUPercent)}
	}
	for i, spec := range specs {
		metric := metricOf(spec)
		if i < len(hpa.Status.CurrentMetrics) {
			metric.Current = currentValue(hpa.Status.CurrentMetrics[i])
		}
		trimmed.Metrics = append(trimmed.Metrics, metric)
	}
	for _, c := range hpa.Status.Conditions {
		trimmed.Conditions = append(trimmed.Conditions, Condition{string(c.Type), string(c.Status), c.Reason, c.Message})
	}
	return trimmed
}

func metricOf(spec autoscalingv2.MetricSpec) Metric {
	metric := Metric{Type: spec.Type}
	var target autoscalingv2.MetricTarget
	switch {
	case spec.Resource != nil:
		metric.Name, target = string(spec.Resource.Name), spec.Resource.Target
	case spec.ContainerResource != nil:
		metric.Name, target = string(spec.ContainerResource.Name), spec.ContainerResource.Target
		metric.Container = spec.ContainerResource.Container
	case spec.Pods != nil:
		metric.Name, target = spec.Pods.Metric.Name, spec.Pods.Target
	case spec.Object != nil:
		metric.Name, target = spec.Object.Metric.Name, spec.Object.Target
	case spec.External != nil:
		metric.Name, target = spec.External.Metric.Name, spec.External.Target
	}
	// The controller goes by which field is set, not by the target's type.
	metric.Utilization = target.AverageUtilization != nil && target.AverageValue == nil
	metric.Target = valueText(autoscalingv2.MetricValueStatus{
		Value: target.Value, AverageValue: target.AverageValue, AverageUtilization: target.AverageUtilization,
	})
	return metric
}

func currentValue(status autoscalingv2.MetricStatus) string {
	switch {
	case status.Resource != nil:
		return valueText(status.Resource.Current)
	case status.ContainerResource != nil:
		return valueText(status.ContainerResource.Current)
	case status.Pods != nil:
		return valueText(status.Pods.Current)
	case status.Object != nil:
		return valueText(status.Object.Current)
	case status.External != nil:
		return valueText(status.External.Current)
	}
	return ""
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
