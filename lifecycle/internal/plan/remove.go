package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// remove plans an add-on that should not run. Only an explicit false removes anything.
func (p *planner) remove() {
	p.recordPurge()
	p.writeSpec()
	p.storePause()
	if p.want.Stall == nil {
		p.next.Accepted, p.next.Rejected, p.next.Postponed = p.want.Accepted, nil, nil
	}
	if !p.want.Accepted.Off() || p.waitForHelm() {
		p.store("")
		return
	}
	p.backUp(backup.Routine, "the release's records, before they are rewritten", p.Release.Secrets)
	p.recover()
	p.next.GateOpen, p.next.Pending = false, cmp.Or(p.Release.Head.Revision, p.Record.Pending)
	p.recordRemoval()
	p.store("note the change before making it")
	if !p.runHooks(p.want.Installed, record.PreHooks, record.Writing) {
		return
	}
	p.withdraw()
	p.deleteOrphans(true)
	p.leaveUsedAccounts()
	p.deleteFinalized()
	if !p.uninstall() {
		return
	}
	p.letGo()
	p.forgetInstall()
	p.purge()
}

// uninstall reports whether the removal goes on.
func (p *planner) uninstall() bool {
	op, taken := Uninstall{Release: p.Release.Head.Release}, false
	var others []*kube.Object
	for _, id := range slices.Backward(p.Record.Objects) {
		live := p.Ours(id.ObjectRef)
		if live == nil {
			taken = taken || p.Live[id.ObjectRef] != nil
			continue
		}
		if p.keeps(live) {
			continue
		}
		if _, released := helm.Owner(live); !released || p.Release.Head.Revision == 0 || kube.Terminating(live) {
			others = append(others, live)
		} else if p.mustDelete(live) {
			op.Objects = append(op.Objects, live)
		}
	}
	p.releaseClaims(slices.Concat(op.Objects, others)...)
	if progress := p.next.Progress; progress != nil && len(p.want.Installed.HooksAt(record.PostHooks, progress.Operation)) > 0 {
		return p.uninstallWithHooks(slices.Concat(op.Objects, others))
	}
	if len(op.Objects) > 0 || slices.ContainsFunc(p.Revisions, func(h helm.Head) bool { return !kube.Terminating(h.Metadata) }) {
		p.add(report.Uninstall, p.Release.Head.Release.Ref(), "the add-on is disabled", "", op)
	}
	for _, head := range p.Revisions {
		p.deleted = append(p.deleted, head.Metadata)
	}
	for _, live := range others {
		p.delete(live, "the add-on is disabled")
	}
	if applied := p.Record.Applied; applied != nil && !taken {
		for _, name := range p.Def.Leases {
			p.delete(p.Live[kube.Named(kube.Lease, applied.Spec.Namespace, name).ObjectRef], "its pods made it")
		}
	}
	return true
}

// forgetInstall keeps the settings and the CRDs' UIDs, so that enabling again brings the same add-on back.
func (p *planner) forgetInstall() {
	p.awaitDeletions()
	if p.Record.Applied != nil && !p.Def.BuiltIn() && !p.want.Purge {
		for _, name := range slices.Sorted(maps.Keys(p.Record.CRDs)) {
			p.leave(kube.Named(kube.CRD, "", name).ObjectRef, "it holds users' objects; only --purge deletes it")
		}
	}
	p.nameLeft()
	r := p.next
	p.next = record.Record{
		Accepted: r.Accepted, Rejected: r.Rejected, Pause: r.Pause, Serial: r.Serial, Purge: r.Purge, CRDs: r.CRDs, LostCRDs: r.LostCRDs,
		Definition: r.Definition, Sensitive: r.Sensitive, SavedObjects: r.SavedObjects,
	}
	p.save("")
}

// recordPurge comes before the Addon's change, so that any pass can finish a purge that dies.
// It holds UIDs, so that a CRD which is restored meanwhile stays.
func (p *planner) recordPurge() {
	if !p.want.Purge {
		p.next.Purge = nil
	}
	if !p.want.Request.Purge {
		return
	}
	p.next.Purge = map[string]types.UID{}
	for _, crd := range p.want.CRDs {
		if crd.Live != nil {
			p.next.Purge[crd.Name] = crd.Live.GetUID()
		}
	}
	p.save("note the purge before making it")
}

