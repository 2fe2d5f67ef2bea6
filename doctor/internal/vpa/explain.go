package vpa

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/phrase"
)

// Request is one request of a container beside its recommendation. What is not set is empty.
type Request struct {
	Container string `json:"container"`
	Resource  string `json:"resource"`
	Request   string `json:"request,omitempty"`
	Target    string `json:"target,omitempty"`
	Lower     string `json:"lowerBound,omitempty"`
	Upper     string `json:"upperBound,omitempty"`
}

// Tree draws the owners of the pods that the VPA reaches.
func (e *Exam) Tree() string {
	if len(e.pods) == 0 {
		return ""
	}
	return e.Draw(e.Of(e.pods[0]), e.target.Key, snapshot.Key{}, "", podsRow(e.pods))
}

// Requests compares the pods' requests with the recommendation. Where pods differ, it gives the range.
func (e *Exam) Requests() []Request {
	if len(e.pods) == 0 {
		return nil
	}
	var rows []Request
	for _, c := range e.pods[0].Spec.Containers {
		for _, name := range resources {
			if !e.controls(c, name) {
				continue
			}
			show := func(amounts snapshot.Amounts) string {
				if value, set := amounts.Get(name); set {
					return snapshot.Format(name, value)
				}
				return ""
			}
			r := e.recommendation(c.Name)
			rows = append(rows, Request{c.Name, string(name), e.requestRange(c.Name, name), show(r.Target), show(r.Lower), show(r.Upper)})
		}
	}
	return rows
}

func (e *Exam) requestRange(container string, name corev1.ResourceName) string {
	var requests []int64
	for _, pod := range e.pods {
		for _, c := range pod.Spec.Containers {
			if request := e.present(pod, c, name).request; c.Name == container && request > 0 {
				requests = append(requests, request)
			}
		}
	}
	if len(requests) == 0 {
		return ""
	}
	least, most := snapshot.Format(name, slices.Min(requests)), snapshot.Format(name, slices.Max(requests))
	if least == most {
		return least
	}
	return least + " to " + most
}

// Next says when the pods of a VPA that works get the recommendation.
func (e *Exam) Next() string {
	switch {
	case !e.vpa.Applies():
		return "The mode is Off, so no pod is changed."
	case len(e.vpa.Recommendations) == 0:
		return "There is no recommendation yet. The first comes a minute or two after the pods have metrics."
	case !e.vpa.Updates():
		return "New pods get the recommendation. The mode is Initial, so running pods are left alone."
	case len(e.pods) == 0 || owner.IsTemplate(e.pods[0]):
		return "New pods get the recommendation. Without the running pods, it is not known when the updater acts."
	}
	action := "evict"
	if e.inPlace() {
		action = "resize in place"
	}
	threshold, lifetime := e.thresholds()
	due, held, reason := 0, 0, ""
	var soonest time.Time
	for _, pod := range e.pods {
		outside, change := e.distance(pod)
		oldEnough := pod.Started.Add(lifetime)
		var why string
		switch {
		case outside:
			why = "a request is outside the recommended bounds"
		case len(pod.OOMKills) > 0 && change > 0:
			why = "a container ran out of memory soon after its start"
		case change < threshold || pod.Started.IsZero():
		case e.Snapshot.Now().After(oldEnough):
			why = fmt.Sprintf("the requests are %.0f%% off the target", change*100)
		case soonest.IsZero() || oldEnough.Before(soonest):
			soonest = oldEnough
		}
		if why != "" && !e.meetsRequirements(pod) {
			held++
		} else if why != "" {
			due, reason = due+1, cmp.Or(reason, why)
		}
	}
	switch {
	case due > 0:
		return fmt.Sprintf("The updater will %s %d of %s, starting within a minute and as budgets allow: %s.",
			action, due, phrase.Count(len(e.pods), "pod"), reason)
	case held > 0:
		return "The updater waits: the change does not go in the direction that evictionRequirements ask for."
	case !soonest.IsZero():
		return fmt.Sprintf("The requests are within the bounds, so the updater waits until a pod is %s old. It will %s the first at %s.",
			brief(lifetime), action, soonest.Format(time.RFC3339))
	}
	return fmt.Sprintf("The updater has nothing to do. "+
		"It acts when a request leaves the bounds, or is %.0f%% off the target in a pod that is %s old.", threshold*100, brief(lifetime))
}

// brief writes 12h for 12h0m0s.
func brief(d time.Duration) string {
	return strings.Replace(strings.Replace(d.String(), "m0s", "m", 1), "h0m", "h", 1)
}

func (e *Exam) thresholds() (change float64, lifetime time.Duration) {
	change, lifetime = 0.1, 12*time.Hour
	for _, updater := range e.watching.Of(snapshot.Updater) {
		if flag, err := strconv.ParseFloat(updater.Flags["pod-update-threshold"], 64); err == nil {
			change = flag
		}
		if flag, err := time.ParseDuration(updater.Flags["in-recommendation-bounds-eviction-lifetime-threshold"]); err == nil {
			lifetime = flag
		}
	}
	return change, lifetime
}

// distance measures a pod as the updater does: the relative changes of the pod's CPU and memory are added up.
func (e *Exam) distance(pod *snapshot.Pod) (outside bool, change float64) {
	for _, name := range resources {
		var requested, recommended int64
		for _, c := range pod.Spec.Containers {
			r, now := e.recommendation(c.Name), e.present(pod, c, name)
			if _, found := r.Target.Get(name); !found || !e.controls(c, name) {
				continue
			}
			requested, recommended = requested+now.request, recommended+e.resized(pod, c, name).request
			lower, hasLower := r.Lower.Get(name)
			upper, hasUpper := r.Upper.Get(name)
			tooLow := hasLower && now.request < e.capped(c.Name, name, now, lower)
			tooHigh := hasUpper && now.request > e.capped(c.Name, name, now, upper)
			outside = outside || now.request == 0 || tooLow || tooHigh
		}
		change += math.Abs(float64(recommended-requested)) / math.Max(float64(requested), 1)
	}
	return outside, change
}

// meetsRequirements reports whether any one container meets every eviction requirement.
func (e *Exam) meetsRequirements(pod *snapshot.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Containers, func(c snapshot.Container) bool {
		return !slices.ContainsFunc(e.vpa.EvictionRequirements, func(r snapshot.EvictionRequirement) bool {
			return !slices.ContainsFunc(r.Resources, func(name corev1.ResourceName) bool {
				now, then := e.present(pod, c, name).request, e.resized(pod, c, name).request
				return now == 0 || r.Change == "TargetHigherThanRequests" && then > now || r.Change == "TargetLowerThanRequests" && then < now
			})
		})
	})
}
