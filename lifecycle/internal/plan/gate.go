package plan

import (
	rbacv1 "k8s.io/api/rbac/v1"

	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/report"
)

func isGated(o *kube.Object) bool { return desire.WaitsFor(o) != "" }

func (p *planner) gateIsOpen() bool { return p.next.GateOpen && !p.next.EvictionsPaused() }

// withdraw deletes what may exist only while the gate is open.
func (p *planner) withdraw() {
	reason := "the add-on stops acting first"
	switch {
	case p.next.EvictionsPaused():
		reason = "evictions are paused"
	case p.next.Held != nil:
		reason = p.next.Held.Message
	case p.want.Set != nil && p.TakeOver == nil && p.Namespace.Terminating == nil && len(p.want.Set.Gated) > 0:
		reason = "no proof has passed yet"
	}
	for _, id := range p.next.Objects {
		var want *kube.Object
		if p.want.Set != nil {
			want = p.want.Set.Find(id.ObjectRef)
		}
		live := p.Ours(id.ObjectRef)
		if live != nil && (want == nil && isGated(live) || want != nil && isGated(want) && !p.gateIsOpen()) {
			p.deleteAs(report.Withdraw, live, reason)
		}
	}
}

// removeBypasses keeps a pause of evictions in force, whatever else may not change.
func (p *planner) removeBypasses() {
	for _, removal := range p.Others.Removals {
		if p.next.EvictionsPaused() && removal.Live.GroupVersionKind().Group == rbacv1.GroupName {
			p.backUp(backup.Routine, "a binding that would let evictions through", []*kube.Object{removal.Live})
			p.removeLeftover(removal)
		}
	}
}

// clearGate deletes what is not ours and has the name of something that waits for a proof.
func (p *planner) clearGate() {
	for _, want := range p.want.Set.Gated {
		if ref := kube.Ref(want); p.Ours(ref) == nil {
			p.delete(p.Live[ref], "a leftover with our name, which would let the add-on act unproven")
		}
	}
}

// grant writes what waits for a proof. Only a proof that has just passed leads here: no record opens the gate.
func (p *planner) grant() {
	for _, want := range p.want.Set.Gated {
		ref := kube.Ref(want)
		switch live := p.Live[ref]; {
		case live == nil && !p.Record.GateOpen:
			p.add(report.Grant, ref, "the "+desire.WaitsFor(want)+" is proven", "", Create{want})
		case p.want.Mode != desire.Managed:
		case live == nil || p.Ours(ref) != nil:
			p.converge(want)
		}
	}
}
