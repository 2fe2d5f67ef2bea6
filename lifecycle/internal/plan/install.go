package plan

import (
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
)

// install plans an add-on that should run: the first install, a change and a repair are all the same plan.
func (p *planner) install() {
	p.recordConsent()
	p.writeSpec()
	p.storePause()
	p.next.Purge = nil
	if p.waitForOthers() {
		p.next.Accepted = p.want.Accepted
		p.store("")
		p.withdraw()
		p.finishDeletions()
		return
	}
	p.backUpLeftovers()
	p.labelNamespace()
	p.recordDesired()
	p.withdraw()
	p.createNamespace()
	p.startStandIn()
	p.stopEarlier()
	for _, removal := range p.Others.Removals {
		p.removeLeftover(removal)
	}
	p.retireEarlier()
	p.leaveUsedAccounts()
	p.deleteOrphans(true)
	p.writeCRDs()
	// Rewriting an object calls the webhooks, and one that fails closed must work first.
	migrateLate := p.webhookFailsClosed()
	if !migrateLate {
		p.migrateCRDs()
	}
	p.writeCertificate()
	p.restartOrphanedPods()
	p.writeReleased()
	p.endStandIn()
	p.deleteOrphans(false)
	if migrateLate {
		p.migrateCRDs()
	}
	p.clearGate()
	p.recordDone()
}

func (p *planner) recordDone() {
	p.nameLeft()
	p.next.Progress, p.next.Consent = nil, nil
	p.next.Pending, p.next.Objects = 0, p.want.Set.IDs()
	for _, live := range p.deleted {
		// What a finalizer holds stays in the record, so that it stays in sight.
		if id := kube.Identify(live); len(live.GetFinalizers()) > 0 && desire.Ours(p.Def, live) && !p.want.Wants(id.ObjectRef) {
			p.next.Objects = append(p.next.Objects, id)
		}
	}
	p.save("")
}

// waitForOthers reports whether nothing can be written, since someone else is in the middle of something.
func (p *planner) waitForOthers() bool {
	stuck := p.waitForHelm()
	for _, crd := range p.want.CRDs {
		stuck = p.waitForDeletion(crd.Live) || stuck
	}
	for _, want := range slices.Concat(p.want.Released, p.want.Unreleased()) {
		live := p.Live[kube.Ref(want)]
		// One of ours can still be repaired while it waits, and so can all the rest.
		if !isGated(want) && p.waitForDeletion(live) && (p.Ours(kube.Ref(want)) == nil || drift.Immutable(want, live) != "") {
			stuck = true
		}
	}
	return stuck
}

func (p *planner) waitForDeletion(live *kube.Object) bool {
	if !kube.Terminating(live) {
		return false
	}
	p.out.Waiting = kube.Ref(live).String() + " is being deleted"
	p.note(addon.Drifted, addon.Error, kube.Ref(live), "it is being deleted, and "+p.holders(live),
		"let the deletion finish, or remove a finalizer that nothing serves; it is then created again")
	return true
}

// writeReleased writes each object of the release once: by a step of its own, or as part of a new revision.
func (p *planner) writeReleased() {
	var writes []Write
	for _, want := range p.want.Released {
		ref := kube.Ref(want)
		live := p.Live[ref]
		switch {
		case p.writtenByHandover(want):
		case p.Release.Current, live != nil && (p.Ours(ref) == nil || drift.Immutable(want, live) != ""):
			p.converge(want)
		case live == nil, p.want.Changes(ref), p.Drifts[ref].Drift != nil:
			writes = append(writes, Write{Want: p.ToWrite(want), Live: live})
		}
	}
	if !p.Release.Current {
		p.deploy(writes)
	}
}
