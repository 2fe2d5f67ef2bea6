package vpa

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"addonctl.dev/addonctl/doctor/internal/check"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// budget is a PodDisruptionBudget with the number of pods that it covers, which is zero if that is unknown.
type budget struct {
	*snapshot.Budget
	covers int
}

func indexBudgets(s *check.Context) map[*snapshot.Pod][]budget {
	scaled := map[snapshot.Key]bool{}
	for _, hpa := range s.Snapshot.HPAs {
		scaled[hpa.Target.Key(hpa.Namespace)] = true
	}
	budgets := map[*snapshot.Pod][]budget{}
	for _, b := range s.Snapshot.Budgets.Sorted() {
		selector, err := metav1.LabelSelectorAsSelector(b.Selector)
		if err != nil {
			continue
		}
		pods := s.Select(b.Namespace, selector)
		// The status lags behind an eviction, and a dump may lack some pods.
		covers := max(int(b.Expected), settledCount(s, pods, scaled))
		for _, pod := range pods {
			budgets[pod] = append(budgets[pod], budget{b, covers})
		}
	}
	return budgets
}

// settledCount is the number of pods once those that are being replaced are back, or zero if that is unknown.
func settledCount(s *check.Context, pods []*snapshot.Pod, scaled map[snapshot.Key]bool) (count int) {
	asked := map[snapshot.Key]bool{}
	for _, pod := range pods {
		if owner.IsTemplate(pod) {
			key := pod.Owner.Key(pod.Namespace)
			replicas, known := replicasOf(s.Snapshot.Workloads[key], scaled[key])
			if !known {
				return 0
			}
			count += replicas
			continue
		}
		if pod.Active() {
			count++
		}
		if scaler, owned := replicaOwner(s.Of(pod)); owned && !asked[scaler.Key] {
			asked[scaler.Key] = true
			count += s.PendingReplacements(scaler)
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
