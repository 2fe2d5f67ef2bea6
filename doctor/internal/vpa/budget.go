package vpa

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// budget is a PodDisruptionBudget with the number of pods that it covers, which is zero if that is unknown.
type budget struct {
	*snapshot.Budget
	covers int
	// stuck counts those of them that stay unready.
	stuck int
}

func (c *Checker) indexBudgets() {
	for _, b := range c.Snapshot.Budgets.Sorted() {
		selector, err := metav1.LabelSelectorAsSelector(b.Selector)
		if err != nil {
			continue
		}
		pods := c.Select(b.Namespace, selector)
		// The status lags behind an eviction, and a dump may lack some pods.
		covers := max(int(b.Expected), c.settledCount(pods))
		stuck := len(slices.DeleteFunc(slices.Clone(pods), func(pod *snapshot.Pod) bool { return !c.stuck(pod) }))
		for _, pod := range pods {
			c.budgets[pod] = append(c.budgets[pod], budget{b, covers, stuck})
		}
	}
}

// settledCount is the number of pods once those that are being replaced are back, or zero if that is unknown.
func (c *Checker) settledCount(pods []*snapshot.Pod) (count int) {
	asked := map[snapshot.Key]bool{}
	for _, pod := range pods {
		if owner.IsTemplate(pod) {
			key := pod.Owner.Key(pod.Namespace)
			replicas, known := replicasOf(c.Snapshot.Workloads[key], len(c.scalers.Of(key)) > 0)
			if !known {
				return 0
			}
			count += replicas
			continue
		}
		if pod.Active() {
			count++
		}
		if scaler, owned := replicaOwner(c.Of(pod)); owned && !asked[scaler.Key] {
			asked[scaler.Key] = true
			count += c.PendingReplacements(scaler)
		}
	}
	return count
}

// budgetRefusal says why the API server refuses to evict a pod that has started.
func (e *Exam) budgetRefusal(pod *snapshot.Pod) obstacle {
	if budgets := e.budgets[pod]; len(budgets) == 1 && budgets[0].LetsUnreadyGo && e.stuck(pod) {
		return obstacle{}
	}
	return cmp.Or(e.blockingBudget(pod), e.shortBudget(pod))
}

// blockingBudget finds a budget that refuses a pod's eviction even while all pods are healthy.
func (e *Exam) blockingBudget(pod *snapshot.Pod) obstacle {
	budgets := e.budgets[pod]
	if len(budgets) == 0 {
		return obstacle{}
	}
	b := budgets[0]
	if len(budgets) > 1 {
		return obstacle{
			fmt.Sprintf("both %s and %s cover %s, and the API server accepts only one PodDisruptionBudget",
				b.Name, budgets[1].Name, owner.Name(pod)),
			"Narrow or delete the budgets until one covers each pod.",
		}
	}
	// Without a count, only what blocks at any size shows.
	const many = 1000
	total, why := cmp.Or(b.covers, many), ""
	switch {
	case b.Allowed > 0:
	case b.MaxUnavailable != nil && scaled(b.MaxUnavailable, total) == 0:
		why = "has maxUnavailable " + b.MaxUnavailable.String()
	case b.MinAvailable != nil && scaled(b.MinAvailable, total) >= total:
		why = fmt.Sprintf("has minAvailable %s, which leaves no pod to spare", b.MinAvailable)
	case e.lacksScale() && (b.MaxUnavailable != nil || b.MinAvailable != nil && b.MinAvailable.Type == intstr.String):
		why = fmt.Sprintf("needs a replica count, which a %s does not have", e.target.Kind)
	}
	if why == "" {
		return obstacle{}
	}
	return obstacle{"the PodDisruptionBudget " + b.Name + " " + why, e.loosen(b)}
}

func (e *Exam) loosen(b budget) string {
	if e.lacksScale() {
		return "Give the budget a number as minAvailable, below the number of pods:\n" + finding.Kubectl("edit", b.Key)
	}
	remedy := "Let one pod at a time go:\n" +
		finding.Kubectl("patch", b.Key, "--type=merge", "-p", `{"spec":{"minAvailable":null,"maxUnavailable":1}}`)
	if b.stuck > 0 && !b.LetsUnreadyGo {
		return steps(remedy, letUnreadyGo(b))
	}
	return remedy
}

func letUnreadyGo(b budget) string {
	return "Let pods go that are not ready:\n" + finding.Patch(b.Key, "spec.unhealthyPodEvictionPolicy", "AlwaysAllow")
}

func scaled(value *intstr.IntOrString, total int) int {
	number, _ := intstr.GetScaledValueFromIntOrPercent(value, total, true)
	return number
}

// shortBudget finds a budget that pods which stay unready have used up. By default it then protects those pods too.
func (e *Exam) shortBudget(pod *snapshot.Pod) obstacle {
	budgets := e.budgets[pod]
	if len(budgets) != 1 || pod.Phase != corev1.PodRunning {
		return obstacle{}
	}
	b := budgets[0]
	healthy, desired := b.covers-b.stuck, 0
	switch {
	case b.Allowed > 0 || b.stuck == 0 || b.Expected == 0 && !pod.Crashing(e.Snapshot.Now()):
		return obstacle{}
	case b.MaxUnavailable != nil:
		desired = b.covers - scaled(b.MaxUnavailable, b.covers)
	case b.MinAvailable != nil:
		desired = scaled(b.MinAvailable, b.covers)
	}
	// An unready pod may go for free while the budget is just met.
	if healthy > max(desired, 0) || e.stuck(pod) && (b.LetsUnreadyGo || healthy == desired && desired > 0) {
		return obstacle{}
	}
	return obstacle{
		fmt.Sprintf("the PodDisruptionBudget %s has %d of its %d pods ready, so it lets none go, not even one that is not ready",
			b.Name, healthy, b.covers),
		letUnreadyGo(b),
	}
}
