package hpa

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/check"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/keda"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// The reasons of conditions. Before it had HPAActive, KEDA gave the last two for Ready.
const (
	failedExternal        = "FailedGetExternalMetric"
	triggerError          = "TriggerError"
	partialTriggerError   = "PartialTriggerError"
	hpaMetricsUnavailable = "HPAMetricsUnavailable"
	scalingDegraded       = "ScalingDegraded"
)

// CheckScaledObject examines a ScaledObject and its HPA, in the order in which KEDA and then the HPA controller work.
func (c *Checker) CheckScaledObject(object *snapshot.ScaledObject) check.Outcome {
	if outcome, done := c.outcomes[object.Key]; done {
		return outcome
	}
	e := &exam{Checker: c, spec: &object.Scaler, hpa: c.scalers.MadeFrom(object.Key), object: object, earlier: len(c.Findings)}
	if e.hpa == nil {
		e.hpa = standIn(object)
	}
	if e.validTarget() && e.topmost() && e.kedaRuns() && e.validSpec() && e.unpaused() && e.alone() && e.ready() && e.triggersWork() {
		e.scaling()
		e.stuckAtZero()
	}
	// A fault of either is one of the other.
	if problems := e.problems(); len(problems) > 0 && e.BlockedBy == "" {
		e.BlockedBy = slices.MinFunc(problems, addon.BySeverity).Code
	}
	c.outcomes[e.hpa.Key], c.outcomes[object.Key] = e.Outcome, e.Outcome
	return e.Outcome
}

// standIn is the HPA that KEDA would make, with what the ScaledObject's status repeats of it.
func standIn(object *snapshot.ScaledObject) *snapshot.HPA {
	hpa := &snapshot.HPA{Scaler: object.Scaler}
	for _, condition := range object.Conditions {
		if condition.Status == "False" && (condition.Type == "HPAActive" || condition.Reason == hpaMetricsUnavailable) {
			condition.Type, condition.Reason = "ScalingActive", strings.Replace(condition.Reason, hpaMetricsUnavailable, failedExternal, 1)
			hpa.Conditions = snapshot.Conditions{condition}
		}
	}
	return hpa
}

// fromKEDA also holds for an HPA whose ScaledObject the snapshot lacks.
func (e *exam) fromKEDA() bool {
	return e.object != nil || e.hpa.Owner != nil && e.hpa.Owner.Key("").Kind == snapshot.KindScaledObject
}

// heldAtZero reports whether a pause keeps the target at zero, whether or not KEDA runs.
func (e *exam) heldAtZero() bool {
	return e.object != nil && e.object.Pauses[snapshot.PausedReplicas] == "0"
}

func (e *exam) kedaRuns() bool {
	k, stranded := e.keda, e.atZero() && !e.heldAtZero()
	switch {
	case !e.fromKEDA() || k.State == keda.Running:
		return true
	case stranded && (k.State == keda.Down || k.State == keda.Unseen):
		wake := 1
		if e.object != nil && e.object.OriginalReplicas != nil {
			wake = max(wake, int(*e.object.OriginalReplicas))
		}
		return e.fail(addon.ScalerMissing,
			fmt.Sprintf("%s is at zero replicas, and only KEDA can wake it. KEDA does not run: %s.%s", e.target.Reference, k.Why, e.stuckDeleting()),
			k.Remedy+"\nUntil it runs, wake the workload by hand:\n"+finding.Kubectl("scale", e.target.Key, fmt.Sprint("--replicas=", wake)))
	case k.State == keda.Down:
		return e.fail(addon.KEDANotRunning, fmt.Sprintf("KEDA does not run, so nothing reads the triggers: %s.%s", k.Why, e.stuckDeleting()),
			k.Remedy)
	}
	e.Skip(k.Why, addon.ScalerMissing, addon.KEDANotRunning)
	if stranded && e.Observed {
		e.Doubt = "its target is at zero, from which only KEDA wakes it, and " + k.Why
	}
	return true
}

func (e *exam) stuckDeleting() string {
	if e.object == nil || !e.object.Deleting {
		return ""
	}
	return " The ScaledObject is being deleted, and waits for KEDA to remove its finalizer."
}

