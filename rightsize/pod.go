package rightsize

import (
	"slices"

	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// present returns the pod that the advice is for, and the template with the defaults that a pod would get.
// Running pods come first: they are what reserves capacity, and they show what VPA and other webhooks have changed or added.
func (a *adviser) present(w *doctor.Workload) (pod, template snapshot.PodSpec) {
	if w.Template != nil {
		template = a.defaulted(w.Namespace, *w.Template)
	}
	if len(w.Pods) == 0 || a.OfTemplates && w.Template != nil {
		return template, template
	}
	return typical(w.Pods).Spec, template
}

func (a *adviser) defaulted(namespace string, spec snapshot.PodSpec) snapshot.PodSpec {
	spec.Containers = slices.Clone(spec.Containers)
	for _, limitRange := range a.limitRanges[namespace] {
		for _, limit := range limitRange.Limits {
			for i := range spec.Containers {
				c := &spec.Containers[i]
				c.Requests, c.Limits = c.Requests.Or(limit.DefaultRequest), c.Limits.Or(limit.Default)
			}
		}
	}
	return spec
}

// typical is the newest pod of the most common size. Sizes differ during a rollout, and while VPA acts.
func typical(pods []*snapshot.Pod) *snapshot.Pod {
	sizes, counts := make([]Sum, len(pods)), map[Sum]int{}
	for i, pod := range pods {
		sizes[i] = reserved(pod.Spec)
		counts[sizes[i]]++
	}
	best := 0
	for i, pod := range pods {
		lead := counts[sizes[i]] - counts[sizes[best]]
		if lead > 0 || lead == 0 && pod.Created.After(pods[best].Created) {
			best = i
		}
	}
	return pods[best]
}

// reserved is what the scheduler sets aside for a pod.
func reserved(pod snapshot.PodSpec) Sum {
	return Sum{reservedOf(pod, CPU), reservedOf(pod, Memory)}
}

// reservedOf is the pod's own request, or else the most that its containers request at one time.
func reservedOf(pod snapshot.PodSpec, name Resource) int64 {
	if whole, set := pod.Requests.Get(name); set {
		return whole
	}
	return pod.Total(func(c snapshot.Container) int64 {
		request, _ := c.Requests.Get(name)
		return request
	})
}

// sumsOf returns what the replicas of a pod reserve, and how the advice for its containers changes that.
func sumsOf(pod snapshot.PodSpec, containers []Container, replicas int) (requested, change Sum) {
	before := reserved(pod)
	pod.Containers = slices.Clone(pod.Containers)
	for i := range containers {
		requests := &pod.Containers[i].Requests
		if advice, advised := containers[i].Advice[CPU]; advised {
			requests.CPU = &advice
		}
		if advice, advised := containers[i].Advice[Memory]; advised {
			requests.Memory = &advice
		}
	}
	after, n := reserved(pod), int64(replicas)
	return Sum{n * before.CPUMillis, n * before.MemoryBytes},
		Sum{n * (after.CPUMillis - before.CPUMillis), n * (after.MemoryBytes - before.MemoryBytes)}
}

// noteLostGuarantee marks the first reduction in a pod whose requests all equal their limits.
func noteLostGuarantee(containers []Container) {
	for _, c := range containers {
		for _, name := range Resources {
			if c.Limits[name] == 0 || c.Requests[name] != c.Limits[name] {
				return
			}
		}
	}
	for i := range containers {
		c := &containers[i]
		for _, name := range Resources {
			if advice, advised := c.Advice[name]; advised && advice < c.Limits[name] {
				c.note(name, LosesGuarantee, "a request below the limit changes the pod's QoS class from Guaranteed to Burstable")
				return
			}
		}
	}
}