// purge closes the CRDs, exports their objects, and deletes them. Nothing can be created after the export.
func (p *planner) purge() {
	if !p.want.Purge {
		return
	}
	var purged, open, definitions, instances []*kube.Object
	for _, crd := range p.want.CRDs {
		if crd.Live == nil || crd.Live.GetUID() != p.next.Purge[crd.Name] {
			continue
		}
		purged = append(purged, crd.Live)
		if kube.Terminating(crd.Live) {
			continue
		}
		definitions, instances = append(definitions, kube.Opened(crd.Live)), append(instances, p.Instances[crd.Name]...)
		if !kube.Closed(crd.Live) {
			open = append(open, crd.Live)
		}
	}
	if len(open) > 0 {
		p.add(report.Update, kube.Ref(open[0]), "refuse new objects, so that the export is complete", "", CloseCRDs{open})
	}
	reason := fmt.Sprintf("the CRDs and their %d objects, before the purge", len(instances))
	p.backUp(backup.Export, reason, slices.Concat(definitions, instances))
	for _, crd := range purged {
		if p.mustDelete(crd) || kube.Closed(crd) {
			p.add(report.Delete, kube.Ref(crd), "--purge deletes it with all of its objects", "", Delete{crd})
		} else {
			p.retryDeletion(crd)
		}
	}
	p.awaitDeletions()
	p.next.CRDs, p.next.LostCRDs, p.next.SavedObjects, p.next.Purge = nil, nil, nil, nil
	p.save("")
}

const (
	deletionRetryAnnotation = "addonctl.dev/deletion-retried"
	deletionRetryInterval   = 10 * time.Second
)

// retryDeletion touches a CRD whose objects the API server failed to list, as it does while their storage restarts.
// Its own retry can be lost, and the next comes only after 5 minutes.
func (p *planner) retryDeletion(crd *kube.Object) {
	failed := slices.ContainsFunc(kube.Maps(crd.Object, "status", "conditions"), func(condition map[string]any) bool {
		return condition["type"] == "Terminating" && condition["reason"] == "InstanceDeletionFailed"
	})
	last, _ := time.Parse(time.RFC3339, crd.GetAnnotations()[deletionRetryAnnotation]) // Without one, a retry is due.
	if !failed || p.Now.Sub(last) < deletionRetryInterval {
		return
	}
	touched := crd.DeepCopy()
	touched.SetAnnotations(labels.Merge(crd.GetAnnotations(), labels.Set{deletionRetryAnnotation: p.Now.UTC().Format(time.RFC3339)}))
	p.add(report.Update, kube.Ref(crd), "have the API server try its deletion again", "", Update{Object: touched})
	p.out.Steps[len(p.out.Steps)-1].Quiet = true
}

// deleteFinalized deletes custom resources with finalizers first, while the add-on's pods still run and can remove the finalizers.
func (p *planner) deleteFinalized() {
	if p.next.Progress == nil || p.next.Progress.Operation != record.Delete {
		return
	}
	waits := false
	for _, id := range p.Record.Objects {
		live := p.Ours(id.ObjectRef)
		if live != nil && len(live.GetFinalizers()) > 0 && !kube.Scheme().Recognizes(live.GroupVersionKind()) && !desire.HoldsData(live) {
			p.releaseClaims(live)
			p.delete(live, "the add-on is disabled")
			waits = true
		}
	}
	if waits {
		p.awaitDeletions()
	}
}

// uninstallWithHooks deletes the objects, runs the post-delete hooks, and only then deletes the release, which stores the hooks.
// It returns false when a hook has failed.
func (p *planner) uninstallWithHooks(objects []*kube.Object) bool {
	release := p.Release.Head.Release
	objects = slices.DeleteFunc(objects, func(live *kube.Object) bool {
		p.mustDelete(live)
		return kube.Terminating(live) && !kube.Active(live)
	})
	if len(objects) > 0 {
		p.add(report.Uninstall, release.Ref(), "the add-on is disabled", "", Uninstall{Objects: objects})
	}
	p.awaitDeletions()
	if p.next.Progress.Stage == record.Writing {
		p.advance(p.want.Installed, record.PostHooks)
	}
	if !p.runHooks(p.want.Installed, record.PostHooks, record.PostHooks) {
		return false
	}
	p.addQuiet(release.Ref(), Forget{release})
	return true
}
