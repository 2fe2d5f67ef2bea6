package vpa

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// sizes checks that a resized pod is admitted and finds a node. A pod that one step refuses never meets the next.
func (e *Exam) sizes() {
	namespace := e.vpa.Namespace
	if e.Knows(snapshot.KindLimitRange, namespace, addon.LimitRangeConflict) && !e.withinLimitRanges() {
		return
	}
	if e.Knows(snapshot.KindQuota, namespace, addon.ResourceQuotaConflict) && !e.withinQuotas() {
		return
	}
	if e.Knows(snapshot.KindNode, "", addon.RecommendationUnschedulable) {
		e.schedulable()
	}
}

func (e *Exam) withinLimitRanges() bool {
	for _, limitRange := range e.LimitRanges[e.vpa.Namespace] {
		for _, limit := range limitRange.Limits {
			for _, name := range resources {
				if why := e.violation(limit, name); why != "" {
					e.report(addon.LimitRangeConflict, addon.Error,
						fmt.Sprintf("The LimitRange %s refuses a resized pod, so an evicted one does not come back: %s.", limitRange.Name, why),
						"VPA puts its own policy above the LimitRange. Bring minAllowed, maxAllowed and controlledValues within it, or widen it:\n"+
							finding.Kubectl("edit", e.vpa.Key))
					return false
				}
			}
		}
	}
	return true
}

func (e *Exam) violation(limit snapshot.Limit, name corev1.ResourceName) string {
	pod, least, most := e.pods[0], amount(limit.Min, name), amount(limit.Max, name)
	show := func(value int64) string { return snapshot.Format(name, value) }
	if limit.Type == corev1.LimitTypePod {
		// VPA fits the recommendation into a range for pods, but not the policy's minimum.
		floor := total(pod, name, func(pod *snapshot.Pod, c snapshot.Container, name corev1.ResourceName) size {
			if !e.controls(c, name) {
				return e.present(pod, c, name)
			}
			return size{request: amount(e.policy(c.Name).Min, name)}
		})
		if most > 0 && floor.request > most {
			return fmt.Sprintf("with minAllowed, a pod requests at least %s of %s, above the maximum of %s for a pod",
				show(floor.request), name, show(most))
		}
		return ""
	}
	for _, c := range pod.Spec.Containers {
		if limit.Type != corev1.LimitTypeContainer || !e.controls(c, name) {
			continue
		}
		s, ratio := e.resized(pod, c, name), limit.MaxRatio[name]
		switch {
		case most > 0 && s.request > most:
			return fmt.Sprintf("%s gets a %s request of %s, above the maximum of %s", c.Name, name, show(s.request), show(most))
		case most > 0 && s.limit > most:
			return fmt.Sprintf("%s gets a %s request of %s and so a limit of %s, above the maximum of %s",
				c.Name, name, show(s.request), show(s.limit), show(most))
		case s.request < least:
			return fmt.Sprintf("%s gets a %s request of %s, below the minimum of %s", c.Name, name, show(s.request), show(least))
		case ratio > 0 && s.request > 0 && e.policy(c.Name).Values == "RequestsOnly" && float64(s.limit) > ratio*float64(s.request):
			return fmt.Sprintf("%s keeps its %s limit of %s with a request of %s, above the ratio of %g",
				c.Name, name, show(s.limit), show(s.request), ratio)
		}
	}
	return ""
}

func (e *Exam) withinQuotas() bool {
	for _, quota := range e.quotas[e.vpa.Namespace] {
		if !inScope(quota, e.pods[0]) {
			continue
		}
		for _, name := range resources {
			now, then := e.sum(e.pods, name, e.present), e.sum(e.pods, name, e.resized)
			// An evicted pod counts as used until it is gone.
			freed := e.sum(e.Terminating(e.target.Key), name, e.present)
			used := size{amount(quota.UsedRequests, name) - freed.request, amount(quota.UsedLimits, name) - freed.limit}
			if e.exceeds(quota, "requests", name, amount(quota.Requests, name), used.request, now.request, then.request) ||
				e.exceeds(quota, "limits", name, amount(quota.Limits, name), used.limit, now.limit, then.limit) {
				return false
			}
		}
	}
	return true
}

func (e *Exam) sum(pods []*snapshot.Pod, name corev1.ResourceName, of sizer) (sum size) {
	for _, pod := range pods {
		s := total(pod, name, of)
		if owner.IsTemplate(pod) {
			count := int64(max(e.replicas().settled, 1))
			s = size{s.request * count, s.limit * count}
		}
		sum = sum.plus(s)
	}
	return sum
}

