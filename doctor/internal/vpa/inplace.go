package vpa

import (
	"cmp"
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

// resizeRefused says why the API server or the kubelet refuses to resize a pod in place.
func (e *Exam) resizeRefused(pod *snapshot.Pod) obstacle {
	recreate := "Have pods replaced instead:\n" + finding.Patch(e.vpa.Key, modePath, modeRecreate)
	switch {
	case hasPodLevel(pod) && e.kubernetesBefore(36):
		return obstacle{
			"this Kubernetes resizes no pod that has pod-level resources",
			e.removePodLevel("Use the mode Recreate, or remove spec.resources from the pod template"),
		}
	case e.kubernetesBefore(34) && slices.ContainsFunc(pod.Spec.Containers, func(c snapshot.Container) bool {
		return e.resized(pod, c, memory).limit < e.present(pod, c, memory).limit && !slices.Contains(c.RestartsFor, memory)
	}):
		return obstacle{
			"Kubernetes 1.33 lowers no memory limit in place",
			"Give the container the resizePolicy RestartContainer for memory, or upgrade Kubernetes. Or: " + recreate,
		}
	case pod.Infeasible != "":
		return obstacle{"the kubelet says: " + pod.Infeasible, "Bound the VPA with maxAllowed, or let the pod move. " + recreate}
	}
	return e.classChange(pod)
}

// firstResizeRefused is the obstacle of the first pod that has one.
func (e *Exam) firstResizeRefused() obstacle {
	for _, pod := range e.pods {
		if o := e.resizeRefused(pod); o.why != "" && !pod.Unscheduled() {
			return o
		}
	}
	return obstacle{}
}

func (e *Exam) classChange(pod *snapshot.Pod) obstacle {
	if hasPodLevel(pod) {
		// Those decide the class, and VPA leaves them alone.
		return obstacle{}
	}
	now, then := qosClass(pod, e.present), qosClass(pod, e.resized)
	var keepsLimits []string
	for _, c := range pod.Spec.Containers {
		if (e.controls(c, cpu) || e.controls(c, memory)) && e.vpa.Policy(c.Name).Values == requestsOnly {
			keepsLimits = append(keepsLimits, e.setPolicy(c.Name, "controlledValues", "RequestsAndLimits"))
		}
	}
	// A recommendation that is yet to come will be above zero, and hardly equal to a limit.
	gainsRequests := now == corev1.PodQOSBestEffort && slices.ContainsFunc(resources, e.controlsAny)
	leavesLimits := now == corev1.PodQOSGuaranteed && len(keepsLimits) > 0
	if len(e.vpa.Recommendations) == 0 && (gainsRequests || leavesLimits) {
		then = corev1.PodQOSBurstable
	}
	if now == then {
		return obstacle{}
	}
	why := fmt.Sprintf("the QoS class would change from %s to %s", now, then)
	switch {
	case now == corev1.PodQOSBestEffort:
		return obstacle{why, e.giveRequests(pod)}
	case len(keepsLimits) > 0:
		return obstacle{why, steps("Let VPA move the limits with the requests:", steps(slices.Compact(keepsLimits)...))}
	}
	return obstacle{why, "Have pods replaced instead:\n" + finding.Patch(e.vpa.Key, modePath, modeRecreate)}
}

func (e *Exam) giveRequests(pod *snapshot.Pod) string {
	restartable := []snapshot.Kind{snapshot.KindDeployment, snapshot.KindStatefulSet, snapshot.KindDaemonSet}
	if owner.IsTemplate(pod) || len(e.vpa.Recommendations) == 0 || !slices.Contains(restartable, e.target.Key.Kind) {
		return "Give the containers requests in the pod template, however small."
	}
	return "Replace the pods once. New ones get requests from the start, and can then be resized in place:\n" +
		finding.Kubectl("rollout restart", e.target.Key)
}

func qosClass(pod *snapshot.Pod, of sizer) corev1.PodQOSClass {
	empty, guaranteed := true, true
	for _, c := range pod.Spec.Containers {
		for _, name := range resources {
			s := of(pod, c, name)
			empty = empty && s == size{}
			guaranteed = guaranteed && s.limit > 0 && s.request == s.limit
		}
	}
	switch {
	case empty:
		return corev1.PodQOSBestEffort
	case guaranteed:
		return corev1.PodQOSGuaranteed
	}
	return corev1.PodQOSBurstable
}

// resizable checks a VPA whose mode resizes in place, and the eviction that InPlaceOrRecreate falls back on.
func (e *Exam) resizable() {
	refused := e.firstResizeRefused()
	if refused.why == "" && !e.rights.lacksResize {
		return
	}
	effect := "running pods keep their requests"
	if e.vpa.Mode == modeInPlaceOrRecreate {
		if blocked := e.evictionRefused(); blocked.why != "" {
			e.report(addon.EvictionBlocked, addon.Warning,
				fmt.Sprintf("Running pods keep their requests. They cannot be resized in place, since %s. The updater then evicts, but %s.",
					cmp.Or(refused.why, mayNotResize), blocked.why),
				cmp.Or(refused.remedy, blocked.remedy))
			return
		}
		effect = "the updater evicts the pods instead"
	}
	// Moving a pod that has outgrown its node is what InPlaceOrRecreate is for.
	outgrown := slices.ContainsFunc(e.pods, func(pod *snapshot.Pod) bool { return pod.Infeasible != "" })
	if refused.why == "" || outgrown && (e.vpa.Mode == modeInPlaceOrRecreate || e.found(addon.RecommendationUnschedulable)) {
		return
	}
	e.report(addon.InPlaceImpossible, addon.Warning,
		fmt.Sprintf("A resize in place is refused, so %s: %s.", effect, refused.why), refused.remedy)
}
