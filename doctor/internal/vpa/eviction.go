package vpa

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// updates checks that the updater, once it wants to, can give running pods their new size.
func (e *Exam) updates() {
	if !e.enoughReplicas() || !e.requirementsCanBeMet() || !e.updaterMayDisrupt() {
		return
	}
	if e.inPlace() {
		e.resizable()
		return
	}
	if blocked := e.evictionRefused(); blocked.why != "" {
		e.report(addon.EvictionBlocked, addon.Warning,
			"The API server refuses every eviction, so running pods keep their requests: "+blocked.why+".", blocked.remedy)
		return
	}
	own := e.Of(e.pods[0]).Links
	if len(own) > 0 && own[0].Key == e.target.Key && len(e.pods) > 1 && e.Snapshot.Knows(snapshot.KindBudget, e.vpa.Namespace) {
		if advice := e.massEviction(e.target); advice != "" {
			e.report(addon.EvictionBlocked, addon.Info, "Nothing limits evictions.", advice)
		}
	}
}

// requirementsCanBeMet finds a requirement that waits for the rise of a resource without a target. A missing target counts as zero.
func (e *Exam) requirementsCanBeMet() bool {
	for _, requirement := range e.vpa.EvictionRequirements {
		if requirement.Change != targetHigher || slices.ContainsFunc(requirement.Resources, e.controlsAny) ||
			slices.ContainsFunc(e.pods, e.exemptFromRequirements) {
			continue
		}
		e.report(addon.EvictionBlocked, addon.Warning,
			fmt.Sprintf("An eviction requirement waits for a rise of %v, which this VPA does not control. So no pod is ever evicted.",
				requirement.Resources),
			"Remove the requirement, or name a controlled resource in it:\n"+finding.Kubectl("edit", e.vpa.Key))
		return false
	}
	return true
}

func (e *Exam) exemptFromRequirements(pod *snapshot.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Containers, func(c snapshot.Container) bool { return e.manages(c) && e.lacksRequest(pod, c) })
}

// updaterMayDisrupt checks the updater's own limit on disruptions, where pods that stay Pending or unready use it up for good.
func (e *Exam) updaterMayDisrupt() bool {
	i := slices.IndexFunc(e.pods, func(pod *snapshot.Pod) bool {
		return pod.Phase == corev1.PodPending && !e.Young(&pod.Meta) || pod.Crashing(e.Snapshot.Now())
	})
	if i < 0 {
		return true
	}
	fates := e.Fates()
	held := slices.IndexFunc(fates, func(f Fate) bool { return f.heldByUpdater })
	if held < 0 || slices.ContainsFunc(fates, func(f Fate) bool { return f.Action == Evict || f.Action == InPlace }) {
		return true
	}
	e.report(addon.EvictionBlocked, addon.Warning, "Running pods keep their requests: "+fates[held].Why+".",
		"Find out what keeps this pod from running:\n"+finding.Kubectl("describe", e.pods[i].Key))
	return false
}

// stuck reports whether a pod is not ready, and not just because it is new.
func (c *Checker) stuck(pod *snapshot.Pod) bool {
	return pod.Phase != "" && pod.Active() && (pod.Crashing(c.Snapshot.Now()) || !pod.Ready && !c.Young(&pod.Meta))
}

// evictionRefused says why the budgets let none of the pods go that the updater would evict.
func (e *Exam) evictionRefused() obstacle {
	if !e.Knows(snapshot.KindBudget, e.vpa.Namespace, addon.EvictionBlocked) {
		return obstacle{}
	}
	if !slices.ContainsFunc(e.pods, func(pod *snapshot.Pod) bool { return e.blockingBudget(pod).why == "" }) {
		return e.blockingBudget(e.pods[0])
	}
	for _, pod := range e.pods {
		if short := e.shortBudget(pod); short.why != "" && e.stuck(pod) && e.need(pod).due {
			return short
		}
	}
	return obstacle{}
}

func (e *Exam) controlsAny(name corev1.ResourceName) bool {
	return slices.ContainsFunc(e.pods[0].Spec.Containers, func(c snapshot.Container) bool { return e.controls(c, name) })
}

func (e *Exam) lacksScale() bool {
	return e.target.Workload != nil && !owner.HasScale(e.target.Workload)
}
