package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// PendingReplacements counts the pods that an owner lacks only because it is replacing them, as it does after each eviction.
func (c *Context) PendingReplacements(l owner.Link) int {
	pods := c.Below(l.Key)
	missing := l.Wanted() - len(pods)
	if missing <= 0 {
		return 0
	}
	// A controller makes the next pod before it lowers the count in its status. A DaemonSet's count is the desired one.
	unnoticed := l.Workload != nil && l.Key.Kind != snapshot.KindDaemonSet && int(l.Workload.Pods) > len(pods)
	if unnoticed || len(c.Terminating(l.Key)) > 0 || slices.ContainsFunc(pods, func(pod *snapshot.Pod) bool { return c.Young(&pod.Meta) }) {
		return missing
	}
	return 0
}

// Starting reports whether a pod is Pending only because it is new.
func (c *Context) Starting(pod *snapshot.Pod) bool {
	normal := slices.Contains([]string{"", "ContainerCreating", "PodInitializing"}, pod.Waiting)
	return pod.Phase == corev1.PodPending && c.Young(&pod.Meta) && normal
}