func (e *Exam) exceeds(quota *snapshot.Quota, sort string, name corev1.ResourceName, hard, used, now, then int64) bool {
	needed := max(used, now) - now + then
	if hard == 0 || then <= now || needed <= hard {
		return false
	}
	e.report(addon.ResourceQuotaConflict, addon.Warning,
		fmt.Sprintf("With the pods resized, the namespace needs %s of %s.%s, and the ResourceQuota %s allows %s. "+
			"VPA ignores quotas, so an evicted pod may not come back.",
			snapshot.Format(name, needed), sort, name, quota.Name, snapshot.Format(name, hard)),
		"Raise the quota, or bound the VPA with maxAllowed:\n"+finding.Kubectl("edit", quota.Key))
	return true
}

func inScope(quota *snapshot.Quota, pod *snapshot.Pod) bool {
	return !slices.ContainsFunc(quota.Scopes, func(scope corev1.ScopedResourceSelectorRequirement) bool {
		class := pod.Spec.PriorityClass
		switch scope.ScopeName {
		case corev1.ResourceQuotaScopeTerminating:
			return !pod.Spec.HasDeadline
		case corev1.ResourceQuotaScopeNotTerminating:
			return pod.Spec.HasDeadline
		case corev1.ResourceQuotaScopeNotBestEffort:
			return false
		case corev1.ResourceQuotaScopePriorityClass:
			return !map[corev1.ScopeSelectorOperator]bool{
				corev1.ScopeSelectorOpIn: slices.Contains(scope.Values, class), corev1.ScopeSelectorOpNotIn: !slices.Contains(scope.Values, class),
				corev1.ScopeSelectorOpExists: class != "", corev1.ScopeSelectorOpDoesNotExist: class == "",
			}[scope.Operator]
		}
		return true
	})
}

func (e *Exam) schedulable() {
	if e.target.Key.Kind != snapshot.KindDaemonSet || owner.IsTemplate(e.pods[0]) {
		e.fitsAny(e.pods[0], e.nodes)
		return
	}
	// Each pod of a DaemonSet has only its own node.
	for _, pod := range e.pods {
		if node := e.Snapshot.Nodes.Get(snapshot.KindNode, "", pod.Node); node != nil && !e.fitsAny(pod, []*snapshot.Node{node}) {
			return
		}
	}
}

// fitsAny adds a finding and returns false if the resized pod fits no node. The largest node must come first.
func (e *Exam) fitsAny(pod *snapshot.Pod, nodes []*snapshot.Node) bool {
	wantCPU, wantMemory := total(pod, cpu, e.resized).request, total(pod, memory, e.resized).request
	if wantCPU <= total(pod, cpu, e.present).request && wantMemory <= total(pod, memory, e.present).request {
		return true
	}
	var largest *snapshot.Node
	admits := admission(pod.Spec)
	for _, node := range nodes {
		if !admits(node) || node.Allocatable.CPU == nil || node.Allocatable.Memory == nil {
			continue
		}
		if wantCPU <= *node.Allocatable.CPU && wantMemory <= *node.Allocatable.Memory {
			return true
		}
		largest = cmp.Or(largest, node)
	}
	if largest == nil {
		e.Skip("no node that a pod may run on is there", addon.RecommendationUnschedulable)
		return true
	}
	e.report(addon.RecommendationUnschedulable, addon.Warning,
		fmt.Sprintf("A resized pod requests %s of cpu and %s of memory, and no node that it may run on is that large: %s offers %s and %s. "+
			"An evicted pod would stay Pending.",
			snapshot.Format(cpu, wantCPU), snapshot.Format(memory, wantMemory), largest.Name, snapshot.Format(cpu, *largest.Allocatable.CPU),
			snapshot.Format(memory, *largest.Allocatable.Memory)),
		"Add a larger node, or set maxAllowed so that all containers together fit on one, beside its DaemonSets:\n"+
			finding.Kubectl("edit", e.vpa.Key))
	return false
}

// admission returns a test of whether a pod may run on a node, whatever its size.
func admission(spec snapshot.PodSpec) func(*snapshot.Node) bool {
	required := nodeaffinity.NewRequiredNodeAffinity(spec.NodeSelector, &corev1.Affinity{
		NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: spec.NodeAffinity},
	})
	return func(node *snapshot.Node) bool {
		matches, err := required.Match(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node.Name, Labels: node.Labels}})
		_, tainted := scheduling.FindMatchingUntoleratedTaint(logr.Discard(), node.Taints, spec.Tolerations, nil, true)
		return matches && err == nil && !tainted
	}
}
