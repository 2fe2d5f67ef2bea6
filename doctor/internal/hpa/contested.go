package hpa

import (
	"fmt"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
)

// contestedReplicas finds, on a cluster, a manifest that sets the target's replicas back at each sync.
func (e *exam) contestedReplicas() {
	w := e.target.Workload
	if w == nil || !e.Observed {
		return
	}
	pinned, by := w.Applied.Replicas, "The manifest that was last applied"
	remedy := "Leave replicas out of the manifest. Before you apply that, drop the field from what kubectl remembers, or the apply sets 1:\n" +
		finding.Kubectl("apply view-last-applied", w.Key, "-o", "json") + " | " +
		finding.Command("kubectl", "patch", "--local", "-f", "-", "--type=merge", "-p", `{"spec":{"replicas":null}}`, "-o", "json") + " | " +
		finding.Command("kubectl", "-n", w.Namespace, "apply", "set-last-applied", "-f", "-")
	if w.Applied.Manager != "" {
		pinned, by, remedy = w.Replicas, "The manifest that "+w.Applied.Manager+" applies", "Leave replicas out of the manifest."
	}
	if pinned == nil {
		return
	}
	pins := fmt.Sprintf("%s pins %s at replicas: %d", by, e.target.Reference, *pinned)
	switch {
	case *pinned < e.spec.MinReplicas || *pinned > e.spec.MaxReplicas:
		e.warn(addon.ReplicasContested,
			fmt.Sprintf("%s, outside the range of %d to %d. Every sync sets that number, and the autoscaler undoes it.",
				pins, e.spec.MinReplicas, e.spec.MaxReplicas), remedy)
	case e.object != nil && e.spec.MinReplicas == 0 && *pinned > 0:
		e.Add(addon.ReplicasContested, addon.Info, e.spec.Key, pins+". Every sync wakes it, and KEDA scales it to zero again.", remedy)
	case e.object != nil && *pinned == 0:
		e.warn(addon.ReplicasContested, pins+". Every sync stops its pods, and KEDA has to wake it again.", remedy)
	}
}
