package vpa

import (
	"fmt"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// superseded reports a target that is gone or unknown, where a custom workload of that name has taken its place.
func (e *Exam) superseded() bool {
	t := e.target
	// Files without any object of the target's kind cannot show that it is gone, but a Rollout of its name says as much.
	lacking := t.State == owner.Unknown && !e.Snapshot.Live && len(e.vpa.Recommendations) == 0
	if t.State != owner.Absent && !lacking || t.Key.Kind.Custom() {
		return false
	}
	successor := e.Successor(t.Key)
	switch {
	case successor == nil || lacking && successor.WorkloadRef != nil:
		return false
	case successor.Kind.Name() == t.Kind:
		e.report(addon.TargetNotScalable, addon.Error,
			fmt.Sprintf("%s is of the custom kind %s. VPA goes by the kind's name alone, so it looks for the built-in kind and finds nothing.",
				t.Reference, successor.Kind), noVPAServes)
	case lacking && successor.Kind != snapshot.KindRollout:
		return false
	default:
		e.report(addon.TargetNotFound, addon.Error,
			fmt.Sprintf("There is no %s in the namespace %s, but there is a %s.", t.Reference, e.vpa.Namespace, successor.Reference()),
			e.targetCustom(successor))
	}
	return true
}

// fronted reports a target that is only the template of a Rollout, which owns the pods.
func (e *Exam) fronted() bool {
	front := e.Front(e.target.Key)
	if front == nil {
		return false
	}
	severity, effect := addon.Error, "so VPA never resizes them"
	switch own := e.Below(e.target.Key); {
	case !e.vpa.Applies():
		severity, effect = addon.Info, "so the recommendation counts them only by their labels, and no other mode would resize them"
	case len(own) > 0 && !owner.IsTemplate(own[0]):
		// The Deployment still runs pods of its own, as it does until a migration ends.
		severity = addon.Warning
	}
	e.report(addon.OwnerChainBroken, severity,
		fmt.Sprintf("%s takes its pod template from %s through workloadRef. The pods belong to the %s, %s.",
			front.Reference(), e.target.Reference, front.Kind.Name(), effect), e.targetCustom(front))
	return true
}

// targetCustom is the cure that makes a custom workload the target.
func (e *Exam) targetCustom(custom *snapshot.Custom) string {
	chain := e.Walk(custom.Namespace, custom.Reference())
	if link := chain.Links[0]; link.State == owner.Unknown || !e.Observed {
		return e.retarget(link)
	}
	return e.cure(chain)
}
