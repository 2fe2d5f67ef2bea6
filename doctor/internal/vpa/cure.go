package vpa

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

const useController = "Run the pods under a controller, such as a Deployment, and target that."

// steps joins the parts of a remedy.
func steps(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// cure says what to change so that the VPA reaches the pods below a chain. It never advises a target that would fail too.
func (e *Exam) cure(chain owner.Chain) string {
	end := chain.End()
	top, found := chain.Top()
	switch {
	case chain.Fails():
		_, remedy := e.broken(chain)
		return remedy
	case !found && end.Key.Kind.Custom():
		return steps(fmt.Sprintf("No target works as things are. Add a scale subresource with a labelSelectorPath to the CRD of %s, "+
			"and have its operator fill the replicas and the selector.", end.Kind),
			e.retarget(end), e.grant(end), e.restart())
	case !found:
		return useController
	}
	selection := e.Selection(top)
	if selection.Fault != "" {
		return steps(fmt.Sprintf("Targeting %s is not enough, since %s.", top.Reference, selection.Fault), e.cureSelector(top, selection))
	}
	var caveat string
	if below := e.Below(top.Key); selection.Selector != nil && len(below) > 0 && !selection.Selector.Matches(labels.Set(below[0].Labels)) {
		caveat = fmt.Sprintf("First have the selector of %s, now %s, match its pods, which carry %s.",
			top.Reference, selection.Selector, labels.Set(below[0].Labels))
	} else if selection.Unknown != "" || end.State == owner.Unknown {
		caveat = fmt.Sprintf("First check that %s is the topmost owner with /scale and shows a selector there, which could not be read.",
			top.Reference)
	}
	if grant := e.grant(end); grant != "" {
		return steps(caveat, e.retarget(top), grant, e.restart())
	}
	return steps(caveat, e.retarget(top))
}

// cureAll is cure for pods that may have several topmost owners.
func (e *Exam) cureAll(pods []*snapshot.Pod) string {
	var tops []string
	for _, pod := range pods {
		if top, found := e.Of(pod).Top(); found {
			tops = append(tops, top.Reference.String())
		}
	}
	tops = slices.Compact(slices.Sorted(slices.Values(tops)))
	remedy := e.cure(e.Of(pods[0]))
	if len(tops) > 1 {
		return steps("Each of "+finding.List(tops)+" needs a VPA of its own.", remedy)
	}
	return remedy
}

// cureBelow is the cure for a target without a scale.
func (e *Exam) cureBelow() string {
	pods := e.Below(e.target.Key)
	if pod := e.Snapshot.Pods[e.target.Key]; pod != nil {
		pods = append(pods, pod)
	}
	switch {
	case len(pods) > 0:
		return e.cureAll(pods)
	case e.target.Key.Kind.Custom():
		return fmt.Sprintf("Target the Deployment or StatefulSet that it makes. "+
			"If it owns its pods directly, add a scale subresource with a labelSelectorPath to the CRD of %s.", e.target.Kind)
	}
	return useController
}

// cureSelector gives the topmost owner a selector, or else takes it out of the walk.
func (e *Exam) cureSelector(top owner.Link, selection owner.Selection) string {
	remedy := steps(selection.Remedy, e.retarget(top))
	if top.Custom == nil {
		return remedy
	}
	if grant := e.grant(top); grant != "" {
		remedy = steps(remedy, grant, e.restart())
	}
	for _, pod := range e.Below(top.Key) {
		if links := e.Of(pod).Links; len(links) > 1 && links[len(links)-1].Key == top.Key {
			return steps(remedy,
				fmt.Sprintf("Or, if nothing scales a %s: remove the scale subresource from its CRD, target %s, "+
					"and restart all three components of VPA.",
					top.Kind, links[len(links)-2].Reference))
		}
	}
	return remedy
}

// broken says why a walk fails, and how to mend it.
func (e *Exam) broken(chain owner.Chain) (why, remedy string) {
	end := chain.End()
	edit := "."
	if len(chain.Links) > 1 {
		edit = ":\n" + finding.Kubectl("edit", chain.Links[len(chain.Links)-2].Key)
	}
	switch {
	case chain.Cycle:
		return "the owners of " + end.Reference.String() + " form a cycle",
			"Remove the owner reference that closes the cycle:\n" + finding.Kubectl("edit", end.Key)
	case end.State == owner.ScaleFails:
		var selector string
		if selection := e.Selection(end); selection.Fault != "" {
			selector = selection.Remedy
		}
		return fmt.Sprintf("%s has no %s, so its /scale answers with an error", end.Reference, end.CRD.Scale.ReplicasPath),
			steps(owner.SetReplicas(end, len(e.Below(end.Key))), selector, e.retarget(end), e.grant(end), e.restart())
	case end.State == owner.Node:
		return "a Node is no valid owner", "Remove the reference to " + end.Reference.String() + edit
	case end.State == owner.KindCollision:
		return fmt.Sprintf("VPA takes the owner %s of %s for the built-in kind of that name", end.Reference, end.APIVersion),
			"No VPA can serve pods below that owner. Set their requests by hand."
	case end.State == owner.Unserved:
		return fmt.Sprintf("the cluster has no kind %s in %s", end.Kind, end.APIVersion),
			"Restore its CRD, or remove the reference to " + end.Reference.String() + edit
	}
	return "the owner " + end.Reference.String() + " does not exist", "Restore it, or remove the reference to it" + edit
}

// retarget is the step that makes a link the target. It is empty if the link is the target already.
func (e *Exam) retarget(l owner.Link) string {
	v := e.vpa
	var step string
	switch other := e.winners[targetID{v.Namespace, l.Kind, l.Name}]; {
	case v.Target.Kind == l.Kind && v.Target.Name == l.Name:
	case other != nil && v.Applies():
		return fmt.Sprintf("The VPA %s targets %s already, so delete this one:\n%s", other.Name, l.Reference, finding.Kubectl("delete", v.Key))
	default:
		step = "Target " + l.Reference.String() + ":\n" + finding.Patch(v.Key, "spec.targetRef", l.Reference)
	}
	return steps(e.massEviction(l), step)
}

// massEviction warns that the updater counts no replicas for a custom resource that owns pods directly.
func (e *Exam) massEviction(l owner.Link) string {
	if !l.Key.Kind.Custom() || !e.vpa.Updates() || e.vpa.Mode == modeInPlace {
		return ""
	}
	for _, pod := range e.Below(l.Key) {
		if pod.Owner.Key(pod.Namespace) == l.Key && len(e.budgets[pod]) == 0 {
			return fmt.Sprintf("%s owns its pods directly, so the updater may evict all of them at once. "+
				"Give them a PodDisruptionBudget with a number as minAvailable first.", l.Reference)
		}
	}
	return ""
}

// restart is the step that empties the caches of the updater and the admission controller.
func (e *Exam) restart() string {
	const why = "Then restart the updater and the admission controller, which remember each answer about /scale until they exit"
	components := e.watching.Of(snapshot.AdmissionController, snapshot.Updater)
	if len(components) == 0 {
		return why + "."
	}
	return restartAll(why+":", components)
}

func restartAll(heading string, components running.Components) string {
	lines := []string{heading}
	for _, c := range components {
		lines = append(lines, finding.Kubectl("rollout restart", c.Key))
	}
	return steps(lines...)
}
