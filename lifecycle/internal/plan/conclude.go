package plan

import (
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

const (
	// probationTime is how long a proven change is still taken back if its pods keep crashing.
	probationTime = 5 * time.Minute
	// maxProbations lets the record hold all of its values within one object's 1 MiB.
	maxProbations = 2
	firstRetry    = 30 * time.Second
	longestRetry  = time.Hour
)

// Evidence is what the proofs showed.
type Evidence struct {
	prove.Health
	Sightings []record.Sighting
	// Settled says that the cluster holds the goal, so that the proofs speak of it.
	Settled bool
	// Fallbacks are the renders of the record's fallbacks. They are needed only once a fault is final.
	Fallbacks []Fallback
}

// Fallback is an earlier target with its render.
type Fallback struct {
	Target record.Target
	Set    *desired.Set
}

// Conclude plans what follows from the proofs: the gate, the proven mark, a rollback.
func Conclude(w *observe.World, e Evidence) Plan {
	p := start(w)
	opens := p.followGateProofs(e)
	p.next.Faults = e.Sightings
	proven := e.Settled && e.Sound()
	if proven {
		p.markProven()
	} else if fault, fallback := Blame(w, e); fault != nil {
		p.reject(fault.Finding, fallback)
	}
	p.save("")
	p.withdraw()
	if opens {
		p.grant()
	}
	if proven && w.TakeOver != nil {
		p.finishTakeOver()
	}
	return p.plan()
}

// followGateProofs reports whether the proofs open the gate.
func (p *planner) followGateProofs(e Evidence) bool {
	passed := len(p.Goal.Set.Gated) > 0
	for _, gated := range p.Goal.Set.Gated {
		proof := desired.WaitsFor(gated)
		passed = passed && e.Passed(proof)
		for _, fault := range e.Faults {
			// A gate that was never open is not held while the pods are still starting.
			holds := fault.Proof == proof && fault.Age > prove.New && fault.Conclusive() && (p.next.GateOpen || fault.Kind == prove.Diagnosed)
			if holds && p.next.Held == nil {
				p.next.GateOpen, p.next.Held = false, &fault.Finding
			}
		}
	}
	// While another install runs, the answer may be its webhook's, and ours must not act beside it.
	if !passed || !e.Settled && !p.Goal.Frozen {
		return false
	}
	p.next.GateOpen, p.next.Held = !p.next.EvictionsPaused(), nil
	return p.next.GateOpen
}

func (p *planner) markProven() {
	target := *p.Goal.Target
	if before := p.Record.Proven; before != nil && !before.Same(&target) {
		running := slices.DeleteFunc(p.next.Probation, func(other record.Probation) bool { return !p.Now.Before(other.Until) })
		running = append(running, record.Probation{Before: *before, Until: p.Now.UTC().Add(probationTime)})
		p.next.Probation = running[max(0, len(running)-maxProbations):]
	}
	p.next.Proven, p.next.Applied.AlreadyFailing = &target, nil
}

// reject makes the next pass go back. A change that the user did not ask for is tried again, later each time.
func (p *planner) reject(cause addon.Finding, fallback record.Target) {
	rejection := record.Rejection{Target: *p.Goal.Target, Cause: cause}
	if i := slices.IndexFunc(p.next.Probation, func(other record.Probation) bool { return other.Before.Same(&fallback) }); i >= 0 {
		p.next.Probation = p.next.Probation[:i]
	}
	p.next.Proven, p.next.Accepted = &fallback, fallback.Spec
	if len(intent.Changed(fallback.Spec, rejection.Spec)) > 0 {
		p.next.Rejected = &rejection
		return
	}
	tries := 0
	if earlier := p.Record.Postponed; earlier != nil && earlier.Same(&rejection.Target) {
		tries = earlier.Tries
	}
	delay := min(firstRetry<<min(tries, 10), longestRetry)
	p.next.Postponed = &record.Postponement{Rejection: rejection, Tries: tries + 1, RetryAt: p.Now.UTC().Add(delay).Truncate(time.Second)}
}

// Blame returns the fault for which a change must be rolled back, if there is one, and the target to go back to.
func Blame(w *observe.World, e Evidence) (*prove.Fault, record.Target) {
	if !e.Settled || w.Kubernetes.Mixed || w.Kubernetes.Settling() {
		return nil, record.Target{}
	}
	for _, fallback := range e.Fallbacks {
		onProbation := !fallback.Target.Same(w.Record.Proven)
		for _, fault := range e.Faults {
			switch {
			case fault.Age < prove.Final, !fault.Conclusive(), fault.Component == "":
			case onProbation && fault.Code != addon.CrashLoop:
			case slices.Contains(w.Record.Applied.AlreadyFailing, fault.Component):
			case !desired.Touches(fallback.Set, w.Goal.Set, fault.Component):
			// Nodes that drain make any pod wait, whatever its settings.
			case fault.Code == addon.Unschedulable && !desired.Moves(fallback.Set, w.Goal.Set, fault.Component):
			default:
				return &fault, fallback.Target
			}
		}
	}
	return nil, record.Target{}
}
