// Package prove finds out whether an add-on works, and if not, why.
package prove

import (
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Fault is one reason why an add-on is not Ready.
type Fault struct {
	addon.Finding
	// Component is empty when the fault lies in something that the add-on needs.
	Component string
	// Proof names the proof that failed, if one did.
	Proof string
	// Patience is how long the fault may last before waiting is pointless.
	Patience time.Duration
	// Vague marks a rollout that is merely not done.
	Vague bool
	// Down says that the component has no available pod.
	Down bool
	// Echo marks the failed proof of a component whose pods already explain it.
	Echo bool
	// Unsure marks a proof without a verdict, which condemns nothing.
	Unsure bool

	// Lasting says that the fault is more than one lost probe, and Final that its patience is used up.
	Lasting, Final bool
}

// Health is the outcome of one examination.
type Health struct {
	Components []report.Component
	Proofs     []report.Proof
	Faults     []Fault
	// Skipped are the proofs and reads that the caller may not do.
	Skipped []addon.Finding
}

// Passed reports whether the named proof passed.
func (h Health) Passed(proof string) bool {
	return slices.Contains(h.Proofs, report.Proof{Name: proof, Verdict: addon.Passed})
}

// Sound reports whether the add-on's own components are proven, whatever the state of what it needs.
func (h Health) Sound() bool {
	return len(h.Skipped) == 0 && !slices.ContainsFunc(h.Faults, func(f Fault) bool { return f.Component != "" })
}

// Blip reports whether all that is wrong is a proof that has only just failed.
func (h Health) Blip() bool {
	return len(h.Faults) > 0 && !slices.ContainsFunc(h.Faults, func(f Fault) bool { return f.Proof == "" || f.Lasting || f.Final })
}

// Failing names the components that do not work.
func (h Health) Failing() []string {
	var components []string
	for _, fault := range h.Faults {
		if fault.Component != "" && (!fault.Vague || fault.Down) && !slices.Contains(components, fault.Component) {
			components = append(components, fault.Component)
		}
	}
	return components
}

// Explainer runs an add-on's checks over a snapshot of the cluster.
type Explainer func(context.Context, []report.Proof) addon.Report
