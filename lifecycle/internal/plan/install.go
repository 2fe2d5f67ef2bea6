package plan

import (
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/report"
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
		return
	}
	p.backUpLeftovers()
	p.labelNamespace()
	p.recordDesired()
	p.withdraw()
	p.createNamespace()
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
	p.deleteOrphans(false)
	if migrateLate {
		p.migrateCRDs()
	}
	p.clearGate()
	p.recordDone()
}

func (p *planner) createNamespace() {
	if p.Namespace.Missing {
		namespace := kube.Named(kube.Namespace, "", p.want.Set.Namespace()).Empty()
		namespace.SetLabels(p.want.Accepted.NamespaceLabels)
		p.add(report.Create, kube.Ref(namespace), "the add-on runs there", "", Create{namespace})
	}
}

// labelNamespace comes before the record forgets which labels were ours.
func (p *planner) labelNamespace() {
	live := p.Namespace.Live
	if live == nil {
		return
	}
	kept := live.GetLabels()
	maps.DeleteFunc(kept, func(key, value string) bool {
		was, ours := p.Record.Accepted.NamespaceLabels[key]
		return ours && was == value
	})
	if wanted := labels.Merge(kept, p.want.Accepted.NamespaceLabels); !maps.Equal(wanted, live.GetLabels()) {
		next := live.DeepCopy()
		next.SetLabels(wanted)
		p.add(report.Update, kube.Ref(live), "spec.namespaceLabels", kube.Diff(live, next), Update{Object: next})
	}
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

// restartOrphanedPods replaces the pods of a deleted account, whose tokens a new account of that name does not revive.
// It comes before the account is made again, since afterwards nothing shows that it was gone.
func (p *planner) restartOrphanedPods() {
	for _, want := range p.want.Set.Deployments() {
		name := kube.As[appsv1.Deployment](want).Spec.Template.Spec.ServiceAccountName
		account := kube.Named(kube.ServiceAccount, want.GetNamespace(), name)
		if live := p.Ours(kube.Ref(want)); live != nil && slices.Contains(p.Missing, account) {
			p.add(report.Repair, kube.Ref(live), "restart its pods, whose ServiceAccount was deleted", "", Restart{live})
		}
	}
}

// writeReleased writes each object of the release once: by a step of its own, or as part of a new revision.
func (p *planner) writeReleased() {
	var writes []Write
	for _, want := range p.want.Released {
		ref := kube.Ref(want)
		live := p.Live[ref]
		switch {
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

// converge plans the adoption or the repair of one object.
func (p *planner) converge(want *kube.Object) {
	ref := kube.Ref(want)
	live, found := p.Live[ref], p.Drifts[ref].Drift
	switch {
	case live == nil:
		p.add(report.Repair, ref, "it was deleted", "", Create{want})
	case p.Ours(ref) == nil:
		p.adopt(want, live)
	case drift.Immutable(want, live) != "":
		p.add(report.Replace, ref, drift.Immutable(want, live)+" differs, and cannot be changed", kube.Diff(live, want), Replace{live, want})
	case found == nil:
	case (p.want.Certificate.Reason != "" || p.want.Certificate.Rotating) && !slices.ContainsFunc(found.Fields, isNotOfCertificate):
		p.add(report.Update, ref, "follow the certificate", "", Update{Object: found.Repaired})
	case p.Drifts[ref].Delay > 0:
		p.contested(ref, found)
	default:
		p.add(report.Repair, ref, whoChanged(found), kube.Diff(live, found.Preview), Update{found.Repaired, found.Fields})
	}
}

func whoChanged(found *drift.Drift) string {
	if found.Author != "" {
		return found.Author + " changed " + phrase.Some(found.Fields)
	}
	return phrase.Some(found.Fields) + " changed"
}

func (p *planner) contested(ref addon.ObjectRef, found *drift.Drift) {
	author := "something"
	if found.Author != "" {
		author = "the field manager " + found.Author
	}
	p.note(addon.FieldContested, addon.Warning, ref,
		fmt.Sprintf("%s keeps changing %s, so its repair is slowed down", author, phrase.Some(found.Fields)),
		"stop the other writer, or make the same change in the add-on's values")
}
