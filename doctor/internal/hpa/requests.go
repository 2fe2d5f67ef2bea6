package hpa

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// knownResources checks the names of the resources, since the API server stores any.
func (e *exam) knownResources(wanted []snapshot.Metric) bool {
	known := []string{string(corev1.ResourceCPU), string(corev1.ResourceMemory)}
	for _, m := range wanted {
		if slices.Contains(known, m.Name) || m.Name == "" || e.shows([]snapshot.Metric{m}) {
			continue
		}
		remedy := "Name cpu or memory, or read it through an adapter with a Pods metric"
		if meant := finding.CorrectTypo(m.Name, known); meant != "" && !strings.Contains(m.Name, "/") {
			remedy = "Write " + meant
		}
		return e.fail(addon.HPAMissingRequests,
			fmt.Sprintf("The HPA scales on the resource %q, and the metrics API has only cpu and memory.", m.Name),
			remedy+":\n"+finding.Kubectl("edit", e.spec.Key))
	}
	return true
}

// hasRequests checks that there is a request to divide by, wherever the target is a share of it.
func (e *exam) hasRequests(wanted []snapshot.Metric) bool {
	for _, m := range wanted {
		name := corev1.ResourceName(m.Name)
		if !m.Utilization || name != corev1.ResourceCPU && name != corev1.ResourceMemory {
			continue
		}
		for _, pod := range e.pods {
			// A template cannot contradict a value that the HPA shows, and a pod that has ended may be gone by now.
			if pod.Deleting || (!pod.Active() || owner.IsTemplate(pod)) && e.shows([]snapshot.Metric{m}) {
				continue
			}
			if !e.podHasRequests(pod, m) {
				return false
			}
		}
	}
	if said := e.said("missing request for"); said != "" && !e.HasPods(e.hpa.Namespace) {
		return e.fail(addon.HPAMissingRequests, "A container has no request. "+said,
			"Set that request on every container, injected sidecars too, or scale on an AverageValue.")
	}
	return true
}

// measured lists the containers of a pod whose use counts in a metric.
func measured(pod *snapshot.Pod, m snapshot.Metric) []snapshot.Container {
	return slices.DeleteFunc(slices.Clone(pod.Spec.Containers), func(c snapshot.Container) bool {
		return c.Init && !c.Sidecar || m.Container != "" && c.Name != m.Container
	})
}

// hasPodLevelRequest follows the controller since 1.34: once a pod has any request as a whole, one container's request is enough.
func (e *exam) hasPodLevelRequest(pod *snapshot.Pod, m snapshot.Metric) bool {
	if m.Container != "" || pod.Spec.Requests == (snapshot.Amounts{}) || e.Snapshot.KubernetesBefore("1.34") {
		return false
	}
	requests := pod.Spec.Requests
	for _, c := range pod.Spec.Containers {
		requests = requests.Or(c.Requests)
	}
	_, set := requests.Get(corev1.ResourceName(m.Name))
	return set
}

func (e *exam) podHasRequests(pod *snapshot.Pod, m snapshot.Metric) bool {
	name := corev1.ResourceName(m.Name)
	if e.hasPodLevelRequest(pod, m) {
		return true
	}
	counted := measured(pod, m)
	if len(counted) == 0 && m.Container != "" && !owner.IsTemplate(pod) && !e.shows([]snapshot.Metric{m}) {
		return e.fail(addon.HPAMissingRequests,
			fmt.Sprintf("The HPA scales on the container %s, which %s does not have.", m.Container, owner.Name(pod)),
			"Name one of the pod's containers in the metric:\n"+finding.Kubectl("edit", e.spec.Key))
	}
	var lacking []string
	for _, c := range counted {
		if _, set := e.Defaulted(pod, c).Requests.Get(name); !set {
			lacking = append(lacking, c.Name)
		}
	}
	if len(lacking) == 0 {
		return true
	}
	return e.fail(addon.HPAMissingRequests,
		fmt.Sprintf("The HPA scales on %s as a share of the request, and %s has no such request for %s.",
			name, owner.Name(pod), finding.List(lacking)), e.setRequests(pod, name, lacking))
}

func (e *exam) setRequests(pod *snapshot.Pod, name corev1.ResourceName, lacking []string) string {
	const alternative = "scale on an AverageValue, or on one container with a ContainerResource metric"
	w, found := e.Of(pod).Top()
	if !pod.Active() {
		return "That pod has ended, but the controller still counts it:\n" + finding.Kubectl("delete", pod.Key)
	}
	if w.Key.Kind == snapshot.KindJob || w.Key.Kind == snapshot.KindCronJob {
		return fmt.Sprintf("That pod belongs to %s, and counts only since it has the target's labels. "+
			"Give it labels that the selector of %s does not match.", w.Reference, e.target.Reference)
	}
	if w.Workload == nil && e.target.Workload != nil && pod.Owner != nil {
		w, found = e.target, true
	}
	if !found || w.Workload == nil {
		return "Set the request where the pod is defined. Or " + alternative + "."
	}
	example := map[corev1.ResourceName]string{corev1.ResourceCPU: "100m", corev1.ResourceMemory: "128Mi"}[name]
	var commands string
	for _, container := range lacking {
		i := slices.IndexFunc(w.Workload.Template.Containers, func(c snapshot.Container) bool { return c.Name == container })
		if i < 0 {
			return fmt.Sprintf("%s is injected, so the template of %s cannot set its request. Set it in the injector's settings, or %s.",
				container, w.Reference, alternative)
		}
		c := w.Workload.Template.Containers[i]
		if _, set := c.Requests.Get(name); set {
			continue
		}
		list := map[bool]string{false: "containers", true: "initContainers"}[c.Init]
		commands += "\n" + finding.Kubectl("patch", w.Key, "-p",
			fmt.Sprintf(`{"spec":{"template":{"spec":{%q:[{"name":%s,"resources":{"requests":{%q:%q}}}]}}}}`,
				list, finding.JSON(container), name, example))
	}
	if commands == "" {
		return "The template has the request by now. Replace the pod, or let the rollout finish:\n" + finding.Kubectl("delete", pod.Key)
	}
	return "Set a request that fits the container's usual load, for example:" + commands
}
