package plan

import (
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/report"
)

func isGated(o *object.Object) bool { return desired.WaitsFor(o) != "" }

func (p *planner) gateIsOpen() bool { return p.next.GateOpen && !p.next.EvictionsPaused() }

// withdraw deletes what may exist only while the gate is open.
func (p *planner) withdraw() {
	reason := "the add-on stops acting first"
	switch {
	case p.next.EvictionsPaused():
		reason = "evictions are paused"
	case p.next.Held != nil:
		reason = p.next.Held.Message
	case p.Goal.Set != nil && p.TakeOver == nil && p.EndingNamespace == nil && len(p.Goal.Set.Gated) > 0:
		reason = "no proof has passed yet"
	}
	for _, id := range p.next.Objects {
		var want *object.Object
		if p.Goal.Set != nil {
			want = p.Goal.Set.Find(id.ObjectRef)
		}
		live := p.Ours(id.ObjectRef)
		if live != nil && (want == nil && isGated(live) || want != nil && isGated(want) && !p.gateIsOpen()) {
			p.deleteAs(report.Withdraw, live, reason)
		}
	}
}

// clearGate deletes what is not ours and has the name of something that waits for a proof.
func (p *planner) clearGate() {
	for _, want := range p.Goal.Set.Gated {
		if ref := object.Ref(want); p.Ours(ref) == nil {
			p.delete(p.Live[ref], "a leftover with our name, which would let the add-on act unproven")
		}
	}
}

// grant writes what waits for a proof. Only a proof that has just passed leads here: no record opens the gate.
func (p *planner) grant() {
	for _, want := range p.Goal.Set.Gated {
		ref := object.Ref(want)
		switch live := p.Live[ref]; {
		case live == nil && !p.Record.GateOpen:
			p.add(report.Grant, ref, "the "+desired.WaitsFor(want)+" is proven", "", Create{want})
		case p.Goal.Frozen:
		case live == nil || p.Ours(ref) != nil:
			p.converge(want)
		}
	}
}
