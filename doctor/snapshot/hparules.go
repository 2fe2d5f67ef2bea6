package snapshot

import (
	"fmt"
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
)

// Refusal is one reason for which the API server refuses an HPA.
type Refusal struct {
	Field string `json:"field"`
	// Problem continues a sentence that starts with the field.
	Problem string `json:"problem"`
	// Cure is set where the problem does not make it plain.
	Cure string `json:"cure,omitempty"`
	// Since is the first version of Kubernetes that has the rule. It is empty for all.
	Since string `json:"since,omitempty"`
}

// refusals gathers what the API server's validation would. A test in test/api compares the two.
type refusals []Refusal

func (r *refusals) require(holds bool, field, problem string) {
	if !holds {
		*r = append(*r, Refusal{Field: field, Problem: problem})
	}
}

func (d *hpaDocument) refusals() []Refusal {
	var r refusals
	// A generated name may end in a dash, and a variable is filled in later.
	unfinished := d.GenerateName != "" || strings.ContainsAny(d.Name, "${")
	r.require(unfinished || len(validation.IsDNS1123Subdomain(d.Name)) == 0, "metadata.name",
		"must be lower-case letters, digits, dashes and dots")
	minimum := ptr.Deref(d.Spec.MinReplicas, 1)
	r.require(minimum >= 0, "spec.minReplicas", "must not be negative")
	r.require(d.Spec.MaxReplicas >= max(minimum, 1), "spec.maxReplicas", fmt.Sprintf("must be set to at least %d", max(minimum, 1)))
	r.require(minimum != 0 || slices.ContainsFunc(d.Spec.Metrics, metricDocument.needsNoPods) || d.Annotations[metricsAnnotation] != "",
		"spec.minReplicas", "must be at least 1 without an Object or an External metric")
	r.require(ptr.Deref(d.Spec.TargetCPU, 1) > 0, "spec.targetCPUUtilizationPercentage", "must be above 0")
	r.reference("spec.scaleTargetRef", d.Spec.ScaleTargetRef)
	if target := d.Spec.ScaleTargetRef; !strings.Contains(target.APIVersion, "/") && target.Kind != KindReplicationController.Name() {
		r = append(r, Refusal{Field: "spec.scaleTargetRef.apiVersion", Problem: "must name an API group, as apps/v1 does", Since: "1.34"})
	}
	for i, metric := range d.Spec.Metrics {
		r.metric(fmt.Sprintf("spec.metrics[%d]", i), metric)
	}
	if behavior := d.Spec.Behavior; behavior != nil {
		r.rules("spec.behavior.scaleUp", behavior.ScaleUp)
		r.rules("spec.behavior.scaleDown", behavior.ScaleDown)
	}
	return r
}

func (d metricDocument) needsNoPods() bool {
	return d.Type == autoscalingv2.ObjectMetricSourceType || d.Type == autoscalingv2.ExternalMetricSourceType
}

func (r *refusals) name(field, name string) {
	r.require(name != "", field, "must be set")
	r.require(len(content.IsPathSegmentName(name)) == 0, field, "must not hold / or %, or be . or ..")
}

func (r *refusals) reference(field string, reference Reference) {
	r.name(field+".kind", reference.Kind)
	r.name(field+".name", reference.Name)
	if _, err := schema.ParseGroupVersion(reference.APIVersion); err != nil {
		*r = append(*r, Refusal{Field: field + ".apiVersion", Problem: "must be GROUP/VERSION", Since: "1.34"})
	}
}

func (r *refusals) metric(field string, metric metricDocument) {
	known := false
	for _, candidate := range []struct {
		kind   autoscalingv2.MetricSourceType
		field  string
		source *metricSource
	}{
		{autoscalingv2.ResourceMetricSourceType, ".resource", metric.Resource},
		{autoscalingv2.ContainerResourceMetricSourceType, ".containerResource", metric.ContainerResource},
		{autoscalingv2.PodsMetricSourceType, ".pods", metric.Pods},
		{autoscalingv2.ObjectMetricSourceType, ".object", metric.Object},
		{autoscalingv2.ExternalMetricSourceType, ".external", metric.External},
	} {
		known = known || candidate.kind == metric.Type
		switch {
		case candidate.kind != metric.Type:
			r.require(candidate.source == nil, field+candidate.field, "needs the type "+string(candidate.kind))
		case candidate.source == nil:
			r.require(false, field+candidate.field, "must be set for the type "+string(candidate.kind))
		default:
			r.subject(field+candidate.field, metric.Type, candidate.source)
			r.target(field+candidate.field+".target", metric.Type, candidate.source)
		}
	}
	r.require(known, field+".type", "must be Resource, ContainerResource, Pods, Object or External")
}

