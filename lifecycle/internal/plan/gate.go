package plan

import (
	"slices"

	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/report"
)

func isGated(o *object.Object) bool { return desired.WaitsFor(o) != "" }

func (p *planner) gateIsOpen() bool { return p.next.GateOpen && !p.next.EvictionsPaused() }

// presetGate opens the gate unproven for a first --no-wait, since nobody may come back to do so.
func (p *planner) presetGate() {
	switch {
	case len(p.Goal.Set.Gated) == 0:
		p.next.GateOpen, p.next.Held = false, nil
	case p.Request.NoWait && p.next.TakeOver == nil && !slices.Contains(p.Record.Objects, object.Identify(p.Goal.Set.Gated[0])):
		p.next.GateOpen = true
	}
}

// withdraw deletes what may exist only while the gate is open.
func (p *planner) withdraw() {
	reason := "the add-on stops acting first"
	switch {
	case p.next.EvictionsPaused():
		reason = "evictions are paused"
	case p.next.Held != nil:
		reason = p.next.Held.Message
	}
	for _, id := range p.Record.Objects {
		var want *object.Object
		if p.Goal.Set != nil {
			want = p.Goal.Set.Find(id.ObjectRef)
		}
		live := p.Ours(id.ObjectRef)
		if live != nil && (want == nil && isGated(live) || want != nil && isGated(want) && !p.gateIsOpen()) {
			p.add(report.Withdraw, id.ObjectRef, reason, "", Delete{live})
		}
	}
}

// grant writes what waits for the gate.
func (p *planner) grant() {
	if p.Goal.Set == nil {
		return
	}
	for _, want := range p.Goal.Set.Gated {
		ref := object.Ref(want)
		reason := "the " + desired.WaitsFor(want) + " is proven"
		if p.Request.NoWait && !p.Record.GateOpen {
			reason = "--no-wait leaves nobody to grant it after the proof"
		}
		switch live := p.Live[ref]; {
		case !p.gateIsOpen():
			if p.Ours(ref) == nil {
				p.delete(live, "a leftover with our name, which would let the add-on act unproven")
			}
		case live == nil && (!p.Record.GateOpen || p.Record.EvictionsPaused() || p.Record.Pending != 0):
			p.add(report.Grant, ref, reason, "", Create{want})
		default:
			p.converge(want, true)
		}
	}
}
