// Package hpa says why a HorizontalPodAutoscaler shows <unknown> or cannot scale.
package hpa

import (
	"fmt"
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/check"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

type exam struct {
	*check.Context
	check.Outcome
	hpa    *snapshot.HPA
	target owner.Link
	// pods are all that the target selects. The controller reads the requests of ended ones too.
	pods []*snapshot.Pod
}

// Check examines one HPA in the order in which its controller works, and adds the first cause to the report.
func Check(s *check.Context, hpa *snapshot.HPA) check.Outcome {
	e := &exam{Context: s, hpa: hpa}
	if !e.validTarget() || e.idle() || !e.mayRead() {
		return e.Outcome
	}
	// The controller tries each metric, so those from different APIs fail on their own.
	resources, others := e.resourceMetrics(), e.otherMetrics()
	if resources && others && e.alone() {
		for _, kind := range []string{"AbleToScale", "ScalingActive"} {
			if condition, failing := hpa.Conditions.Find(kind, false); failing {
				e.Doubt = "the HPA controller says: " + condition.Message
			}
		}
	}
	return e.Outcome
}

// fail reports an error on the HPA, and returns false.
func (e *exam) fail(code addon.Code, message, remedy string) bool {
	e.Add(code, addon.Error, e.hpa.Key, message, remedy)
	return false
}

// said returns the controller's complaint that has one of the texts in its reason or message, or "".
func (e *exam) said(texts ...string) string {
	for _, c := range e.hpa.Conditions {
		mentions := func(text string) bool { return c.Reason == text || strings.Contains(c.Message, text) }
		if c.Status == "False" && slices.ContainsFunc(texts, mentions) {
			return c.Reason + ": " + c.Message
		}
	}
	return ""
}

func (e *exam) metrics(types ...autoscalingv2.MetricSourceType) []snapshot.Metric {
	return slices.DeleteFunc(slices.Clone(e.hpa.Metrics), func(m snapshot.Metric) bool { return !slices.Contains(types, m.Type) })
}

// shows reports whether the HPA has a present value for any of the metrics, which proves the path to them.
func (e *exam) shows(metrics []snapshot.Metric) bool {
	_, inactive := e.hpa.Conditions.Find("ScalingActive", false)
	return !inactive && slices.ContainsFunc(metrics, func(m snapshot.Metric) bool { return m.Current != "" })
}

func (e *exam) validTarget() bool {
	reference, _ := e.Recase(e.hpa.Target)
	e.target = e.ResolveExactly(e.hpa.Namespace, reference)
	t := e.target
	switch {
	case t.State == owner.Unknown || t.Guessed && (t.State == owner.Unserved && e.said("FailedGetScale") == "" || e.shows(e.hpa.Metrics)):
		if said := e.said("FailedGetScale"); said != "" && !strings.Contains(said, "forbidden") {
			return e.fail(addon.TargetNotFound, "The HPA controller cannot read the target's /scale. "+said, e.findTarget())
		}
		return e.withoutPods(t.Why, addon.TargetNotFound, addon.TargetNotScalable)
	case t.State == owner.Absent:
		return e.fail(addon.TargetNotFound, fmt.Sprintf("There is no %s in the namespace %s.", t.Reference, e.hpa.Namespace), e.findTarget())
	case t.State == owner.Unserved:
		return e.fail(addon.TargetNotFound, fmt.Sprintf("The cluster has no kind %s in the apiVersion %q.", t.Kind, t.APIVersion), e.findTarget())
	case t.State == owner.ScaleFails:
		return e.fail(addon.TargetNotScalable,
			fmt.Sprintf("%s has no %s, so its /scale answers with an error.", t.Reference, t.CRD.Scale.ReplicasPath),
			owner.SetReplicas(t, len(e.Below(t.Key))))
	case t.State == owner.Plain || t.State == owner.Node || t.Workload != nil && !owner.HasScale(t.Workload):
		return e.fail(addon.TargetNotScalable, fmt.Sprintf("%s has no /scale, so an HPA cannot scale it.", t.Reference),
			"Target a Deployment, a StatefulSet, or a custom resource whose CRD has a scale subresource with a labelSelectorPath.")
	}
	selection := e.Selection(t)
	if selection.Fault != "" {
		return e.fail(addon.TargetSelectorEmpty, "The HPA controller cannot find the target's pods: "+selection.Fault+".", selection.Remedy)
	}
	if selection.Unknown != "" {
		e.pods = e.Below(t.Key)
		return e.withoutPods(selection.Unknown)
	}
	e.pods = e.Select(e.hpa.Namespace, selection.Selector)
	return true
}

// withoutPods goes on with the checks that need no pods, unless the controller has found no selector.
func (e *exam) withoutPods(why string, codes ...addon.Code) bool {
	if said := e.said("InvalidSelector"); said != "" {
		return e.fail(addon.TargetSelectorEmpty, "The target's /scale shows no selector. "+said,
			"Set labelSelectorPath in the CRD's scale subresource, and have the operator fill that field.")
	}
	e.Skip(why, append(codes, addon.TargetSelectorEmpty, addon.HPAMissingRequests)...)
	if !e.shows(e.hpa.Metrics) {
		e.Doubt = "its target could not be checked: " + why
	}
	return true
}

func (e *exam) findTarget() string {
	if meant := e.SimilarWorkload(e.hpa.Namespace, e.target.Reference); meant != nil && owner.HasScale(meant) {
		return fmt.Sprintf("If you meant %s:\n%s",
			owner.ReferenceTo(meant), finding.Patch(e.hpa.Key, "spec.scaleTargetRef", owner.ReferenceTo(meant)))
	}
	return "Correct spec.scaleTargetRef, which can only name an object in the HPA's own namespace:\n" + finding.Kubectl("edit", e.hpa.Key)
}

// idle reports whether the target was scaled to zero, which turns its HPA off on purpose.
func (e *exam) idle() bool {
	if w := e.target.Workload; e.hpa.MinReplicas > 0 && (w != nil && w.Stopped() || w == nil && e.said("ScalingDisabled") != "") {
		e.Doubt = "its target is scaled to zero, which turns the HPA off"
		return true
	}
	return false
}

func (e *exam) alone() bool {
	if said := e.said("AmbiguousSelector"); said != "" {
		return e.fail(addon.HPAConflict, "Another HPA has the same pods, so neither scales. "+said,
			"Keep one HPA for each workload, and give each workload labels of its own.")
	}
	return true
}
