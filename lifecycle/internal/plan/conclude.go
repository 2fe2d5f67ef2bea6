package plan

import (
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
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
	Timers []record.FaultTimer
	// Fallbacks are the renders of the record's fallbacks. They are needed only once a fault is final.
	Fallbacks []Fallback
}

// Fallback is an earlier target with its render.
type Fallback struct {
	Target record.Target
	Set    *desire.Set
}

// Conclude plans what follows from the proofs of what is installed: the gate, the proven mark, a rollback.
func Conclude(state State, want *desire.Desired, seen *observe.Observed, e Evidence) Plan {
	// The proofs are about the desired state only once it is installed.
	settled := (state == Proving || state == Steady) && want.Mode == desire.Managed
	installed := *want
	installed.Target, installed.Set = seen.Record.Installed(), want.Installed
	p := start(&installed, seen)
	opens := p.followGateProofs(e, settled)
	p.next.Faults = e.Timers
	proven := settled && e.Sound()
	switch broken := slices.IndexFunc(e.Faults, prove.Fault.Broken); {
	case proven:
		p.markProven()
	case p.undoable() && broken >= 0:
		p.failTakeOver(e.Faults[broken].Finding)
		p.out.GoesBack = true
	case settled && !seen.Kubernetes.Mixed && !seen.Kubernetes.Settling():
		p.rejectIfCause(e)
	}
	p.save("")
	p.withdraw()
	if opens {
		p.grant()
	}
	if proven && seen.TakeOver != nil {
		p.next.TakeOver = nil // That ends the consent, and with it the way back.
		p.save("")
	}
	return p.plan()
}

// followGateProofs reports whether the proofs open the gate.
func (p *planner) followGateProofs(e Evidence, settled bool) bool {
	passed := len(p.want.Set.Gated) > 0
	for _, gated := range p.want.Set.Gated {
		proof := desire.WaitsFor(gated)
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
	// A pause does not look for that install again, and so cannot end its hold.
	besideAnother := p.next.Held != nil && p.next.Held.Code == addon.DuplicateInstall
	if !passed || !settled && (p.want.Mode == desire.Managed || besideAnother) {
		return false
	}
	p.next.GateOpen, p.next.Held = !p.next.EvictionsPaused(), nil
	return p.next.GateOpen
}

func (p *planner) markProven() {
	target := *p.want.Target
	if before := p.Record.Proven; before != nil && !before.Same(&target) {
		running := slices.DeleteFunc(p.next.Probation, func(other record.Probation) bool { return !p.Now.Before(other.Until) })
		running = append(running, record.Probation{Before: *before, Until: p.Now.UTC().Add(probationTime)})
		p.next.Probation = running[max(0, len(running)-maxProbations):]
	}
	if postponed := p.next.Postponed; postponed != nil && postponed.SameChange(&target) {
		p.next.Postponed = nil
	}
	p.next.Adopted = slices.DeleteFunc(p.next.Adopted, func(uid types.UID) bool {
		return !slices.ContainsFunc(p.next.Objects, func(id kube.ID) bool {
			live := p.Live[id.ObjectRef]
			return live != nil && live.GetUID() == uid && kube.Is(live, kube.Secret)
		})
	})
	p.next.Proven, p.next.Applied.AlreadyFailing = &target, nil
}

// reject makes the next pass go back. A change that the user did not ask for is tried again, later each time.
func (p *planner) reject(cause addon.Finding, fallback record.Target) {
	rejection := p.rejection(cause)
	if i := slices.IndexFunc(p.next.Probation, func(other record.Probation) bool { return other.Before.Same(&fallback) }); i >= 0 {
		p.next.Probation = p.next.Probation[:i]
	}
	p.next.Proven, p.next.Accepted = &fallback, fallback.Spec
	if len(record.Changed(fallback.Spec, rejection.Spec)) > 0 || fallback.Basis != rejection.Basis {
		p.next.Rejected = rejection
		return
	}
	rejection.Tries = 1
	if earlier := p.Record.Postponed; earlier != nil && earlier.SameChange(&rejection.Target) {
		rejection.Tries += earlier.Tries
	}
	rejection.RetryAt, p.next.Postponed = p.retryAfter(rejection.Tries), rejection
}

// rejection is the failure of the desired state, with the time of another try if the Addon asks for one.
func (p *planner) rejection(cause addon.Finding) *record.Rejection {
	rejection := &record.Rejection{Target: *p.want.Target, Cause: p.want.Secrets().Finding(cause), Tries: p.next.Applied.Failures + 1}
	if rejection.Spec.MayRetry(rejection.Tries) {
		rejection.RetryAt = p.retryAfter(rejection.Tries)
	}
	return rejection
}

func (p *planner) retryAfter(tries int) time.Time {
	return p.Now.UTC().Add(min(firstRetry<<min(tries-1, 10), longestRetry)).Truncate(time.Second)
}

// rejectIfCause rejects the change if it may have caused a fault that is past waiting. It goes back as little as it can.
func (p *planner) rejectIfCause(e Evidence) {
	for _, fallback := range e.Fallbacks {
		if p.Record.Barrier.Bars(fallback.Target.Version, fallback.Target.Frozen.Chart) {
			return
		}
		onProbation := !fallback.Target.Same(p.Record.Proven)
		for _, fault := range e.Faults {
			switch {
			case !fault.Broken(), !fault.Conclusive():
			case onProbation && fault.Code != addon.CrashLoop:
			case slices.Contains(p.Record.Applied.AlreadyFailing, fault.Component):
			case !desire.Touches(fallback.Set, p.want.Set, fault.Component):
			// Nodes that drain make any pod wait, whatever its settings.
			case fault.Code == addon.Unschedulable && !desire.Moves(fallback.Set, p.want.Set, fault.Component):
			default:
				p.reject(fault.Finding, fallback.Target)
				p.out.GoesBack = true
				return
			}
		}
	}
}

// Proof is the step in which a pass waits for the add-on to work.
func Proof(def *addon.Definition) report.Step {
	return report.Step{Addon: def.Name, Action: report.Prove, Object: desire.AddonRef(def), Reason: "wait until it works"}
}

// Predict plans what follows a plan if every proof passes, for a dry run.
func Predict(want *desire.Desired, seen *observe.Observed, first Plan) Plan {
	if want.Set == nil || want.Mode != desire.Managed || len(first.Blockers) > 0 || first.Waiting != "" || first.Record.Applied == nil {
		return Plan{}
	}
	installed, after := *want, seen.WithRecord(record.Stored{Record: first.Record})
	installed.Installed, after.Live = want.Set, maps.Clone(seen.Live)
	for _, step := range first.Steps {
		if _, deletes := step.Op.(Delete); deletes {
			delete(after.Live, step.Object)
		}
	}
	var health prove.Health
	for _, proof := range want.Def.Proofs {
		health.Proofs = append(health.Proofs, report.Proof{Name: proof.Name, Verdict: addon.Passed})
	}
	return Conclude(Proving, &installed, after, Evidence{Health: health})
}
