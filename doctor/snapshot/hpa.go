package snapshot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// HPA is a HorizontalPodAutoscaler.
type HPA struct {
	Scaler
	CurrentReplicas int32      `json:"currentReplicas,omitempty"`
	Conditions      Conditions `json:"conditions,omitempty"`
	// Refusals are the reasons for which the API server would refuse the HPA.
	Refusals []Refusal `json:"refusals,omitempty"`
}

// Metric is one metric on which an HPA scales.
type Metric struct {
	Type autoscalingv2.MetricSourceType `json:"type"`
	// Name is that of the resource or the metric.
	Name      string `json:"name"`
	Container string `json:"container,omitempty"`
	// Utilization is set when the target is a share of the request.
	Utilization bool `json:"utilization,omitempty"`
	// ScaledObject is the one that the selector of an External metric names. Only KEDA answers for such a metric.
	ScaledObject string `json:"scaledObject,omitempty"`
	// Target and Current are quantities or percentages. Current is empty while the HPA shows <unknown>.
	Target  string `json:"target,omitempty"`
	Current string `json:"current,omitempty"`
}

// hpaDocument is an HPA in autoscaling/v1 or v2.
type hpaDocument struct {
	APIVersion        string `json:"apiVersion"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ScaleTargetRef Reference                                      `json:"scaleTargetRef"`
		MinReplicas    *int32                                         `json:"minReplicas"`
		MaxReplicas    int32                                          `json:"maxReplicas"`
		Metrics        []metricDocument                               `json:"metrics"`
		TargetCPU      *int32                                         `json:"targetCPUUtilizationPercentage"`
		Behavior       *autoscalingv2.HorizontalPodAutoscalerBehavior `json:"behavior"`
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
	Name            string                          `json:"name"`
	Container       string                          `json:"container"`
	Metric          autoscalingv2.MetricIdentifier  `json:"metric"`
	DescribedObject Reference                       `json:"describedObject"`
	Target          autoscalingv2.MetricTarget      `json:"target"`
	Current         autoscalingv2.MetricValueStatus `json:"current"`
	// These are only in the annotation, and in autoscaling/v2beta1.
	MetricName               string             `json:"metricName"`
	TargetAverageUtilization *int32             `json:"targetAverageUtilization"`
	TargetAverageValue       *resource.Quantity `json:"targetAverageValue"`
	TargetValue              *resource.Quantity `json:"targetValue"`
}

func (d metricDocument) source() *metricSource {
	return cmp.Or(d.Resource, d.ContainerResource, d.Pods, d.Object, d.External, &metricSource{})
}

func (d metricDocument) trim() Metric {
	s := d.source()
	m := Metric{
		Type: d.Type, Name: cmp.Or(s.Name, s.Metric.Name, s.MetricName), Container: s.Container,
		// The controller goes by which field is set, not by the target's type.
		Utilization: s.Target.AverageUtilization != nil && s.Target.AverageValue == nil || s.TargetAverageUtilization != nil,
	}
	m.Target = m.text(autoscalingv2.MetricValueStatus{
		Value: s.Target.Value, AverageValue: s.Target.AverageValue, AverageUtilization: s.Target.AverageUtilization,
	})
	if s.Metric.Selector != nil {
		m.ScaledObject = s.Metric.Selector.MatchLabels["scaledobject.keda.sh/name"]
	}
	return m
}

const (
	defaultCPUPercent = 80
	metricsAnnotation = "autoscaling.alpha.kubernetes.io/metrics"
)

func (d *hpaDocument) trim() *HPA {
	// Each version drops the fields of the other. Those of a removed version are refused for that alone.
	var refusals []Refusal
	switch d.APIVersion {
	case "autoscaling/v1":
		d.Spec.Metrics, d.Spec.Behavior = nil, nil
		refusals = d.refusals()
	case "autoscaling/v2":
		d.Spec.TargetCPU = nil
		refusals = d.refusals()
	}
	hpa := &HPA{
		Scaler: Scaler{
			Meta: metaOf(KindHPA, &d.ObjectMeta), Target: d.Spec.ScaleTargetRef,
			MinReplicas: ptr.Deref(d.Spec.MinReplicas, 1), MaxReplicas: d.Spec.MaxReplicas,
		},
		CurrentReplicas: d.Status.CurrentReplicas,
		Conditions:      readable(d.Status.Conditions),
		Refusals:        refusals,
	}
	// autoscaling/v1 shows in annotations what it has no field for. A broken one is ignored, as the API server ignores it.
	var annotated []metricDocument
	_ = json.Unmarshal([]byte(d.Annotations[metricsAnnotation]), &annotated)
	if len(hpa.Conditions) == 0 {
		_ = json.Unmarshal([]byte(d.Annotations["autoscaling.alpha.kubernetes.io/conditions"]), &hpa.Conditions)
	}
	if d.Spec.TargetCPU != nil || len(d.Spec.Metrics)+len(annotated) == 0 {
		hpa.Metrics = []Metric{{
			Type: autoscalingv2.ResourceMetricSourceType, Name: string(corev1.ResourceCPU), Utilization: true,
			Target: fmt.Sprintf("%d%%", ptr.Deref(d.Spec.TargetCPU, defaultCPUPercent)),
		}}
		hpa.Metrics[0].Current = hpa.Metrics[0].text(autoscalingv2.MetricValueStatus{AverageUtilization: d.Status.CurrentCPU})
	}
	for _, metric := range slices.Concat(d.Spec.Metrics, annotated) {
		hpa.Metrics = append(hpa.Metrics, metric.trim())
	}
	for i := range hpa.Metrics {
		hpa.Metrics[i].setCurrent(d.Status.CurrentMetrics, i)
	}
	return hpa
}

// setCurrent takes the metric's value from a status. That keeps the order of the spec, unless the spec has just changed.
func (m *Metric) setCurrent(status []metricDocument, position int) {
	same := func(d metricDocument) bool {
		other := d.trim()
		return other.Type == m.Type && other.Name == m.Name && other.Container == m.Container
	}
	if position >= len(status) || !same(status[position]) {
		position = slices.IndexFunc(status, same)
	}
	if position >= 0 {
		m.Current = m.text(status[position].source().Current)
	}
}

// text writes a value in the form of the metric's target.
func (m *Metric) text(value autoscalingv2.MetricValueStatus) string {
	amount := cmp.Or(value.AverageValue, value.Value)
	switch {
	case value.AverageUtilization != nil && (m.Utilization || amount == nil):
		return fmt.Sprintf("%d%%", *value.AverageUtilization)
	case amount != nil:
		return amount.String()
	}
	return ""
}
