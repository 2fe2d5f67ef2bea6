package vpa

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// The values of an eviction requirement.
const (
	targetHigher = "TargetHigherThanRequests"
	targetLower  = "TargetLowerThanRequests"
)

// need says whether the updater wants to resize a pod.
type need struct {
	due bool
	why string
	// from is when a pod that is only too young becomes due.
	from time.Time
}

func (e *Exam) numberFlag(name string, otherwise float64) float64 {
	if number, err := strconv.ParseFloat(e.flag(snapshot.Updater, name), 64); err == nil {
		return number
	}
	return otherwise
}

func (e *Exam) durationFlag(name string, otherwise time.Duration) time.Duration {
	if duration, err := time.ParseDuration(e.flag(snapshot.Updater, name)); err == nil {
		return duration
	}
	return otherwise
}

// thresholds are the change and the age at which the updater resizes a pod that is within the bounds.
func (e *Exam) thresholds() (change float64, lifetime time.Duration) {
	return e.numberFlag("pod-update-threshold", 0.1), e.durationFlag("in-recommendation-bounds-eviction-lifetime-threshold", 12*time.Hour)
}

func (e *Exam) need(pod *snapshot.Pod) need {
	outside, change := e.distance(asRunning(pod))
	threshold, lifetime := e.thresholds()
	killed, oldEnough := slices.ContainsFunc(pod.Exits, e.quickOOM(pod)), pod.Started.Add(lifetime)
	switch {
	case killed && change == 0:
		return need{why: "a container ran out of memory, but the requests are at the target"}
	case outside:
		return need{due: true, why: "a request is outside the recommended bounds"}
	case killed:
		return need{due: true, why: "a container ran out of memory soon after its start"}
	case change < threshold || pod.Started.IsZero():
		return need{why: "the requests are within the bounds, and near the target"}
	case e.Snapshot.Now().Before(oldEnough):
		return need{why: "the requests are within the bounds, and the pod is not yet " + brief(lifetime) + " old", from: oldEnough}
	}
	return need{due: true, why: fmt.Sprintf("the requests are %.0f%% off the target", change*100)}
}

// brief writes 12h for 12h0m0s.
func brief(d time.Duration) string {
	return strings.Replace(strings.Replace(d.String(), "m0s", "m", 1), "h0m", "h", 1)
}

// asRunning is a pod with the sizes in its status, which are those that the updater reads.
func asRunning(pod *snapshot.Pod) *snapshot.Pod {
	running := *pod
	running.Spec.Containers = slices.Clone(pod.Spec.Containers)
	for i, c := range pod.Spec.Containers {
		if c.Actual != nil {
			running.Spec.Containers[i].Requests, running.Spec.Containers[i].Limits = c.Actual.Requests, c.Actual.Limits
		}
	}
	return &running
}

// quickOOM returns a test of whether a container ran out of memory soon after its start. From VPA 1.7, that must also be recent.
func (e *Exam) quickOOM(pod *snapshot.Pod) func(snapshot.Exit) bool {
	return func(exit snapshot.Exit) bool {
		window := e.durationFlag("evict-after-oom-threshold", 10*time.Minute)
		if seconds := e.vpa.OOMSeconds; seconds != nil && !e.gateClosed(snapshot.Updater, "PerVPAConfig") {
			window = time.Duration(*seconds) * time.Second
		}
		managed := slices.ContainsFunc(pod.Spec.Containers, func(c snapshot.Container) bool { return c.Name == exit.Container && e.manages(c) })
		recent := e.Snapshot.Now().Sub(exit.Finished) < window || e.before(snapshot.Updater, "1.7")
		return exit.OutOfMemory() && managed && exit.Finished.Sub(exit.Started) < window && recent
	}
}

// distance measures a pod as the updater does: the relative changes of the pod's CPU and memory are added up.
func (e *Exam) distance(pod *snapshot.Pod) (outside bool, change float64) {
	for _, name := range resources {
		var requested, recommended int64
		counts := false
		for _, c := range pod.Spec.Containers {
			target, found := e.advised(pod, c, name, targetOf)
			if !found {
				continue
			}
			request, set := e.Defaulted(pod, c).Requests.Get(name)
			requested, recommended, counts = requested+request, recommended+target, true
			lower, _ := e.advised(pod, c, name, lowerOf)
			upper, hasUpper := e.advised(pod, c, name, upperOf)
			outside = outside || !set || request < lower || hasUpper && request > upper
		}
		if counts {
			// The updater takes no request for the smallest one, so even a target of zero is far off.
			requested = max(requested, 1)
			change += math.Abs(float64(recommended-requested)) / float64(requested)
		}
	}
	return outside, change
}

// meetsRequirements reports whether any one container meets every eviction requirement.
func (e *Exam) meetsRequirements(pod *snapshot.Pod) bool {
	pod = asRunning(pod)
	return slices.ContainsFunc(pod.Spec.Containers, func(c snapshot.Container) bool {
		if _, recommended := e.withStandIn(pod, c); !recommended {
			return false
		}
		return e.lacksRequest(pod, c) || !slices.ContainsFunc(e.vpa.EvictionRequirements, func(r snapshot.EvictionRequirement) bool {
			return !slices.ContainsFunc(r.Resources, func(name corev1.ResourceName) bool {
				target, _ := e.advised(pod, c, name, targetOf)
				request := e.present(pod, c, name).request
				return r.Change == targetHigher && target > request || r.Change == targetLower && target < request
			})
		})
	})
}

// lacksRequest reports whether a container requests no CPU or no memory. The updater lets it pass every eviction requirement.
func (e *Exam) lacksRequest(pod *snapshot.Pod, c snapshot.Container) bool {
	requests := e.Defaulted(pod, c).Requests
	return requests.CPU == nil || requests.Memory == nil
}
