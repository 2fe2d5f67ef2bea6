// Package prove finds out whether an add-on works, and if not, why.
package prove

import (
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Kind says how much is known of a fault.
type Kind int

// The kinds of fault.
const (
	// Diagnosed has a cause, which a pod or a proof shows.
	Diagnosed Kind = iota
	// Consequence is the failed proof of a component whose pods already explain it.
	Consequence
	// Down is a rollout with no available pod, and no known cause.
	Down
	// Short is a rollout with too few available pods, and no known cause.
	Short
	// Surging is a rollout that replaces pods while all that are wanted are available.
	Surging
)

// Fault is one reason why an add-on is not Ready.
type Fault struct {
	addon.Finding
	Kind Kind
	// Component is empty when the fault lies in something that the add-on needs.
	Component string
	// Proof and Verdict are set for a proof that did not pass.
	Proof   string
	Verdict addon.Verdict
	// Patience is how long the fault may last before waiting is pointless.
	Patience time.Duration
	// Since is when it began, if the cluster says so.
	Since time.Time
	Age   Age
}

// Rolling reports whether all that is known is that a rollout is not done.
func (f Fault) Rolling() bool { return f.Kind == Down || f.Kind == Short || f.Kind == Surging }

// Conclusive is false for a proof without a verdict, which neither rolls back nor closes the gate.
func (f Fault) Conclusive() bool {
	return f.Verdict != addon.Inconclusive && f.Verdict != addon.NotPermitted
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

// OnlyNewFailures reports whether all that is wrong is a proof that has only just failed.
func (h Health) OnlyNewFailures() bool {
	return len(h.Faults) > 0 && !slices.ContainsFunc(h.Faults, func(f Fault) bool { return f.Proof == "" || f.Age > New })
}

// Failing names the components that do not work.
func (h Health) Failing() []string {
	var components []string
	for _, fault := range h.Faults {
		if fault.Component != "" && fault.Kind != Short && fault.Kind != Surging && !slices.Contains(components, fault.Component) {
			components = append(components, fault.Component)
		}
	}
	return components
}

// Options say how closely to examine.
type Options struct {
	// Explain runs the add-on's checks over a snapshot of the cluster. It may be nil.
	Explain func(context.Context, []report.Proof) addon.Report
	// Live holds the add-on's objects. Those that are no Deployments are judged from it.
	// An add-on that is not built in is judged from it altogether, and its objects are read if it is nil.
	Live desire.Objects
	// CRDs are those of an add-on that is not built in, rendered or live. Their conversion webhooks must be ready.
	CRDs []*kube.Object
	// ScaledByOthers reports whether repair leaves a workload's replicas alone, so that zero is no fault. It may be nil.
	ScaledByOthers func(addon.ObjectRef) bool
	// Trusted reports whether a proof has passed so recently that it need not run. It may be nil.
	Trusted func(addon.Proof) bool
	// Probation also looks for crashes in pods that are ready at the moment.
	Probation bool
}

// Broken reports whether one of the add-on's own components is past waiting for.
func (f Fault) Broken() bool { return f.Age == Final && f.Component != "" }
