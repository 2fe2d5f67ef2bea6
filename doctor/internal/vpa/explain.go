package vpa

import (
	"fmt"
	"slices"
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
	// Note stands in for an upper bound that means nothing yet.
	Note string `json:"note,omitempty"`
	// NextRequest and NextLimit are what a new pod gets.
	NextRequest string `json:"nextRequest,omitempty"`
	NextLimit   string `json:"nextLimit,omitempty"`
}

// unbounded is the ratio of the upper bound to the target after a quarter of an hour. The ratio is 1 + 1/days of history.
const unbounded = 100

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
			if e.controls(c, name) {
				rows = append(rows, e.row(c, name))
			}
		}
	}
	return rows
}

func (e *Exam) row(c snapshot.Container, name corev1.ResourceName) Request {
	show := func(value int64) string {
		if value == 0 {
			return ""
		}
		return snapshot.Format(name, value)
	}
	r, recommended := e.recommendation(c)
	target, upper := amount(r.Target, name), amount(r.Upper, name)
	row := Request{
		Container: c.Name, Resource: string(name), Request: e.requested(c.Name, name),
		Target: show(target), Lower: show(amount(r.Lower, name)), Upper: show(upper),
	}
	if upper/unbounded > target {
		row.Upper, row.Note = "", "too little history"
	}
	if recommended && e.vpa.Applies() {
		next := e.admitted(e.pods[0], c, name)
		row.NextRequest, row.NextLimit = show(next.request), show(next.limit)
	}
	return row
}

func (e *Exam) requested(container string, name corev1.ResourceName) string {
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
	return e.forecast(e.Fates())
}

func (e *Exam) forecast(fates []Fate) string {
	byAction := map[Action][]Fate{}
	var soonest time.Time
	for _, fate := range fates {
		byAction[fate.Action] = append(byAction[fate.Action], fate)
		if from := e.need(fate.Pod).from; !from.IsZero() && (soonest.IsZero() || from.Before(soonest)) {
			soonest = from
		}
	}
	var sentences []string
	for _, action := range []Action{InPlace, Evict} {
		if due := byAction[action]; len(due) > 0 {
			sentences = append(sentences, fmt.Sprintf("The updater will %s %d of %s, starting within a minute and as budgets allow: %s.",
				map[Action]string{InPlace: "resize in place", Evict: "evict"}[action], len(due), phrase.Count(len(fates), "pod"), due[0].Why))
		}
	}
	threshold, lifetime := e.thresholds()
	switch {
	case len(sentences) > 0:
		return strings.Join(sentences, " ")
	case len(byAction[Blocked]) > 0:
		return "The updater waits: " + byAction[Blocked][0].Why + "."
	case !soonest.IsZero():
		return fmt.Sprintf("The requests are within the bounds, so the updater waits until a pod is %s old. The first is due at %s.",
			brief(lifetime), soonest.Format(time.RFC3339))
	}
	return fmt.Sprintf("The updater has nothing to do. "+
		"It acts when a request leaves the bounds, or is %.0f%% off the target in a pod that is %s old.", threshold*100, brief(lifetime))
}
