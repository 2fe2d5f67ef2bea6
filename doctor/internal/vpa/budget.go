package vpa

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// budget is a PodDisruptionBudget with the number of pods that it covers, which is zero if that is unknown.
type budget struct {
	*snapshot.Budget
	covers int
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
		for _, pod := range pods {
			c.budgets[pod] = append(c.budgets[pod], budget{b, covers})
		}
	}
}

// settledCount is the number of pods once those that are being replaced are back, or zero if that is unknown.
func (c *Checker) settledCount(pods []*snapshot.Pod) (count int) {
	asked := map[snapshot.Key]bool{}
	for _, pod := range pods {
		if owner.IsTemplate(pod) {
			key := pod.Owner.Key(pod.Namespace)
			replicas, known := replicasOf(c.Snapshot.Workloads[key], len(c.hpas[key]) > 0)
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

// blockingBudget finds a budget that refuses a pod's eviction even while all pods are healthy.
func (e *Exam) blockingBudget(pod *snapshot.Pod) (budget, string) {
	budgets := e.budgets[pod]
	if len(budgets) == 0 {
		return budget{}, ""
	}
	b := budgets[0]
	if len(budgets) > 1 {
		return b,
			fmt.Sprintf("both %s and %s cover %s, and the API server accepts only one PodDisruptionBudget", b.Name, budgets[1].Name, owner.Name(pod))
	}
	// Without a count, only what blocks at any size shows.
	const many = 1000
	scaled := func(value *intstr.IntOrString, total int) int {
		number, _ := intstr.GetScaledValueFromIntOrPercent(value, total, true)
		return number
	}
	total, name := cmp.Or(b.covers, many), "the PodDisruptionBudget "+b.Name
	switch {
	case b.Allowed > 0:
	case b.MaxUnavailable != nil && scaled(b.MaxUnavailable, total) == 0:
		return b, name + " has maxUnavailable " + b.MaxUnavailable.String()
	case b.MinAvailable != nil && scaled(b.MinAvailable, total) >= total:
		return b, fmt.Sprintf("%s has minAvailable %s, which leaves no pod to spare", name, b.MinAvailable)
	case e.lacksScale() && (b.MaxUnavailable != nil || b.MinAvailable != nil && b.MinAvailable.Type == intstr.String):
		return b, fmt.Sprintf("%s needs a replica count, which a %s does not have", name, e.target.Kind)
	}
	return b, ""
}
