// Package rightsize turns VPA's recommendations into advice on requests. Its only input is doctor's snapshot.
//
// Package export writes a report as CSV, Markdown or HTML, and package patch writes its advice into manifests.
package rightsize

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Scope selects workloads. The zero value selects all.
type Scope struct {
	// Namespace is empty for all.
	Namespace string
	// Selector is matched against a workload's own labels. It may be nil.
	Selector labels.Selector
}

// Has reports whether the scope selects a workload.
func (s Scope) Has(namespace string, workloadLabels map[string]string) bool {
	return (s.Namespace == "" || s.Namespace == namespace) && (s.Selector == nil || s.Selector.Matches(labels.Set(workloadLabels)))
}

// Lacks says why a kind could not be read in the scope. It is empty if it could, though reading it elsewhere may have failed.
func (s Scope) Lacks(in *snapshot.Snapshot, kind snapshot.Kind) string {
	if in.Knows(kind, cmp.Or(s.Namespace, in.Namespace)) {
		return ""
	}
	return in.Unread[kind]
}

// DefaultMinHistory covers each day of the week once.
const DefaultMinHistory = 7 * day

const day = 24 * time.Hour

// Options say what to advise on.
type Options struct {
	Scope
	// MinHistory is how much the recommender must have seen before a reduction is advised.
	MinHistory time.Duration
	// Prices may be nil, for a report without money.
	Prices *Prices
	// OfTemplates compares the targets with the pod templates, even where the running pods have other requests.
	OfTemplates bool
}

// Report is the advice for the workloads of one cluster.
type Report struct {
	// Workloads has OOM kills and shortages first, and then the most waste.
	Workloads  []Workload  `json:"workloads"`
	Namespaces []Namespace `json:"namespaces"`
	// Requested is what the workloads request now, and Total the change if all advice were taken.
	Requested Sum `json:"requested"`
	Total     Sum `json:"total"`
	// FreedPerMonth is the worth of Total at the user's prices. It is below zero if the requests grow.
	FreedPerMonth *float64  `json:"requestsFreedPerMonth,omitempty"`
	Taken         time.Time `json:"taken"`
	// Findings are doctor's errors and warnings on the VPAs, and on what they depend on.
	Findings []addon.Finding `json:"findings"`
	// Unread says which of the report's inputs could not be read.
	Unread []string `json:"unread,omitempty"`
}

// Namespace sums up the workloads of one namespace.
type Namespace struct {
	Name          string   `json:"name"`
	Workloads     int      `json:"workloads"`
	Requested     Sum      `json:"requested"`
	Total         Sum      `json:"total"`
	FreedPerMonth *float64 `json:"requestsFreedPerMonth,omitempty"`
}

// Workload is the advice for the pods of one top-level owner.
type Workload struct {
	Object addon.ObjectRef  `json:"object"`
	Source *doctor.Workload `json:"-"`
	// Replicas counts the pods that reserve capacity: for a Job or a CronJob, those that run now.
	Replicas int `json:"replicas"`
	// VPA and Mode are empty for a workload that has no VPA.
	VPA         string      `json:"vpa"`
	Mode        string      `json:"mode"`
	HistoryDays float64     `json:"historyDays"`
	Confidence  Confidence  `json:"confidence"`
	Verdict     Verdict     `json:"verdict"`
	Containers  []Container `json:"containers"`
	// Release is the Helm release that made the workload.
	Release       string   `json:"release,omitempty"`
	Requested     Sum      `json:"requested"`
	Total         Sum      `json:"total"`
	FreedPerMonth *float64 `json:"requestsFreedPerMonth,omitempty"`
}

// Confidence grades the history behind a recommendation.
type Confidence string

// The grades: under a day, under a week, and a week or more.
const (
	Low    Confidence = "low"
	Medium Confidence = "medium"
	High   Confidence = "high"
)

// Verdict is the gravest thing that is true of a workload.
type Verdict string

// The verdicts.
const (
	// OOMKilled means that a container has lately run out of memory.
	OOMKilled Verdict = "OOMKilled"
	// Short means that a request should rise.
	Short Verdict = "Short"
	// Oversized means that a request should fall.
	Oversized Verdict = "Oversized"
	// AtFloor means that the only advice is a rise to the recommender's floor, which shows no shortage.
	AtFloor Verdict = "AtFloor"
	// Held means that a request is off its target, and the advice is withheld.
	Held Verdict = "Withheld"
	// Fits means that every request with a target is close to it.
	Fits Verdict = "Fits"
	// Unmeasured means that its VPA has no recommendation.
	Unmeasured Verdict = "NoRecommendation"
	// Unobserved means that it has no VPA.
	Unobserved Verdict = "NoVPA"
)

// Verdicts lists them in the order of a report.
var Verdicts = []Verdict{OOMKilled, Short, Oversized, AtFloor, Held, Fits, Unmeasured, Unobserved}

// Container is the advice for one container. Each resource is either in Advice or in Withheld.
type Container struct {
	Name string `json:"name"`
	// Init is set for a container that ends before the others start. A sidecar is none.
	Init bool `json:"init,omitempty"`
	// Requests and Limits are those of most running pods, or else of the template.
	Requests Amounts `json:"requests"`
	Limits   Amounts `json:"limits,omitempty"`
	// Template has the template's requests, if the running pods have others.
	Template Amounts               `json:"template,omitempty"`
	Target   Amounts               `json:"target"`
	Advice   Amounts               `json:"advice"`
	Withheld map[Resource]Withheld `json:"withheld"`
	Notes    []Note                `json:"notes,omitempty"`
	// Barred says why VPA must not control a resource, whatever its target is.
	Barred map[Resource]string `json:"-"`
}

// Withheld says why a resource has no advice. In JSON it is its message.
type Withheld struct {
	Reason  Reason
	Message string
}

// MarshalText gives the message.
func (w Withheld) MarshalText() ([]byte, error) { return []byte(w.Message), nil }

// Reason is a cause for giving no advice.
type Reason string

// The reasons.
const (
	// CloseEnough is a request within 10% of its target.
	CloseEnough Reason = "CloseEnough"
	// NoTarget is a resource for which nothing is recommended.
	NoTarget Reason = "NoTarget"
	// ShortHistory is a reduction that rests on less than Options.MinHistory.
	ShortHistory Reason = "ShortHistory"
	// Autoscaled is a resource on whose utilisation an HPA or a ScaledObject scales, or may scale.
	Autoscaled Reason = "Autoscaled"
	// PodLevel is a resource that the pod requests as a whole.
	PodLevel Reason = "PodLevel"
	// RecentOOM is a reduction of memory for a container that has run out of it.
	RecentOOM Reason = "RecentOOM"
)

// Objects reports whether the reason speaks against following the target. The others only leave nothing to do.
func (r Reason) Objects() bool { return r != "" && r != CloseEnough && r != NoTarget }

// Note is something to know before a number is used.
type Note struct {
	Resource Resource `json:"resource"`
	Code     NoteCode `json:"code"`
	Message  string   `json:"message"`
}

// NoteCode names a kind of note.
type NoteCode string

// The kinds of note.
const (
	// Killed is an OOM kill.
	Killed NoteCode = "OOMKilled"
	// Floor is a target that is only the recommender's minimum.
	Floor NoteCode = "Floor"
	// Capped is a target that a policy has moved.
	Capped NoteCode = "Capped"
	// AboveLimit is advice that exceeds the container's limit.
	AboveLimit NoteCode = "AboveLimit"
	// LosesGuarantee is advice that takes the pod out of the QoS class Guaranteed.
	LosesGuarantee NoteCode = "LosesGuaranteedQoS"
)
