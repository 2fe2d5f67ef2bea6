package plan

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/drift"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/report"
)

// install plans an add-on that should run: the first install, a change and a repair are all the same plan.
func (p *planner) install() {
	p.recordConsent()
	p.writeSpec()
	p.storePause()
	if p.waitForOthers() {
		p.next.Accepted = p.Goal.Accepted
		p.store("")
		p.withdraw()
		return
	}
	p.backUpLeftovers()
	p.recordGoal()
	p.withdraw()
	if p.NamespaceMissing {
		id := object.Named(cluster.Namespace, "", p.Goal.Set.Namespace())
		p.add(report.Create, id.ObjectRef, "the add-on runs there", "", Create{id.Empty()})
	}
	p.stopEarlier()
	p.removeLeftovers()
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
	for _, want := range p.Released {
		p.converge(want, p.Current())
	}
	p.deploy()
	p.deleteOrphans(false)
	if migrateLate {
		p.migrateCRDs()
	}
	p.grant()
	p.next.Pending, p.next.Objects = 0, p.Goal.Set.IDs()
	p.save("")
}

// waitForOthers reports whether someone else is in the middle of something.
func (p *planner) waitForOthers() bool {
	if p.waitForHelm() {
		return true
	}
	lives := make([]*object.Object, 0, len(p.CRDs))
	for _, crd := range p.CRDs {
		lives = append(lives, crd.Live)
	}
	for _, id := range p.Goal.Set.IDs() {
		lives = append(lives, p.Live[id.ObjectRef])
	}
	for _, live := range lives {
		if live != nil && live.GetDeletionTimestamp() != nil {
			p.out.Waiting = object.Ref(live).String() + " is being deleted"
			p.note(addon.Drifted, addon.Error, object.Ref(live),
				"it is being deleted, and waits for its finalizers: "+strings.Join(live.GetFinalizers(), ", "),
				"let the deletion finish, or remove a finalizer that nothing serves; it is then created again")
			return true
		}
	}
	return false
}

func (p *planner) writeCertificate() {
	set := p.Goal.Set
	if set.Lifetime == 0 {
		return
	}
	want := set.Secret(p.Certificate.Data)
	ref, reason := object.Ref(want), p.Certificate.Reason
	switch live := p.Live[ref]; {
	case reason == "" || live != nil && p.Ours(ref) == nil:
		p.converge(want, true)
	case live == nil:
		p.add(report.Create, ref, reason, "", Create{want})
	case drift.Immutable(want, live) != "":
		p.add(report.Replace, ref, reason, "", Replace{live, want})
	default:
		p.add(report.Update, ref, reason, "", Update{Object: drift.Merge(want, live)})
	}
}

// restartOrphanedPods replaces the pods of a deleted account, whose tokens a new account of that name does not revive.
// It comes before the account is made again, since afterwards nothing shows that it was gone.
func (p *planner) restartOrphanedPods() {
	for _, want := range p.Goal.Set.Deployments() {
		name := object.As[appsv1.Deployment](want).Spec.Template.Spec.ServiceAccountName
		account := object.Named(cluster.ServiceAccount, want.GetNamespace(), name)
		if live := p.Ours(object.Ref(want)); live != nil && slices.Contains(p.Missing, account) {
			p.add(report.Repair, object.Ref(live), "restart its pods, whose ServiceAccount was deleted", "", Restart{live})
		}
	}
}

// converge plans one object. Unless repair is set, Helm is about to write it, and only what Helm cannot do is planned.
func (p *planner) converge(want *object.Object, repair bool) {
	ref := object.Ref(want)
	live, found := p.Live[ref], p.Drifts[ref]
	switch {
	case live == nil:
		if repair {
			p.add(report.Repair, ref, "it was deleted", "", Create{want})
		}
	case p.Ours(ref) == nil:
		p.adopt(want, live)
	case drift.Immutable(want, live) != "":
		p.add(report.Replace, ref, drift.Immutable(want, live)+" differs, and cannot be changed", object.Diff(live, want), Replace{live, want})
	case !repair:
		if !hasMarksOf(want, live) {
			p.add(report.Repair, ref, "it has lost Helm's marks", "", Update{Object: drift.Merge(want, live)})
		}
	case found == nil:
	case p.Certificate.Reason != "" && !slices.ContainsFunc(found.Fields, isNotOfCertificate):
		p.add(report.Update, ref, "follow the certificate", "", Update{Object: found.Repaired})
	case p.Delays[ref] > 0:
		p.contested(ref, found)
	default:
		reason := phrase.Some(found.Fields) + " changed"
		if found.Author != "" {
			reason = found.Author + " changed " + phrase.Some(found.Fields)
		}
		p.add(report.Repair, ref, reason, object.Diff(live, found.Preview), Update{found.Repaired, found.Fields})
	}
}

func isNotOfCertificate(field string) bool {
	return !strings.HasSuffix(field, "caBundle") && !strings.HasSuffix(field, object.CertificateAnnotation)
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

// deleteOrphans deletes what we made and no longer want. What calls or grants goes before the pods, the rest after them.
func (p *planner) deleteOrphans(early bool) {
	var wanted []object.ID
	if p.Goal.Set != nil {
		wanted = p.Goal.Set.IDs()
	}
	for _, id := range p.Record.Objects {
		if live := p.Ours(id.ObjectRef); live != nil && !slices.Contains(wanted, id) && !isGated(live) && object.Routes(live) == early {
			p.delete(live, "it is no longer needed")
		}
	}
}