func (e *exam) validSpec() bool {
	for _, mistake := range e.keda.Mistakes(e.object) {
		e.Add(addon.ScaledObjectInvalid, mistake.Severity, e.object.Key, mistake.Message, mistake.Remedy)
	}
	return !addon.HasError(e.problems())
}

// unpaused reports whether KEDA scales in at least one direction.
func (e *exam) unpaused() bool {
	pauses := e.object.Pauses
	if len(pauses) == 0 {
		return true
	}
	names := slices.Sorted(maps.Keys(pauses))
	has := func(name string) bool { return slices.Contains(names, name) }
	effect := "does not scale"
	switch {
	case has(snapshot.PausedReplicas):
		effect = "is held at " + pauses[snapshot.PausedReplicas] + " replicas"
	case has(snapshot.Paused) || len(names) > 1:
	case has(snapshot.PausedScaleIn):
		effect = "loses no replica"
	default:
		effect = "gains no replica"
	}
	var removals []string
	for _, name := range names {
		removals = append(removals, name+"-")
	}
	e.warn(addon.ScaledObjectPaused,
		fmt.Sprintf("It is paused by the annotation %s, so %s %s.", finding.List(names), e.target.Reference, effect),
		"Once the pause has served its purpose:\n"+finding.Kubectl("annotate", e.object.Key, removals...))
	return !has(snapshot.Paused) && !has(snapshot.PausedReplicas)
}

// ready checks that KEDA has taken the ScaledObject on, and made its HPA.
func (e *exam) ready() bool {
	object := e.object
	condition, failed := object.Conditions.Find("Ready", false)
	switch said := condition.Reason + ": " + condition.Message; {
	case failed && slices.Contains([]string{triggerError, partialTriggerError, hpaMetricsUnavailable, scalingDegraded}, condition.Reason):
		// The checks of the triggers and of the HPA explain these.
	case failed && strings.Contains(said, "forbidden"):
		return e.fail(addon.ScaledObjectNotReady, "The API server refuses KEDA's operator. "+said,
			"Grant that right to the service account that the message names. KEDA's rights may be narrowed to some kinds or namespaces.")
	case failed && strings.Contains(said, "scaleTargetRef") && e.target.Workload == nil && e.target.Custom == nil:
		return e.fail(addon.TargetNotFound, "KEDA cannot read the target's /scale. "+said, e.findTarget())
	case failed && strings.Contains(said, "failed to ensure HPA") && !strings.Contains(strings.ToLower(said), "horizontalpodautoscaler"):
		// KEDA connects to each trigger's source before it makes the HPA.
		return e.fail(addon.TriggerFailing, "KEDA cannot set up a trigger. "+said, e.checkTriggers())
	case failed:
		return e.fail(addon.ScaledObjectNotReady, "KEDA has not taken this ScaledObject on. "+said,
			"Correct what the message names. The operator's log has the whole error:\n"+e.keda.OperatorLog())
	case len(object.Conditions) == 0 && e.keda.State == keda.Running && !object.Created.IsZero() && e.hpa.Kind != snapshot.KindHPA:
		return e.untouched()
	}
	return true
}

func (e *exam) untouched() bool {
	if e.Young(&e.object.Meta) {
		e.Doubt = "KEDA has not looked at it yet"
		return true
	}
	return e.fail(addon.ScaledObjectNotReady, fmt.Sprintf("%s runs, but has never written a status here.", e.keda.Operator.Key),
		fmt.Sprintf("Check that its WATCH_NAMESPACE is empty or has %s, and that it holds its Lease:\n%s",
			e.object.Namespace, e.keda.OperatorLog()))
}

// stuckAtZero doubts a target that stays at zero though KEDA should have woken it.
func (e *exam) stuckAtZero() {
	_, active := e.object.Conditions.Find("Active", true)
	if _, paused := e.object.Pauses[snapshot.PausedScaleOut]; active && !paused && e.atZero() {
		e.Doubt = "a trigger is active and its target is at zero: KEDA is about to wake it, or something sets its replicas back"
	}
}
