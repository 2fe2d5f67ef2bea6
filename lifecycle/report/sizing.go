package report

import (
	"slices"

	"addonctl.dev/addonctl/addon"
)

// Sizing is the outcome of rightsize observe, apply or undo, or with a dry run its plan.
type Sizing struct {
	Workloads []SizedWorkload `json:"workloads"`
	// Findings concern the whole command, such as a webhook that does not answer.
	Findings  []addon.Finding `json:"findings"`
	DryRun    bool            `json:"dryRun,omitempty"`
	Succeeded bool            `json:"succeeded"`
}

// With lists the workloads that have one of the outcomes.
func (s *Sizing) With(outcomes ...Outcome) []SizedWorkload {
	return slices.DeleteFunc(slices.Clone(s.Workloads), func(w SizedWorkload) bool { return !slices.Contains(outcomes, w.Outcome) })
}

// SizedWorkload is what became of one workload.
type SizedWorkload struct {
	Object  addon.ObjectRef `json:"object"`
	VPA     string          `json:"vpa,omitempty"`
	Outcome Outcome         `json:"outcome"`
	Reason  string          `json:"reason,omitempty"`
	Remedy  string          `json:"remedy,omitempty"`
	// Mode is the update mode that the command gives the VPA.
	Mode     string          `json:"mode,omitempty"`
	Requests []RequestChange `json:"requests,omitempty"`
	Pods     []PodChange     `json:"pods,omitempty"`
	// Patch is YAML to merge into a VPA that Git owns.
	Patch string `json:"patch,omitempty"`
}

// Outcome says what became of a workload.
type Outcome string

// The outcomes.
const (
	// Created means that it got a VPA in the mode Off.
	Created Outcome = "Created"
	// Retargeted means that our VPA now aims at its new topmost owner.
	Retargeted Outcome = "Retargeted"
	// Unchanged means that there was nothing to do.
	Unchanged Outcome = "Unchanged"
	// LeftOut means that the command cannot serve it, for the reason given.
	LeftOut Outcome = "LeftOut"
	// InGit means that Git owns its VPA, which would undo a change. Patch has that change.
	InGit Outcome = "InGit"
	// Planned means that its turn has not come.
	Planned Outcome = "Planned"
	// Applied means that its VPA acts, and that the soak showed no harm.
	Applied Outcome = "Applied"
	// SteppedBack means that it came to harm, and has its earlier mode and requests again.
	SteppedBack Outcome = "SteppedBack"
	// Restored means that undo gave it its earlier mode and requests.
	Restored Outcome = "Restored"
	// Removed means that our VPA is gone, after any change was undone.
	Removed Outcome = "Removed"
	// Failed means that the command could not finish with it. Running it again goes on from there.
	Failed Outcome = "Failed"
)

// RequestChange is one request of a container that VPA changes, or is kept from changing.
type RequestChange struct {
	Container string `json:"container"`
	Resource  string `json:"resource"`
	// From is empty for a container without the request, and To when it is left out.
	From    string `json:"from,omitempty"`
	To      string `json:"to,omitempty"`
	LeftOut string `json:"leftOut,omitempty"`
	Note    string `json:"note,omitempty"`
}

// PodChange is what happens to one running pod.
type PodChange struct {
	Name   string    `json:"name"`
	Action PodAction `json:"action"`
	Why    string    `json:"why,omitempty"`
}

// PodAction is how a pod gets other requests.
type PodAction string

// The ways.
const (
	InPlace PodAction = "InPlace"
	Evict   PodAction = "Evict"
	// Blocked means that the pod is due for a change, and something prevents it.
	Blocked PodAction = "Blocked"
	// Stay means that the pod is not due for a change.
	Stay PodAction = "Stay"
)
