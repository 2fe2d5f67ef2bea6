package judge

import (
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
)

// condition is what the proofs say.
type condition int

const (
	// unproven has not been seen to work, or has a fault that may be nothing.
	unproven condition = iota
	working
	// failing worked before, and has a fault that lasts.
	failing
	// broken has a fault that is past waiting for.
	broken
)

// healthSummary is the health of an add-on, with only the faults that are worth showing.
type healthSummary struct {
	condition condition
	findings  []addon.Finding
	waiting   string
}

func summarize(seen *observe.Observed, health *prove.Health) healthSummary {
	if health == nil {
		return healthSummary{}
	}
	workedBefore := seen.Record.Proven.Same(seen.Record.Installed())
	w := healthSummary{findings: slices.Clone(health.Skipped)}
	var faults []prove.Fault
	for _, fault := range health.Faults {
		if fault.Kind == prove.Surging && workedBefore {
			// Every pod that is wanted works, as when they are replaced for a new certificate.
			w.waiting = "the " + fault.Component + " pods are being replaced"
		} else {
			faults = append(faults, fault)
		}
	}
	lasts := func(f prove.Fault) bool { return workedBefore && f.Age > prove.New && f.Kind != prove.Short }
	switch {
	case slices.ContainsFunc(faults, func(f prove.Fault) bool { return f.Age == prove.Final }):
		w.condition = broken
		// Beside a cause that is certain, only another real one is worth showing.
		faults = slices.DeleteFunc(faults, func(f prove.Fault) bool {
			return f.Age < prove.Final && (f.Rolling() || f.Component == "" || !lasts(f))
		})
	case slices.ContainsFunc(faults, lasts):
		w.condition = failing
	case len(faults) == 0 && (len(health.Skipped) == 0 || workedBefore):
		w.condition = working
	}
	isConsequence := func(f prove.Fault) bool { return f.Kind == prove.Consequence }
	if causes := slices.DeleteFunc(slices.Clone(faults), isConsequence); len(causes) > 0 {
		faults = causes
	}
	for _, fault := range faults {
		w.findings = append(w.findings, fault.Finding)
	}
	if len(faults) > 0 {
		// A rollout comes first, since the rest may end with it.
		w.waiting = faults[max(0, slices.IndexFunc(faults, prove.Fault.Rolling))].Message
	}
	return w
}

// firstLostProbe returns a new failure of a proof that guards the gate. Passes go on until it is clear whether the gate must close.
func firstLostProbe(want *desire.Desired, seen *observe.Observed, health *prove.Health) *prove.Fault {
	if health == nil || !seen.Record.GateOpen || want.Installed == nil {
		return nil
	}
	for _, fault := range health.Faults {
		gates := slices.ContainsFunc(want.Installed.Gated, func(o *kube.Object) bool { return desire.WaitsFor(o) == fault.Proof })
		if gates && fault.Age == prove.New && fault.Conclusive() {
			return &fault
		}
	}
	return nil
}
