package plan

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// recordConsent comes before the Addon, so that no pass ever sees the add-on enabled without the consent.
func (p *planner) recordConsent() {
	if p.TakeOver == nil || p.TakeOver.Backup == nil {
		return
	}
	saved := *p.TakeOver.Backup
	p.add(report.BackUp, saved.Ref(), saved.Reason, "", SaveBackup{saved})
	p.backUp(backup.Export, "the objects that an uninstall of the old release would delete", p.TakeOver.Endangered)
	p.next.TakeOver = p.TakeOver.Consent
	p.save("the consent to the take-over")
}

func isScaled(o *kube.Object) bool {
	return kube.Is(o, kube.Deployment) && ptr.Deref(kube.As[appsv1.Deployment](o).Spec.Replicas, 1) > 0
}

// stopEarlier stops the old workloads one after another: never two updaters, and no pod that registers its webhook again.
func (p *planner) stopEarlier() {
	t := p.TakeOver
	if t == nil {
		return
	}
	stops := slices.DeleteFunc(slices.Clone(t.Consent.Objects), func(old record.OldObject) bool {
		live := t.Old[old.ObjectRef]
		return old.StopOrder == 0 || live == nil || !isScaled(live) && !t.Running[old.ObjectRef]
	})
	slices.SortStableFunc(stops, func(a, b record.OldObject) int { return cmp.Compare(a.StopOrder, b.StopOrder) })
	if len(stops) > 0 {
		p.openOldWebhooks()
	}
	for _, old := range stops {
		if live := t.Old[old.ObjectRef]; isScaled(live) {
			p.add(report.Stop, old.ObjectRef, "it must not run beside ours", "", ScaleToZero{live})
		}
		p.add(report.Wait, old.ObjectRef, "until its pods are gone", "", AwaitPods{old.Namespace, observe.OldPods(old)})
	}
}

// openOldWebhooks keeps a webhook that fails closed from refusing every pod of the cluster while its own pods stop.
func (p *planner) openOldWebhooks() {
	for _, old := range p.TakeOver.Consent.Objects {
		removedWhole := slices.ContainsFunc(p.Others.Removals, func(r adopt.Removal) bool { return r.Live.GetUID() == old.UID && r.Rest == nil })
		if live := p.TakeOver.Old[old.ObjectRef]; failsClosed(live) && removedWhole {
			opened := live.DeepCopy()
			for _, entry := range kube.Maps(opened.Object, "webhooks") {
				entry["failurePolicy"] = "Ignore"
			}
			p.add(report.Update, old.ObjectRef, "it would refuse every pod once its own are stopped",
				kube.Diff(live, opened), Update{Object: opened})
		}
	}
}

// retireEarlier comes before the proof, so that ours is proven without what goes.
// It never uninstalls the old release: that would delete what we adopt, and perhaps the CRDs.
func (p *planner) retireEarlier() {
	t := p.TakeOver
	if t == nil {
		return
	}
	for _, release := range t.Consent.Releases {
		p.retireRelease(release)
	}
	for _, old := range t.Consent.Objects {
		if old.Retire {
			p.delete(t.Old[old.ObjectRef], "part of the install that is taken over")
		}
	}
}

// retireRelease shows as one step. The newest record goes last, so that no older one comes back into force.
func (p *planner) retireRelease(release record.OldRelease) {
	ref := helm.Name{Namespace: release.Namespace, Name: release.Name}.Ref()
	records := p.TakeOver.Records[release]
	for i, stored := range records {
		switch {
		case release.Shared:
			p.add(report.Retire, ref, "it also runs something else, so it stays, without what is now ours", "", Update{Object: stored})
		case p.mustDelete(stored):
			p.add(report.Retire, ref, "delete its records and none of its objects", "", Delete{stored})
		default:
			continue
		}
		p.out.Steps[len(p.out.Steps)-1].Quiet = i < len(records)-1
	}
}

// Abandon plans the record that makes the next pass undo a take-over. It is empty when there is none to undo.
func Abandon(want *desire.Desired, seen *observe.Observed, cause addon.Finding) Plan {
	p := start(want, seen)
	if p.undoable() {
		p.failTakeOver(cause)
	}
	return p.plan()
}

// undoable is false once ours is proven, since putting the other back would then run two.
func (p *planner) undoable() bool {
	return p.Record.TakeOver != nil && p.Record.TakeOver.Failure == nil && p.Record.Proven == nil
}

func (p *planner) failTakeOver(cause addon.Finding) {
	p.next.TakeOver.Failure, p.next.GateOpen = &cause, false
	p.store("the take-over failed: " + cause.Message)
}

// undoTakeOver removes our install and puts the old one back from its backup.
func (p *planner) undoTakeOver() {
	t := p.TakeOver
	p.writeSpec()
	disabled := addon.Finding{Code: addon.TakeOverUndone, Object: desire.AddonRef(p.Def), Message: "it was disabled before it was proven"}
	failure := cmp.Or(t.Consent.Failure, &disabled)
	p.next.Accepted = p.want.Accepted
	p.failTakeOver(*failure)
	p.withdraw()
	saved := func(ref addon.ObjectRef) bool {
		return slices.ContainsFunc(t.Undo.Saved, func(o *kube.Object) bool { return kube.Ref(o) == ref })
	}
	var ours []*kube.Object
	for _, id := range slices.Backward(p.Record.Objects) {
		if live := p.Ours(id.ObjectRef); live != nil && !isGated(live) {
			ours = append(ours, live)
		}
	}
	for _, live := range ours {
		if kube.Routes(live) && !saved(kube.Ref(live)) {
			p.delete(live, "put the old install back")
		}
	}
	for _, live := range ours {
		if isScaled(live) {
			p.add(report.Stop, kube.Ref(live), "it must not run beside the old one", "", ScaleToZero{live})
		}
	}
	if applied := p.Record.Applied; applied != nil {
		release := helm.Name{Namespace: applied.Spec.Namespace, Name: p.Def.Release()}
		if p.PodsRemain {
			p.add(report.Wait, release.Ref(), "until its pods are gone", "", AwaitPods{release.Namespace, addon.AddonLabel + "=" + p.Def.Name})
		}
		p.add(report.Uninstall, release.Ref(), "put the old install back", "", Forget{release})
	}
	for _, live := range ours {
		if !kube.Routes(live) && !saved(kube.Ref(live)) {
			p.delete(live, "put the old install back")
		}
	}
	for _, item := range t.Undo.Missing {
		p.add(report.Restore, kube.Ref(item.Saved), "from the backup "+t.Consent.Backup, "", Restore{item})
	}
	p.handBack(t.Undo.Saved)
	p.next.Rejected = &record.Rejection{Cause: *failure}
	p.forgetInstall()
}
