package plan

import (
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

// Conclude plans what follows from the proofs. settled says that the cluster holds the goal, so that they speak of it.
// proven is the rendering of the last proven target, or nil.
func Conclude(w *observe.World, health prove.Health, settled bool, proven *desired.Set) Plan {
	p := start(w)
	p.followGateProofs(health, settled)
	if settled && health.Sound() {
		target := *w.Goal.Target
		p.next.Proven, p.next.Applied.AlreadyFailing = &target, nil
	} else if fault := Condemned(w, health, proven); settled && fault != nil {
		p.next.Rejected = &record.Rejection{Target: *w.Goal.Target, Cause: fault.Finding}
		p.next.Accepted = w.Record.Proven.Spec
	}
	p.save("")
	p.withdraw()
	if !w.Record.GateOpen {
		p.grant()
	}
	if settled && health.Sound() && w.TakeOver != nil {
		p.finishTakeOver()
	}
	return p.plan()
}

func (p *planner) followGateProofs(health prove.Health, settled bool) {
	passed := len(p.Goal.Set.Gated) > 0
	for _, gated := range p.Goal.Set.Gated {
		proof := desired.WaitsFor(gated)
		passed = passed && health.Passed(proof)
		for _, fault := range health.Faults {
			// A gate that was never open is not held while the pods are still starting.
			if fault.Proof == proof && fault.Lasting && !fault.Unsure && p.next.Held == nil && (p.next.GateOpen || !fault.Echo) {
				p.next.GateOpen, p.next.Held = false, &fault.Finding
			}
		}
	}
	// While another install runs, the answer may be its webhook's, and ours must not act beside it.
	if passed && (settled || p.Goal.Frozen) {
		p.next.GateOpen, p.next.Held = true, nil
	}
}

// Condemned returns the fault for which a change must be rolled back, if there is one.
func Condemned(w *observe.World, health prove.Health, proven *desired.Set) *prove.Fault {
	if proven == nil || w.Proven() || w.Record.Applied == nil || w.Kubernetes.Mixed || w.Kubernetes.Settling() {
		return nil
	}
	for _, fault := range health.Faults {
		switch {
		case !fault.Final, fault.Unsure, fault.Component == "":
		case slices.Contains(w.Record.Applied.AlreadyFailing, fault.Component):
		case !desired.Touches(proven, w.Goal.Set, fault.Component):
		// Nodes that drain make any pod wait, whatever its settings.
		case fault.Code == addon.Unschedulable && !desired.Moves(proven, w.Goal.Set, fault.Component):
		default:
			return &fault
		}
	}
	return nil
}
