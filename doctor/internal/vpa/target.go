package vpa

import (
	"fmt"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

const noVPAServes = "No VPA can serve its pods. Set their requests by hand, or run them under a built-in workload."

// validTarget checks what the recommender checks: that the target exists and is the top of its own chain.
func (e *Exam) validTarget() bool {
	v := e.vpa
	if v.Target == nil || v.Target.Kind == "" || v.Target.Name == "" {
		e.report(addon.TargetNotFound, addon.Error, "spec.targetRef lacks a kind or a name.",
			"Name the workload's apiVersion, kind and name:\n"+finding.Kubectl("edit", v.Key))
		return false
	}
	reference, miscased := e.Recase(*v.Target)
	e.chain = e.Walk(v.Namespace, reference)
	e.target = e.chain.Links[0]
	if e.superseded() || e.fronted() {
		return false
	}
	if e.unknown(e.target) {
		return e.undecided(e.target.Why)
	}
	if !e.usableTarget() || miscased && !e.miscased() {
		return false
	}
	end := e.chain.End()
	top, _ := e.chain.Top()
	switch {
	case e.unknown(end):
		if e.unsupported() != "" {
			return e.undecided(end.Why)
		}
		e.Skip(end.Why, addon.TargetHasScalableParent, addon.OwnerChainBroken, addon.ScaleAccessDenied)
	case e.chain.Fails():
		why, remedy := e.broken(e.chain)
		e.fault(addon.OwnerChainBroken, "VPA cannot walk up from the target: "+why+".", remedy, end.Key, "the walk fails here")
		return false
	case top.Key != e.target.Key && !miscased:
		e.fault(addon.TargetHasScalableParent,
			fmt.Sprintf("%s is controlled by %s, and a VPA must target the topmost owner that is built in or has /scale.",
				e.target.Reference, top.Reference),
			e.cure(e.chain), top.Key, "the topmost owner")
		return false
	}
	return true
}

// unknown reports whether the snapshot cannot judge a link. A recommendation refutes a guess that it is gone.
func (e *Exam) unknown(l owner.Link) bool {
	return l.State == owner.Unknown || l.Guessed && len(e.vpa.Recommendations) > 0 && e.unsupported() == ""
}

// fault reports an error in the chain of the target, with its tree.
func (e *Exam) fault(code addon.Code, message, remedy string, marked snapshot.Key, mark string) {
	e.report(code, addon.Error, message, remedy)
	chain, pods := e.chain, e.Below(e.target.Key)
	if len(pods) > 0 {
		if below := e.Of(pods[0]); e.Beyond(below).Has(e.target.Key) {
			chain = below
		}
	}
	e.attach(e.Draw(chain, e.target.Key, marked, mark, podsRow(pods)))
}

func (e *Exam) usableTarget() bool {
	t := e.target
	switch t.State {
	case owner.Absent:
		e.report(addon.TargetNotFound, addon.Error, fmt.Sprintf("There is no %s in the namespace %s.", t.Reference, e.vpa.Namespace),
			e.findTarget())
	case owner.Unserved:
		e.report(addon.TargetNotFound, addon.Error, fmt.Sprintf("The cluster has no kind %s in the apiVersion %q.", t.Kind, t.APIVersion),
			e.findTarget())
	case owner.KindCollision:
		e.fault(addon.TargetNotScalable,
			fmt.Sprintf("VPA goes by the kind's name alone, so it takes this %s of %s for the built-in kind, and does not find it.",
				t.Kind, t.APIVersion),
			noVPAServes, t.Key, "taken for the built-in kind")
	case owner.Plain, owner.Node:
		e.fault(addon.TargetNotScalable, fmt.Sprintf("%s is no built-in workload and has no /scale, so VPA cannot find its pods.", t.Reference),
			e.cureBelow(), t.Key, "no /scale")
	default:
		return true
	}
	return false
}

func (e *Exam) findTarget() string {
	if meant := e.SimilarWorkload(e.vpa.Namespace, e.target.Reference); meant != nil {
		return fmt.Sprintf("There is a %s. %s", owner.ReferenceTo(meant), e.cure(e.Walk(meant.Namespace, owner.ReferenceTo(meant))))
	}
	return "Correct spec.targetRef, which can only name an object in the VPA's own namespace. If the workload is gone, delete the VPA:\n" +
		finding.Kubectl("edit", e.vpa.Key)
}

// miscased reports whether the VPA works in spite of a kind in lower case. The recommender accepts one that has a scale.
func (e *Exam) miscased() bool {
	code, severity := addon.OwnerChainBroken, addon.Error
	if e.target.Workload != nil && !owner.HasScale(e.target.Workload) {
		code = addon.TargetNotFound
	} else if !e.vpa.Applies() {
		severity = addon.Info
	}
	e.report(code, severity,
		fmt.Sprintf("targetRef has the kind %q. The updater and the admission controller compare it with %q, so they skip every pod.",
			e.vpa.Target.Kind, e.target.Kind), e.cure(e.chain))
	return severity == addon.Info
}

// complaints map the recommender's messages to their causes, for a snapshot that lacks the objects.
var complaints = []struct {
	text   string
	code   addon.Code
	remedy string
}{
	{"forbidden", addon.ScaleAccessDenied, "Let the recommender, the updater and the admission controller get */scale, then restart them."},
	{
		"has an empty selector", addon.TargetSelectorEmpty,
		"Set labelSelectorPath in the CRD's scale subresource, and have the operator fill that field.",
	},
	{"has a parent controller", addon.TargetHasScalableParent, "Target the topmost owner, once its /scale shows a selector."},
	{
		"the spec replicas field", addon.OwnerChainBroken,
		"Set the replicas field of that owner, then restart the updater and the admission controller.",
	},
	{"Error checking if target", addon.OwnerChainBroken, "Restore that owner, or remove the reference to it."},
	{"does not exist", addon.TargetNotFound, "Correct spec.targetRef."},
	{"no matches for kind", addon.TargetNotFound, "Correct the apiVersion and the kind in spec.targetRef."},
}

// undecided falls back on what the recommender says. It always returns false, as nothing more can be checked.
func (e *Exam) undecided(why string) bool {
	said := e.unsupported()
	for _, complaint := range complaints {
		if strings.Contains(said, complaint.text) {
			e.report(complaint.code, addon.Error, "The recommender says: "+said, complaint.remedy)
			return false
		}
	}
	if said == "" {
		e.Doubt = "its target could not be checked: " + why
	}
	e.Skip(why, addon.TargetNotFound, addon.TargetNotScalable, addon.TargetHasScalableParent, addon.TargetSelectorEmpty,
		addon.ScaleAccessDenied)
	e.Skip(why, podCodes...)
	return false
}
