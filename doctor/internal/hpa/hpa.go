// Package hpa says why a HorizontalPodAutoscaler, or a ScaledObject with the HPA that KEDA makes of it, does not scale.
package hpa

import (
	"cmp"
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/check"
	"addonctl.dev/addonctl/doctor/internal/keda"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Checker holds what the checks of all HPAs and ScaledObjects share.
type Checker struct {
	*check.Context
	scalers snapshot.Scalers
	keda    keda.Install
	// rivals holds, for a target with several scalers, all of them by seniority.
	rivals map[snapshot.Key][]*snapshot.Scaler
	// outcomes are those of the objects that are done. A ScaledObject and its HPA are examined as one.
	outcomes map[snapshot.Key]check.Outcome
	// resized holds the targets of the VPAs that were found to be in conflict with an HPA.
	resized map[snapshot.Key]bool
}

// New prepares the checks. It comes after those of the VPAs, whose findings may explain an HPA's behaviour.
func New(context *check.Context) *Checker {
	s := context.Snapshot
	c := &Checker{
		Context: context, scalers: s.Scalers(), keda: keda.Find(s, context.Components),
		rivals: map[snapshot.Key][]*snapshot.Scaler{}, outcomes: map[snapshot.Key]check.Outcome{}, resized: map[snapshot.Key]bool{},
	}
	for _, f := range context.Findings {
		if v := s.VPAs.Get(snapshot.KindVPA, f.Object.Namespace, f.Object.Name); f.Code == addon.HPAConflict && v != nil && v.Target != nil {
			c.resized[v.Target.Key(v.Namespace)] = true
		}
	}
	return c
}

type exam struct {
	*Checker
	check.Outcome
	// spec is what the user wrote: the HPA, or the ScaledObject.
	spec *snapshot.Scaler
	// hpa is what the HPA controller sees. Where the snapshot lacks the HPA of a ScaledObject, it stands in for that.
	hpa *snapshot.HPA
	// object is nil for an HPA that stands alone.
	object *snapshot.ScaledObject
	target owner.Link
	// pods are all that the target selects. The controller reads the requests of ended ones too.
	pods []*snapshot.Pod
	// strangers are those among the pods that belong to others. The check of conflicts finds them.
	strangers []stranger
	// earlier counts the findings from before this exam.
	earlier int
}

// Check examines one HPA in the order in which its controller works, and adds the first cause to the report.
func (c *Checker) Check(hpa *snapshot.HPA) check.Outcome {
	if object := c.scalers.MakerOf(hpa.Key); object != nil && c.scalers.MadeFrom(object.Key) == hpa {
		c.CheckScaledObject(object)
		return c.outcomes[hpa.Key]
	}
	e := &exam{Checker: c, spec: &hpa.Scaler, hpa: hpa, earlier: len(c.Findings)}
	if e.accepted() && e.validTarget() && e.topmost() && e.kedaRuns() && e.alone() && !e.idle() {
		e.scaling()
	}
	e.BlockedBy = cmp.Or(e.BlockedBy, c.HPAsBlockedBy)
	return e.Outcome
}

// scaling checks the way from the metrics to a number of replicas.
func (e *exam) scaling() {
	if !e.mayRead() {
		return
	}
	// The controller tries each metric, so those from different APIs fail on their own.
	resources, others := e.resourceMetrics(), e.otherMetrics()
	if !resources || !others || !e.kedaAnswers() {
		return
	}
	e.plausibleTargets()
	e.foreignPods()
	e.atMaximum()
	e.contestedReplicas()
	for _, kind := range []string{"AbleToScale", "ScalingActive"} {
		if condition, failing := e.hpa.Conditions.Find(kind, false); failing && (e.object == nil || condition.Reason != "ScalingDisabled") {
			e.Doubt = "the HPA controller says: " + condition.Message
		}
	}
}

// fail reports an error on the object that the user wrote, and returns false.
func (e *exam) fail(code addon.Code, message, remedy string) bool {
	e.Add(code, addon.Error, e.spec.Key, message, remedy)
	return false
}

func (e *exam) warn(code addon.Code, message, remedy string) {
	e.Add(code, addon.Warning, e.spec.Key, message, remedy)
}

// problems are the errors and warnings of this exam.
func (e *exam) problems() []addon.Finding {
	return slices.DeleteFunc(slices.Clone(e.Findings[e.earlier:]), func(f addon.Finding) bool { return f.Severity == addon.Info })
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

// atZero reports whether the target is scaled to zero.
func (e *exam) atZero() bool {
	switch t := e.target; {
	case t.Workload != nil:
		return t.Workload.Stopped()
	case t.Custom != nil && t.Custom.Replicas != nil:
		return *t.Custom.Replicas == 0
	}
	return e.said("ScalingDisabled") != ""
}

// idle reports whether the target was scaled to zero, which turns its HPA off on purpose.
func (e *exam) idle() bool {
	if e.hpa.MinReplicas > 0 && e.atZero() {
		e.Doubt = "its target is scaled to zero, which turns the HPA off"
		return true
	}
	return false
}
