package hpa

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func (e *exam) validTarget() bool {
	reference, _ := e.Recase(e.spec.Target)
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
	if successor := e.Successor(e.target.Key); successor != nil {
		return fmt.Sprintf("If %s has taken its place:\n%s", successor.Reference(), e.retarget(successor.Reference()))
	}
	if meant := e.SimilarWorkload(e.hpa.Namespace, e.target.Reference); meant != nil && owner.HasScale(meant) {
		return fmt.Sprintf("If you meant %s:\n%s", owner.ReferenceTo(meant), e.retarget(owner.ReferenceTo(meant)))
	}
	return "Correct spec.scaleTargetRef, which can only name an object in its own namespace:\n" + finding.Kubectl("edit", e.spec.Key)
}

func (e *exam) retarget(target snapshot.Reference) string {
	return finding.Patch(e.spec.Key, "spec.scaleTargetRef", target)
}

// topmost checks that no other object decides how many of the target's pods run.
func (e *exam) topmost() bool {
	if front := e.Front(e.target.Key); front != nil {
		rollout, severity := e.ResolveExactly(front.Namespace, front.Reference()), addon.Warning
		if e.atZero() {
			severity = addon.Error
		}
		return e.outranked(rollout, severity, fmt.Sprintf(
			"%s takes only its pod template from %s, through workloadRef, and runs the pods itself. Scaling the Deployment does not scale them.",
			rollout.Reference, e.target.Reference))
	}
	chain := e.Beyond(owner.Chain{Links: []owner.Link{e.target}})
	for _, parent := range slices.Backward(chain.Links[1:]) {
		if parent.State == owner.Unknown {
			e.Skip(parent.Why, addon.TargetHasScalableParent)
		}
		if e.decidesReplicas(parent) {
			return e.outranked(parent, addon.Warning, fmt.Sprintf(
				"%s is controlled by %s, which has replicas of its own and writes them back after each scaling.",
				e.target.Reference, parent.Reference))
		}
	}
	return true
}

// decidesReplicas reports whether an owner's /scale is about the target's pods.
func (e *exam) decidesReplicas(parent owner.Link) bool {
	switch {
	case e.spec.Owner != nil && e.spec.Owner.Key(e.spec.Namespace) == parent.Key:
		// An operator that made the HPA leaves the replicas to it.
		return false
	case parent.State == owner.WellKnown:
		return owner.HasScale(parent.Workload)
	case parent.State != owner.Scalable:
		return false
	}
	selector := e.Selection(parent).Selector
	return selector == nil || e.target.Workload == nil || selector.Matches(labels.Set(e.target.Workload.PodLabels))
}

func (e *exam) outranked(parent owner.Link, severity addon.Severity, message string) bool {
	remedy := fmt.Sprintf("Target %s:\n%s", parent.Reference, e.retarget(parent.Reference))
	if others := e.scalers.Of(parent.Key); len(others) > 0 {
		remedy = fmt.Sprintf("%s scales %s already. Delete this one:\n%s", nameOf(others[0]), parent.Reference,
			finding.Kubectl("delete", e.spec.Key))
	} else if selection := e.Selection(parent); selection.Fault != "" {
		remedy = selection.Remedy + "\n" + remedy
	}
	e.Add(addon.TargetHasScalableParent, severity, e.spec.Key, message, remedy)
	return false
}
