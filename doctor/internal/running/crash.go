package running

import (
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// CrashingPod returns a pod that keeps crashing, or nil. One whose cause is known comes first.
func (c *Component) CrashingPod() (crashing *snapshot.Pod) {
	for _, pod := range c.Pods {
		if pod.Crashing(c.now) && (crashing == nil || crashing.CrashCause == "" && pod.CrashCause != "") {
			crashing = pod
		}
	}
	return crashing
}

// Fails reports whether no pod does the component's work. A pod without a readiness probe is ready between two crashes.
func (c *Component) Fails() bool {
	works := func(pod *snapshot.Pod) bool { return pod.Ready && !pod.Crashing(c.now) }
	return c.Down() || len(c.Pods) > 0 && !slices.ContainsFunc(c.Pods, works)
}

// WhyCrashing says that a pod keeps crashing, and why as far as its status and its log tell.
func WhyCrashing(pod *snapshot.Pod) string {
	what := "Pod " + pod.Name + " is in CrashLoopBackOff"
	if pod.Waiting != "CrashLoopBackOff" {
		what = "Pod " + pod.Name + " keeps crashing"
	}
	switch {
	case len(pod.OOMKills) > 0:
		return what + ": it runs out of memory (OOMKilled)"
	case pod.CrashCause != "":
		return what + ", and its log says: " + strings.TrimSuffix(pod.CrashCause, ".")
	case len(pod.Exits) > 0:
		return fmt.Sprintf("%s: it ends with status %d", what, pod.Exits[0].Code)
	}
	return what
}
