package keda

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/api/resource"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Mistake is something in a ScaledObject that KEDA refuses or does not support.
type Mistake struct {
	Severity        addon.Severity
	Message, Remedy string
}

// Mistakes lists those in a ScaledObject's own fields.
func (k Install) Mistakes(object *snapshot.ScaledObject) []Mistake {
	mistakes := replicaMistakes(object)
	var problems []string
	if len(object.Triggers) == 0 {
		problems = append(problems, "spec.triggers is empty")
	}
	named := map[string]bool{}
	for i, trigger := range object.Triggers {
		problem := k.triggerProblem(trigger, object.Metrics[i])
		if trigger.Name != "" && named[trigger.Name] {
			problem = "has the name of an earlier trigger"
		}
		named[trigger.Name] = true
		if problem != "" {
			problems = append(problems, fmt.Sprintf("spec.triggers[%d] %s", i, problem))
		}
	}
	if count, set := object.Pauses[snapshot.PausedReplicas]; set && !isWhole(count) {
		problems = append(problems, "the annotation "+snapshot.PausedReplicas+" is no number")
	}
	if len(problems) > 0 {
		mistakes = append(mistakes, Mistake{
			addon.Error, "KEDA refuses this ScaledObject: " + finding.List(problems) + ".", "Correct it:\n" + finding.Kubectl("edit", object.Key),
		})
	}
	return append(mistakes, resourceOnlyMistakes(object)...)
}

// isWhole reports whether a text is a whole number, or a variable that may become one.
func isWhole(text string) bool {
	_, err := strconv.ParseInt(text, 10, 32)
	return err == nil || isVariable(text)
}

func isVariable(text string) bool { return strings.ContainsAny(text, "${") }

func (k Install) triggerProblem(trigger snapshot.Trigger, m snapshot.Metric) string {
	_, err := resource.ParseQuantity(m.Target)
	switch {
	case trigger.Type == "":
		return "has no type"
	case trigger.Cached && (trigger.OnResource() || trigger.Type == "cron"):
		return "has useCachedMetrics, which a " + trigger.Type + " trigger cannot have"
	case !trigger.OnResource() && trigger.MetricType == autoscalingv2.UtilizationMetricType:
		return "has the metricType Utilization, which is only for cpu and memory"
	case !trigger.OnResource():
	case trigger.TypeInMetadata && k.Operator != nil && k.Operator.Since("2.18.0"):
		return "has metadata.type, which KEDA 2.18 replaced by metricType"
	case trigger.MetricType != autoscalingv2.UtilizationMetricType && trigger.MetricType != autoscalingv2.AverageValueMetricType:
		return "needs the metricType Utilization or AverageValue"
	case m.Utilization && !isWhole(strings.TrimSuffix(m.Target, "%")):
		return "needs a whole number as its metadata.value"
	case !m.Utilization && err != nil && !isVariable(m.Target):
		return "needs a quantity as its metadata.value"
	}
	return ""
}

func replicaMistakes(object *snapshot.ScaledObject) []Mistake {
	minimum, idle := object.MinReplicas, object.IdleReplicas
	dropIdle := finding.Kubectl("patch", object.Key, "--type=merge", "-p", `{"spec":{"idleReplicaCount":null}}`)
	switch {
	case minimum < 0:
		return []Mistake{{addon.Error, "minReplicaCount is negative.", "Correct it:\n" + finding.Patch(object.Key, "spec.minReplicaCount", 0)}}
	case object.MaxReplicas < max(minimum, 1):
		return []Mistake{{
			addon.Error, fmt.Sprintf("maxReplicaCount is %d, and KEDA needs at least %d.", object.MaxReplicas, max(minimum, 1)),
			"Raise it:\n" + finding.Patch(object.Key, "spec.maxReplicaCount", int(max(minimum, 1))),
		}}
	case idle != nil && *idle >= minimum:
		return []Mistake{{
			addon.Error, fmt.Sprintf("idleReplicaCount is %d, and KEDA needs it below minReplicaCount, which is %d.", *idle, minimum),
			"Leave it out:\n" + dropIdle,
		}}
	case idle != nil && *idle != 0:
		return []Mistake{{
			addon.Warning,
			fmt.Sprintf("idleReplicaCount is %d, and KEDA supports only 0: the HPA raises the replicas to minReplicaCount again.", *idle),
			"Set it to 0, or leave it out:\n" + dropIdle,
		}}
	}
	return nil
}

// resourceOnlyMistakes are those of a ScaledObject on CPU and memory alone. Only the webhook minds them.
func resourceOnlyMistakes(object *snapshot.ScaledObject) []Mistake {
	if len(object.Triggers) == 0 || slices.ContainsFunc(object.Triggers, func(t snapshot.Trigger) bool { return !t.OnResource() }) ||
		object.MinReplicas != 0 {
		return nil
	}
	severity := addon.Error
	if len(object.Conditions) > 0 {
		// It got past the webhook, and scales between one replica and its maximum.
		severity = addon.Warning
	}
	return []Mistake{{
		severity, "It has only cpu or memory triggers, which cannot scale to zero, and minReplicaCount is 0. KEDA's webhook refuses that.",
		"Add a trigger of another type, or keep one replica:\n" + finding.Patch(object.Key, "spec.minReplicaCount", 1),
	}}
}
