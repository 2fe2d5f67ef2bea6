package plan

import (
	"cmp"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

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
