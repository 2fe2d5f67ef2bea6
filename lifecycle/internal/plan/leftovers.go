package plan

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (p *planner) backUp(class backup.Class, reason string, objects []*kube.Object) {
	if len(objects) > 0 {
		saved := backup.New(p.Def.Name, class, reason, objects)
		p.add(report.BackUp, saved.Ref(), reason, "", SaveBackup{saved})
	}
}

// backUpLeftovers saves all that the plan changes and we did not create, unless a take-over's backup has it.
func (p *planner) backUpLeftovers() {
	var changed []*kube.Object
	for _, id := range p.want.Set.IDs() {
		if live := p.Live[id.ObjectRef]; live != nil && p.Ours(id.ObjectRef) == nil {
			changed = append(changed, live)
		}
	}
	for _, removal := range p.Others.Removals {
		changed = append(changed, removal.Live)
	}
	if p.TakeOver != nil {
		changed = slices.DeleteFunc(changed, p.TakeOver.Consent.Covers)
	}
	for _, crd := range p.want.CRDs {
		if crd.Write != nil && crd.Live != nil && !desire.Ours(p.Def, crd.Live) {
			changed = append(changed, crd.Live)
		}
		changed = append(changed, p.Instances[crd.Name]...)
	}
	p.backUp(backup.Routine, "what is adopted, changed or deleted", append(changed, p.Release.Secrets...))
}

func (p *planner) removeLeftover(removal adopt.Removal) {
	action, op := report.Delete, Op(Delete{removal.Live})
	if removal.Rest != nil {
		action, op = report.Update, Update{Object: removal.Rest}
	}
	p.add(action, kube.Ref(removal.Live), removal.Reason, kube.Diff(removal.Live, removal.Rest), op)
}

// leaveUsedAccounts gives up each account of ours that would go, and that someone else's workload runs as.
func (p *planner) leaveUsedAccounts() {
	for _, id := range p.Record.Objects {
		user, used := p.AccountUsers[id.Name]
		live := p.Ours(id.ObjectRef)
		if id.Kind != kube.ServiceAccount.Kind || !used || p.want.Wants(id.ObjectRef) || live == nil {
			continue
		}
		left := adopt.Disown(live)
		p.add(report.Update, id.ObjectRef, user.String()+" runs as it, so it stays", kube.Diff(live, left), Update{Object: left})
		p.note(addon.LeftRunning, addon.Info, user,
			"it runs as the "+id.ObjectRef.String()+", which stays, without the rights that our roles gave it", "")
		// The later steps must see that it is no longer ours, and the caller's observation must not change.
		after := *p.Observed
		after.Live = maps.Clone(after.Live)
		after.Live[id.ObjectRef] = left
		p.Observed = &after
	}
}

// adopt replaces the content whole: a merge would keep the stale selectors and entries that broke it.
func (p *planner) adopt(want, live *kube.Object) {
	ref := kube.Ref(want)
	reason := cmp.Or(p.Others.Adopted[ref], "a leftover with our name")
	shown := live
	if p.TakeOver != nil && kube.Is(live, kube.Deployment) {
		// A take-over stops it first, so its replicas show only how far that has come.
		shown = live.DeepCopy()
		replicas, _, _ := unstructured.NestedFieldNoCopy(want.Object, "spec", "replicas")
		_ = unstructured.SetNestedField(shown.Object, replicas, "spec", "replicas") // The path holds maps.
	}
	if field := drift.Immutable(want, live); field != "" {
		p.add(report.Replace, ref, reason+"; its "+field+" cannot be changed", kube.Diff(shown, want), Replace{live, want})
		return
	}
	adopted := want.DeepCopy()
	adopted.SetResourceVersion(live.GetResourceVersion())
	adopted.SetUID(live.GetUID())
	p.add(report.Adopt, ref, reason, kube.Diff(shown, want), Update{Object: adopted})
}

// webhookFailsClosed reports whether a webhook with our name refuses what it cannot check.
func (p *planner) webhookFailsClosed() bool {
	return slices.ContainsFunc(p.want.Released, func(want *kube.Object) bool { return failsClosed(p.Live[kube.Ref(want)]) })
}

func failsClosed(o *kube.Object) bool {
	return o != nil && kube.IsWebhook(o) &&
		slices.ContainsFunc(kube.Maps(o.Object, "webhooks"), func(entry map[string]any) bool { return entry["failurePolicy"] == "Fail" })
}
