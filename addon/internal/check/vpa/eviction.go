package vpa

import (
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/check/owner"
	"addonctl.dev/addonctl/addon/internal/check/scene"
	"addonctl.dev/addonctl/addon/internal/check/verdict"
	"addonctl.dev/addonctl/addon/snapshot"
)

// budget is a PodDisruptionBudget with the number of pods that it covers, which is zero if that is unknown.
type budget struct {
	*snapshot.Budget
	covers int
}

func indexBudgets(s *scene.Scene) map[*snapshot.Pod][]budget {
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
		pods, covers, countable := s.Select(b.Namespace, selector), 0, true
		for _, pod := range pods {
			if owner.IsTemplate(pod) {
				key := pod.Owner.Key(pod.Namespace)
				count, known := replicasOf(s.Snapshot.Workloads[key], scaled[key])
				covers, countable = covers+count, countable && known
			} else if pod.Active() {
				covers++
			}
		}
		if b.Expected > 0 || !countable {
			covers = int(b.Expected)
		}
		for _, pod := range pods {
			budgets[pod] = append(budgets[pod], budget{b, covers})
		}
	}
	return budgets
}

// replicasOf says how many pods a workload has or will have.
func replicasOf(w *snapshot.Workload, autoscaled bool) (count int, known bool) {
	switch {
	case w.Pods > 0:
		return int(w.Pods), true
	case autoscaled || !owner.HasScale(w):
		return 0, false
	case w.Replicas == nil:
		return 1, true
	}
	return int(*w.Replicas), true
}

// replicas counts the pods of the direct owner that has most.
func (e *Exam) replicas() (count int, known bool) {
	if first := e.pods[0]; owner.IsTemplate(first) {
		return replicasOf(e.Snapshot.Workloads[first.Owner.Key(first.Namespace)], len(e.scalers()) > 0)
	}
	perOwner := map[snapshot.Key]int{}
	for _, pod := range e.pods {
		// A rollout splits a Deployment's pods between two ReplicaSets for a while only.
		links := e.Of(pod).Links
		group := links[0]
		if len(links) > 1 && links[1].Key.Kind == snapshot.KindDeployment {
			group = links[1]
		} else if group.State == owner.Unknown {
			group = e.target
		}
		perOwner[group.Key]++
		count = max(count, perOwner[group.Key])
		if w := group.Workload; w != nil && !e.Snapshot.Live {
			count = max(count, int(w.ReadyPods))
		}
	}
	return count, true
}

func (e *Exam) enoughReplicas() bool {
	if e.isBatch() {
		// Each run starts with the recommendation, and needs no eviction.
		return false
	}
	required, source := 2, "by default"
	if updaters := e.watching.Of(snapshot.Updater); len(updaters) > 0 {
		if flag, err := strconv.Atoi(updaters[0].Flags["min-replicas"]); err == nil {
			required, source = flag, "by its --min-replicas"
		}
		if e.inPlace() && updaters[0].Enabled("in-place-skip-disruption-budget") {
			return true
		}
	}
	if e.vpa.MinReplicas != nil {
		required, source = int(*e.vpa.MinReplicas), "by this VPA's minReplicas"
	}
	count, known := e.replicas()
	if !known {
		e.Skip("a template does not say how many pods run", addon.TooFewReplicas)
	}
	if !known || count >= required || count == 0 {
		return true
	}
	patch := fmt.Sprintf(`{"spec":{"updatePolicy":{"updateMode":%s,"minReplicas":%d}}}`, verdict.JSON(e.Mode()), count)
	remedy := "Run more replicas, or accept that a resize can take a pod down for a moment:\n" + verdict.Kubectl("patch", e.vpa.Key, "--type=merge", "-p", patch)
	if _, why := e.blockingBudget(e.pods[0]); why != "" && !e.inPlace() {
		remedy += "\nWith so few pods, a PodDisruptionBudget blocks the eviction too: " + why + "."
	}
	e.report(addon.TooFewReplicas, addon.Warning,
		fmt.Sprintf("%s has %s, and the updater needs %d %s. So running pods keep their requests.", e.target.Reference, verdict.Count(count, "pod"), required, source), remedy)
	return false
}

func (e *Exam) inPlace() bool {
	return e.vpa.Mode == modeInPlace || e.vpa.Mode == modeInPlaceOrRecreate
}

func (e *Exam) evictable() {
	for _, requirement := range e.vpa.EvictionRequirements {
		if !slices.ContainsFunc(requirement.Resources, e.controlsAny) {
			e.report(addon.EvictionBlocked, addon.Warning,
				fmt.Sprintf("An eviction requirement waits for a change of %v, which this VPA does not control. So no pod is ever evicted.", requirement.Resources),
				"Remove the requirement, or name a controlled resource in it:\n"+verdict.Kubectl("edit", e.vpa.Key))
			return
		}
	}
	if e.inPlace() || !e.Knows(snapshot.KindBudget, e.vpa.Namespace, addon.EvictionBlocked) {
		return
	}
	for _, pod := range e.pods {
		if _, why := e.blockingBudget(pod); why == "" {
			if own := e.Of(pod).Links; len(own) > 0 && own[0].Key == e.target.Key && len(e.pods) > 1 && e.massEviction(e.target) != "" {
				e.report(addon.EvictionBlocked, addon.Info, "Nothing limits evictions.", e.massEviction(e.target))
			}
			return
		}
	}
	b, why := e.blockingBudget(e.pods[0])
	remedy := "Let one pod at a time go:\n" + verdict.Kubectl("patch", b.Key, "--type=merge", "-p", `{"spec":{"minAvailable":null,"maxUnavailable":1}}`)
	if len(e.budgets[e.pods[0]]) > 1 {
		remedy = "Narrow or delete the budgets until one covers each pod."
	} else if e.lacksScale() {
		remedy = "Give the budget a number as minAvailable, below the number of pods:\n" + verdict.Kubectl("edit", b.Key)
	}
	e.report(addon.EvictionBlocked, addon.Warning, "The API server refuses every eviction, so running pods keep their requests: "+why+".", remedy)
}

func (e *Exam) controlsAny(name corev1.ResourceName) bool {
	return slices.ContainsFunc(e.pods[0].Spec.Containers, func(c snapshot.Container) bool { return e.controls(c, name) })
}

func (e *Exam) lacksScale() bool {
	return e.target.Workload != nil && !owner.HasScale(e.target.Workload)
}

// blockingBudget finds a budget that refuses a pod's eviction even while all pods are healthy.
func (e *Exam) blockingBudget(pod *snapshot.Pod) (budget, string) {
	budgets := e.budgets[pod]
	if len(budgets) == 0 {
		return budget{}, ""
	}
	b := budgets[0]
	if len(budgets) > 1 {
		return b, fmt.Sprintf("both %s and %s cover %s, and the API server accepts only one PodDisruptionBudget", b.Name, budgets[1].Name, owner.Name(pod))
	}
	// Without a count, only what blocks at any size shows.
	const many = 1000
	scaled := func(value *intstr.IntOrString, total int) int {
		number, _ := intstr.GetScaledValueFromIntOrPercent(value, total, true)
		return number
	}
	total, name := b.covers, "the PodDisruptionBudget "+b.Name
	if total == 0 {
		total = many
	}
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
