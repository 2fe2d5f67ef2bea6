package sizing

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// size is the requests and limits of a container. Zero is not set.
type size struct {
	CPU         int64 `json:"cpuMillis,omitempty"`
	Memory      int64 `json:"memoryBytes,omitempty"`
	CPULimit    int64 `json:"cpuLimitMillis,omitempty"`
	MemoryLimit int64 `json:"memoryLimitBytes,omitempty"`
}

func sizeOf(r *corev1.ResourceRequirements) size {
	return size{r.Requests.Cpu().MilliValue(), r.Requests.Memory().Value(), r.Limits.Cpu().MilliValue(), r.Limits.Memory().Value()}
}

// differs reports whether two sizes differ in one resource.
func (s size) differs(other size, name corev1.ResourceName) bool {
	if name == corev1.ResourceCPU {
		return s.CPU != other.CPU || s.CPULimit != other.CPULimit
	}
	return s.Memory != other.Memory || s.MemoryLimit != other.MemoryLimit
}

// drops reports whether the size lacks a request or a limit that another has.
func (s size) drops(other size) bool {
	return s.CPU == 0 && other.CPU > 0 || s.Memory == 0 && other.Memory > 0 ||
		s.CPULimit == 0 && other.CPULimit > 0 || s.MemoryLimit == 0 && other.MemoryLimit > 0
}

// sizes are by the container's name. They leave out init containers, which VPA does not size.
type sizes map[string]size

func sizesOf(pod *corev1.Pod) sizes {
	all := sizes{}
	for i := range pod.Spec.Containers {
		all[pod.Spec.Containers[i].Name] = sizeOf(&pod.Spec.Containers[i].Resources)
	}
	return all
}

func templateSizes(template *snapshot.PodSpec) sizes {
	all := sizes{}
	if template == nil {
		return all
	}
	for _, c := range template.Containers {
		if c.Init {
			continue
		}
		var s size
		s.CPU, _ = c.Requests.Get(corev1.ResourceCPU)
		s.Memory, _ = c.Requests.Get(corev1.ResourceMemory)
		s.CPULimit, _ = c.Limits.Get(corev1.ResourceCPU)
		s.MemoryLimit, _ = c.Limits.Get(corev1.ResourceMemory)
		all[c.Name] = s
	}
	return all
}

func (s sizes) equal(other sizes) bool { return maps.Equal(s, other) }

// follow reports whether a pod's sizes have each amount that a template sets. Admission may have added others.
func (s sizes) follow(template sizes) bool {
	for name, written := range template {
		has := s[name]
		if has != (size{
			cmp.Or(written.CPU, has.CPU), cmp.Or(written.Memory, has.Memory),
			cmp.Or(written.CPULimit, has.CPULimit), cmp.Or(written.MemoryLimit, has.MemoryLimit),
		}) {
			return false
		}
	}
	return true
}

// restartsFor reports whether a container is restarted when it goes from one size to another.
func restartsFor(c *corev1.Container, from, to size) bool {
	return slices.ContainsFunc(c.ResizePolicy, func(p corev1.ContainerResizePolicy) bool {
		return p.RestartPolicy == corev1.RestartContainer && from.differs(to, p.ResourceName)
	})
}
