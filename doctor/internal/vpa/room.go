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
func (e *Exam) sizes() bool {
	namespace := e.vpa.Namespace
	return e.survivesPodRange() && e.validWhenResized() &&
		(!e.Knows(snapshot.KindLimitRange, namespace, addon.LimitRangeConflict) || e.withinLimitRanges()) &&
		(!e.Knows(snapshot.KindQuota, namespace, addon.ResourceQuotaConflict) || e.withinQuotas()) &&
		(!e.Knows(snapshot.KindNode, "", addon.RecommendationUnschedulable) || e.schedulable())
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

func (e *Exam) schedulable() bool {
	waiting := slices.DeleteFunc(slices.Clone(e.pods), func(pod *snapshot.Pod) bool { return !pod.Unscheduled() })
	if !e.waitingPodsFit(waiting) {
		return false
	}
	if e.target.Key.Kind != snapshot.KindDaemonSet || owner.IsTemplate(e.pods[0]) {
		return e.fitsAny(e.pods[0], e.nodes)
	}
	// Each pod of a DaemonSet has only its own node.
	return !slices.ContainsFunc(e.pods, func(pod *snapshot.Pod) bool {
		node := e.Snapshot.Nodes.Get(snapshot.KindNode, "", pod.Node)
		return node != nil && !e.fitsAny(pod, []*snapshot.Node{node})
	})
}

const boundToNode = "Add a larger node, or set maxAllowed so that all containers together fit on one, beside its DaemonSets:\n"

// waitingPodsFit checks the pods that VPA has already made larger than any node. The updater never sees them, so they wait for good.
func (e *Exam) waitingPodsFit(waiting []*snapshot.Pod) bool {
	if len(waiting) == 0 || len(e.vpa.Recommendations) == 0 {
		return true
	}
	pod := waiting[0]
	why := e.misfit(pod, e.present, e.nodes)
	if why == "" {
		return true
	}
	var bound string
	if e.misfit(pod, e.admitted, e.nodes) != "" {
		bound = boundToNode + finding.Kubectl("edit", e.vpa.Key)
	}
	const shown = 5
	deletes := []string{bound, "A pod without a node keeps its size. Have it made again:"}
	for _, pod := range waiting[:min(len(waiting), shown)] {
		deletes = append(deletes, finding.Kubectl("delete", pod.Key))
	}
	e.report(addon.RecommendationUnschedulable, addon.Warning,
		fmt.Sprintf("%s stays Pending: it %s.", podsRow(waiting), why), steps(deletes...))
	return false
}

// fitsAny adds a finding and returns false if the resized pod fits no node.
func (e *Exam) fitsAny(pod *snapshot.Pod, nodes []*snapshot.Node) bool {
	grows := slices.ContainsFunc(resources, func(name corev1.ResourceName) bool {
		return total(pod, name, e.admitted).request > total(pod, name, e.present).request
	})
	// A pod fits its node, even if a dump lacks that. Without a recommendation, its size is not VPA's doing.
	elsewhere := pod.Node != "" && e.Snapshot.Nodes.Get(snapshot.KindNode, "", pod.Node) == nil
	if !grows && (elsewhere || len(e.vpa.Recommendations) == 0) {
		return true
	}
	why := e.misfit(pod, e.admitted, nodes)
	if why != "" {
		e.report(addon.RecommendationUnschedulable, addon.Warning, "A resized pod "+why+". An evicted pod would stay Pending.",
			boundToNode+finding.Kubectl("edit", e.vpa.Key))
	}
	return why == ""
}

// misfit says why a pod of some size fits no node, or returns "". The largest node must come first.
func (e *Exam) misfit(pod *snapshot.Pod, of sizer, nodes []*snapshot.Node) string {
	wantCPU, wantMemory := total(pod, cpu, of).request, total(pod, memory, of).request
	var largest *snapshot.Node
	admits := admission(pod.Spec)
	for _, node := range nodes {
		if node.Allocatable.CPU == nil || node.Allocatable.Memory == nil || !admits(node) {
			continue
		}
		if wantCPU <= *node.Allocatable.CPU && wantMemory <= *node.Allocatable.Memory {
			return ""
		}
		largest = cmp.Or(largest, node)
	}
	if largest == nil {
		e.Skip("no node that a pod may run on is there", addon.RecommendationUnschedulable)
		return ""
	}
	return fmt.Sprintf("requests %s of cpu and %s of memory, and no node that it may run on is that large: %s offers %s and %s",
		snapshot.Format(cpu, wantCPU), snapshot.Format(memory, wantMemory), largest.Name, snapshot.Format(cpu, *largest.Allocatable.CPU),
		snapshot.Format(memory, *largest.Allocatable.Memory))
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
