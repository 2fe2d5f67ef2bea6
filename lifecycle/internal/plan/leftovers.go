package plan

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/backup"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/drift"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (p *planner) backUp(class backup.Class, reason string, objects []*object.Object) {
	if len(objects) > 0 {
		saved := backup.New(p.Def.Name, class, reason, objects)
		p.add(report.BackUp, saved.Ref(), reason, "", SaveBackup{saved})
	}
}

// backUpLeftovers saves all that the plan changes and we did not create, unless a take-over's backup has it.
func (p *planner) backUpLeftovers() {
	var changed []*object.Object
	for _, id := range p.Goal.Set.IDs() {
		if live := p.Live[id.ObjectRef]; live != nil && p.Ours(id.ObjectRef) == nil {
			changed = append(changed, live)
		}
	}
	for _, removal := range p.Verdict.Removals {
		changed = append(changed, removal.Live)
	}
	if p.TakeOver != nil {
		changed = slices.DeleteFunc(changed, p.TakeOver.Consent.Covers)
	}
	for _, crd := range p.CRDs {
		if crd.Write != nil && p.foreignCRD(crd) {
			changed = append(changed, crd.Live)
		}
		changed = append(changed, p.Instances[crd.Name]...)
	}
	p.backUp(backup.Routine, "what is adopted, changed or deleted", append(changed, p.ReleaseSecrets...))
}

func (p *planner) removeLeftovers() {
	for _, removal := range p.Verdict.Removals {
		ref := object.Ref(removal.Live)
		if removal.Rest == nil {
			p.add(report.Delete, ref, removal.Reason, object.Diff(removal.Live, nil), Delete{removal.Live})
		} else {
			p.add(report.Update, ref, removal.Reason, object.Diff(removal.Live, removal.Rest), Update{Object: removal.Rest})
		}
	}
}

// leaveUsedAccounts gives up each account of ours that would go, and that someone else's workload runs as.
func (p *planner) leaveUsedAccounts() {
	for _, id := range p.Record.Objects {
		user, used := p.AccountUsers[id.Name]
		wanted := p.Goal.Set != nil && p.Goal.Set.Find(id.ObjectRef) != nil
		live := p.Ours(id.ObjectRef)
		if id.Kind != cluster.ServiceAccount.Kind || !used || wanted || live == nil {
			continue
		}
		left := adopt.Disown(live)
		p.add(report.Update, id.ObjectRef, user.String()+" runs as it, so it stays", object.Diff(live, left), Update{Object: left})
		p.note(addon.LeftRunning, addon.Info, user,
			"it runs as the "+id.ObjectRef.String()+", which stays, without the rights that our roles gave it", "")
		// The later steps must see that it is no longer ours, and the caller's world must not change.
		after := *p.World
		after.Live = maps.Clone(after.Live)
		after.Live[id.ObjectRef] = left
		p.World = &after
	}
}

// adopt replaces the content whole: a merge would keep the stale selectors and entries that broke it.
func (p *planner) adopt(want, live *object.Object) {
	ref := object.Ref(want)
	reason := cmp.Or(p.Verdict.Adopted[ref], "a leftover with our name")
	shown := live
	if p.TakeOver != nil && object.Is(live, cluster.Deployment) {
		// A take-over stops it first, so its replicas tell only how far that has come.
		shown = live.DeepCopy()
		replicas, _, _ := unstructured.NestedFieldNoCopy(want.Object, "spec", "replicas")
		_ = unstructured.SetNestedField(shown.Object, replicas, "spec", "replicas") // The path holds maps.
	}
	if field := drift.Immutable(want, live); field != "" {
		p.add(report.Replace, ref, reason+"; its "+field+" cannot be changed", object.Diff(shown, want), Replace{live, want})
		return
	}
	adopted := want.DeepCopy()
	adopted.SetResourceVersion(live.GetResourceVersion())
	adopted.SetUID(live.GetUID())
	p.add(report.Adopt, ref, reason, object.Diff(shown, want), Update{Object: adopted})
}

// webhookFailsClosed reports whether a webhook with our name refuses what it cannot check.
func (p *planner) webhookFailsClosed() bool {
	return slices.ContainsFunc(p.Released, func(want *object.Object) bool { return failsClosed(p.Live[object.Ref(want)]) })
}

func failsClosed(o *object.Object) bool {
	return o != nil && object.Is(o, cluster.MutatingWebhook) &&
		slices.ContainsFunc(object.Maps(o.Object, "webhooks"), func(entry map[string]any) bool { return entry["failurePolicy"] == "Fail" })
}