// subject checks the fields that say what is measured.
func (r *refusals) subject(field string, kind autoscalingv2.MetricSourceType, source *metricSource) {
	switch kind {
	case autoscalingv2.ResourceMetricSourceType:
		r.require(source.Name != "", field+".name", "must be cpu or memory")
	case autoscalingv2.ContainerResourceMetricSourceType:
		standard := slices.Contains([]string{"cpu", "memory", "ephemeral-storage"}, source.Name) || strings.HasPrefix(source.Name, "hugepages-")
		r.require(standard || strings.Contains(source.Name, "/"), field+".name", "must be cpu or memory")
		r.require(strings.ContainsAny(source.Container, "${") || len(validation.IsDNS1123Label(source.Container)) == 0,
			field+".container", "must be the name of a container")
	case autoscalingv2.ObjectMetricSourceType:
		r.reference(field+".describedObject", source.DescribedObject)
		r.name(field+".metric.name", source.Metric.Name)
	default:
		r.name(field+".metric.name", source.Metric.Name)
	}
}

func (r *refusals) target(field string, kind autoscalingv2.MetricSourceType, source *metricSource) {
	target := source.Target
	if target == (autoscalingv2.MetricTarget{}) {
		*r = append(*r, Refusal{Field: field, Problem: "must be set", Cure: source.movedTarget()})
		return
	}
	r.require(slices.Contains([]autoscalingv2.MetricTargetType{
		autoscalingv2.UtilizationMetricType, autoscalingv2.AverageValueMetricType, autoscalingv2.ValueMetricType,
	}, target.Type), field+".type", "must be Utilization, AverageValue or Value")
	positive := func(q *resource.Quantity) bool { return q == nil || q.Sign() > 0 }
	r.require(positive(target.Value), field+".value", "must be above 0")
	r.require(positive(target.AverageValue), field+".averageValue", "must be above 0")
	r.require(ptr.Deref(target.AverageUtilization, 1) > 0, field+".averageUtilization", "must be above 0")

	hasValue, hasAverage, hasUtilization := target.Value != nil, target.AverageValue != nil, target.AverageUtilization != nil
	switch kind {
	case autoscalingv2.PodsMetricSourceType:
		r.require(hasAverage, field, "must have an averageValue")
	case autoscalingv2.ObjectMetricSourceType:
		r.require(hasValue || hasAverage, field, "must have a value or an averageValue")
	case autoscalingv2.ExternalMetricSourceType:
		r.require(hasValue != hasAverage, field, "must have either a value or an averageValue")
	default:
		r.require(hasUtilization != hasAverage, field, "must have either an averageUtilization or an averageValue")
	}
}

// movedTarget says how autoscaling/v2 writes a target that is in the form of v2beta1.
func (s *metricSource) movedTarget() string {
	const cure = "Replace %s, which autoscaling/v2 does not have, with:\ntarget: {type: %s, %s: %v}"
	switch {
	case s.TargetAverageUtilization != nil:
		return fmt.Sprintf(cure, "targetAverageUtilization", "Utilization", "averageUtilization", *s.TargetAverageUtilization)
	case s.TargetAverageValue != nil:
		return fmt.Sprintf(cure, "targetAverageValue", "AverageValue", "averageValue", s.TargetAverageValue)
	case s.TargetValue != nil:
		return fmt.Sprintf(cure, "targetValue", "Value", "value", s.TargetValue)
	}
	return ""
}

func (r *refusals) rules(field string, rules *autoscalingv2.HPAScalingRules) {
	const longestWindow, longestPeriod = 3600, 1800
	if rules == nil {
		return
	}
	window := ptr.Deref(rules.StabilizationWindowSeconds, 0)
	r.require(window >= 0 && window <= longestWindow, field+".stabilizationWindowSeconds", fmt.Sprint("must be from 0 to ", longestWindow))
	r.require(slices.Contains([]autoscalingv2.ScalingPolicySelect{
		autoscalingv2.MaxChangePolicySelect, autoscalingv2.MinChangePolicySelect, autoscalingv2.DisabledPolicySelect,
	}, ptr.Deref(rules.SelectPolicy, autoscalingv2.MaxChangePolicySelect)), field+".selectPolicy", "must be Max, Min or Disabled")
	r.require(rules.Policies == nil || len(rules.Policies) > 0, field+".policies", "must have a policy, or be left out")
	for i, policy := range rules.Policies {
		field := fmt.Sprintf("%s.policies[%d]", field, i)
		r.require(policy.Type == autoscalingv2.PodsScalingPolicy || policy.Type == autoscalingv2.PercentScalingPolicy,
			field+".type", "must be Pods or Percent")
		r.require(policy.Value > 0, field+".value", "must be above 0")
		r.require(policy.PeriodSeconds > 0 && policy.PeriodSeconds <= longestPeriod,
			field+".periodSeconds", fmt.Sprint("must be from 1 to ", longestPeriod))
	}
	if rules.Tolerance != nil && rules.Tolerance.Sign() < 0 {
		*r = append(*r, Refusal{Field: field + ".tolerance", Problem: "must not be negative", Since: "1.35"})
	}
}
