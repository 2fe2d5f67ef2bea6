package vpa

import (
	"fmt"
	"slices"
	"strconv"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/phrase"
)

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

// replicaOwner finds, in a pod's chain, the owner that decides how many such pods run.
func replicaOwner(chain owner.Chain) (scaler owner.Link, owned bool) {
	switch links := chain.Links; {
	case len(links) == 0:
		return scaler, false
	case len(links) > 1 && links[1].Key.Kind == snapshot.KindDeployment:
		// A rollout splits a Deployment's pods between two ReplicaSets for a while only.
		return links[1], true
	default:
		return links[0], true
	}
}

// podCount counts the pods of the direct owner that has the most.
type podCount struct {
	// settled is the count once the pods that are being replaced are back.
	now, settled int
	known        bool
}

func (e *Exam) replicas() podCount {
	if first := e.pods[0]; owner.IsTemplate(first) {
		count, known := replicasOf(e.Snapshot.Workloads[first.Owner.Key(first.Namespace)], len(e.podScalers()) > 0)
		return podCount{count, count, known}
	}
	count, perOwner, coming := podCount{known: true}, map[snapshot.Key]int{}, map[snapshot.Key]int{}
	for _, pod := range e.pods {
		scaler, _ := replicaOwner(e.Of(pod))
		if scaler.State == owner.Unknown && scaler.Key.Kind != snapshot.KindDeployment {
			scaler = e.target
		}
		if perOwner[scaler.Key]+coming[scaler.Key] == 0 && e.PendingReplacements(scaler) > 0 {
			count.settled = max(count.settled, scaler.Wanted())
		}
		// The updater does not see a pod without a node.
		if !pod.Unscheduled() {
			perOwner[scaler.Key]++
		} else if e.Young(&pod.Meta) {
			coming[scaler.Key]++
		}
		count.settled = max(count.settled, perOwner[scaler.Key]+coming[scaler.Key])
		count.now = max(count.now, perOwner[scaler.Key])
		if w := scaler.Workload; w != nil && !e.Snapshot.Live {
			count.now = max(count.now, int(w.ReadyPods))
		}
	}
	count.settled = max(count.settled, count.now)
	return count
}

// lacksPods reports whether the updater sees fewer pods than their owner asks for.
func (e *Exam) lacksPods() bool {
	scaler, _ := replicaOwner(e.Of(e.pods[0]))
	count := e.replicas()
	return count.known && count.now < scaler.Wanted()
}

// requiredReplicas is the number of pods below which the updater leaves an owner alone, and what sets it.
func (e *Exam) requiredReplicas() (required int, source string) {
	if e.vpa.MinReplicas != nil {
		return int(*e.vpa.MinReplicas), "by this VPA's minReplicas"
	}
	if flag, err := strconv.Atoi(e.flag(snapshot.Updater, "min-replicas")); err == nil {
		return flag, "by its --min-replicas"
	}
	return 2, "by default"
}

// skipsBudget reports whether the updater resizes in place however few pods run.
func (e *Exam) skipsBudget() bool {
	skips, _ := strconv.ParseBool(e.flag(snapshot.Updater, "in-place-skip-disruption-budget"))
	return skips && e.inPlace()
}

func (e *Exam) enoughReplicas() bool {
	if e.isBatch() {
		// Each run starts with the recommendation, and needs no eviction.
		return false
	}
	if e.skipsBudget() && (e.vpa.Mode == modeInPlace || e.firstResizeRefused().why == "") {
		return true
	}
	required, source := e.requiredReplicas()
	count := e.replicas()
	switch {
	case !count.known:
		e.Skip("a template does not say how many pods run", addon.TooFewReplicas)
	case count.now >= required || count.now == 0:
	case count.settled >= required:
		e.report(addon.TooFewReplicas, addon.Info,
			fmt.Sprintf("%s has %d of its %d pods while it replaces some, and the updater waits until it has %d.",
				e.target.Reference, count.now, count.settled, required),
			"Nothing to do, unless it stays so:\n"+finding.Kubectl("describe", e.target.Key))
	default:
		e.report(addon.TooFewReplicas, addon.Warning,
			fmt.Sprintf("%s has %s, and the updater needs %d %s. So running pods keep their requests.",
				e.target.Reference, phrase.Count(count.settled, "pod"), required, source),
			e.moreReplicas(count.settled, required))
		return false
	}
	return true
}

func (e *Exam) moreReplicas(count, required int) string {
	first := "Run more replicas, or"
	if i := slices.IndexFunc(e.pods, (*snapshot.Pod).Unscheduled); i >= 0 {
		first = "The updater does not count a pod without a node. Find out what this one waits for:\n" +
			finding.Kubectl("describe", e.pods[i].Key) + "\nOr"
	} else if scaler, _ := replicaOwner(e.Of(e.pods[0])); scaler.Wanted() >= required {
		first = fmt.Sprintf("%s should have %d. Find out why it makes no more:\n%s\nOr",
			scaler.Reference, scaler.Wanted(), finding.Kubectl("describe", scaler.Key))
	}
	patch := fmt.Sprintf(`{"spec":{"updatePolicy":{"updateMode":%s,"minReplicas":%d}}}`, finding.JSON(e.Mode()), count)
	remedy := first + " accept that a resize can take a pod down for a moment:\n" +
		finding.Kubectl("patch", e.vpa.Key, "--type=merge", "-p", patch)
	if why := e.blockingBudget(e.pods[0]).why; why != "" && !e.inPlace() {
		remedy += "\nWith so few pods, a PodDisruptionBudget blocks the eviction too: " + why + "."
	}
	return remedy
}
