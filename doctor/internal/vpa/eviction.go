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

func (e *Exam) inPlace() bool {
	return e.vpa.Mode == modeInPlace || e.vpa.Mode == modeInPlaceOrRecreate
}

func (e *Exam) evictable() {
	for _, requirement := range e.vpa.EvictionRequirements {
		if !slices.ContainsFunc(requirement.Resources, e.controlsAny) {
			e.report(addon.EvictionBlocked, addon.Warning,
				fmt.Sprintf("An eviction requirement waits for a change of %v, which this VPA does not control. So no pod is ever evicted.",
					requirement.Resources),
				"Remove the requirement, or name a controlled resource in it:\n"+finding.Kubectl("edit", e.vpa.Key))
			return
		}
	}
	if e.inPlace() || !e.Knows(snapshot.KindBudget, e.vpa.Namespace, addon.EvictionBlocked) {
		return
	}
	for _, pod := range e.pods {
		if _, why := e.blockingBudget(pod); why == "" {
			if own := e.Of(pod).Links; len(own) > 0 && own[0].Key == e.target.Key && len(e.pods) > 1 && e.massEviction(e.target) != "" {
				e.report(addon.EvictionBlocked, addon.Info, "Nothing limits evictions.", e.massEviction(e.target))
			}
			return
		}
	}
	b, why := e.blockingBudget(e.pods[0])
	remedy := "Let one pod at a time go:\n" +
		finding.Kubectl("patch", b.Key, "--type=merge", "-p", `{"spec":{"minAvailable":null,"maxUnavailable":1}}`)
	if len(e.budgets[e.pods[0]]) > 1 {
		remedy = "Narrow or delete the budgets until one covers each pod."
	} else if e.lacksScale() {
		remedy = "Give the budget a number as minAvailable, below the number of pods:\n" + finding.Kubectl("edit", b.Key)
	}
	e.report(addon.EvictionBlocked, addon.Warning, "The API server refuses every eviction, so running pods keep their requests: "+why+".",
		remedy)
}

func (e *Exam) controlsAny(name corev1.ResourceName) bool {
	return slices.ContainsFunc(e.pods[0].Spec.Containers, func(c snapshot.Container) bool { return e.controls(c, name) })
}

func (e *Exam) lacksScale() bool {
	return e.target.Workload != nil && !owner.HasScale(e.target.Workload)
}
