package vpa

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// size is a request and a limit of one resource. Zero is not set.
type size struct{ request, limit int64 }

func (s size) plus(other size) size { return size{s.request + other.request, s.limit + other.limit} }

func (e *Exam) recommendation(container string) snapshot.Recommendation {
	if i := slices.IndexFunc(e.vpa.Recommendations, func(r snapshot.Recommendation) bool { return r.Container == container }); i >= 0 {
		return e.vpa.Recommendations[i]
	}
	return snapshot.Recommendation{}
}

// present is the size that a container has now.
func (e *Exam) present(pod *snapshot.Pod, c snapshot.Container, name corev1.ResourceName) size {
	c = e.Defaulted(pod, c)
	return size{amount(c.Requests, name), amount(c.Limits, name)}
}

// resized is the size that the admission controller gives a container. Without a recommendation, only the policy's bounds move it.
func (e *Exam) resized(pod *snapshot.Pod, c snapshot.Container, name corev1.ResourceName) size {
	now := e.present(pod, c, name)
	if !e.controls(c, name) {
		return now
	}
	wanted, recommended := e.recommendation(c.Name).Target.Get(name)
	if !recommended {
		wanted = now.request
	}
	request := e.capped(c.Name, name, now, wanted)
	if e.policy(c.Name).Values == "RequestsOnly" || now.limit == 0 {
		return size{request, now.limit}
	}
	return size{request, proportion(request, now.limit, now.request)}
}

// capped bounds an amount as VPA does: by the LimitRanges first, then by the policy, which therefore can break them.
func (e *Exam) capped(container string, name corev1.ResourceName, now size, wanted int64) int64 {
	for _, limitRange := range e.LimitRanges[e.vpa.Namespace] {
		for _, limit := range limitRange.Limits {
			if limit.Type != corev1.LimitTypeContainer {
				continue
			}
			wanted = max(wanted, amount(limit.Min, name))
			if most := amount(limit.Max, name); most > 0 {
				wanted = min(wanted, proportion(most, now.request, now.limit))
			}
		}
	}
	policy := e.policy(container)
	wanted = max(wanted, amount(policy.Min, name))
	if most := amount(policy.Max, name); most > 0 {
		wanted = min(wanted, most)
	}
	if policy.Values == "RequestsOnly" && now.limit > 0 {
		wanted = min(wanted, now.limit)
	}
	return wanted
}

// proportion scales a value by a ratio, and leaves it alone if either side is not set.
func proportion(value, numerator, denominator int64) int64 {
	if numerator == 0 || denominator == 0 {
		return value
	}
	return int64(math.Floor(float64(value) * float64(numerator) / float64(denominator)))
}

type sizer func(*snapshot.Pod, snapshot.Container, corev1.ResourceName) size

// total is the size of a pod as the scheduler and quotas count it.
func total(pod *snapshot.Pod, name corev1.ResourceName, of sizer) size {
	var running, starting size
	for _, c := range pod.Spec.Containers {
		s := of(pod, c, name)
		if c.Init && !c.Sidecar {
			starting = size{max(starting.request, s.request), max(starting.limit, s.limit)}
		} else {
			running = running.plus(s)
		}
	}
	return size{max(running.request, starting.request), max(running.limit, starting.limit)}
}
