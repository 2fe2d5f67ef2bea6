package plan

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// installDeclared plans a declared add-on that should run. A change may take many passes, since its hooks take their time.
func (p *planner) installDeclared() {
	p.storeAdoptedValues()
	p.writeSpec()
	p.storePause()
	p.noteDeclared()
	p.next.Purge = nil
	if p.waitForOthers() {
		p.next.Accepted, p.next.Consent = p.want.Accepted, p.Consent
		p.store("")
		return
	}
	p.backUp(backup.Routine, "the release's records, before they are rewritten", p.Release.Secrets)
	p.labelNamespace()
	p.recordDesired()
	p.createNamespace()
	if p.Release.Current {
		p.writeDeclaredCRDs()
		p.repairDeclared()
	} else if !p.change() {
		return
	}
	p.recordDone()
}

// storeAdoptedValues puts the values of a release that is taken over where only readers of Secrets see them.
func (p *planner) storeAdoptedValues() {
	adoption := p.want.Request.Adoption
	if adoption == nil || adoption.Values == nil {
		return
	}
	const reason = "it holds the values of the release that is taken over"
	if live := p.ValuesSecret; live == nil {
		p.add(report.Create, kube.Ref(adoption.Values), reason, "", Create{adoption.Values})
	} else if kube.Digest(live.Object["data"]) != kube.Digest(adoption.Values.Object["data"]) {
		next := live.DeepCopy()
		next.Object["data"] = adoption.Values.Object["data"]
		p.backUp(backup.Routine, "the values that are replaced", []*kube.Object{live})
		p.add(report.Update, kube.Ref(live), reason, "", Update{Object: next})
	}
}

func (p *planner) noteDeclared() {
	if keys := p.want.Set.Declared.UnknownKeys; len(keys) > 0 {
		p.note(addon.UnknownValue, addon.Warning, desire.AddonRef(p.Def),
			"neither the chart's schema nor its defaults know "+phrase.Some(keys),
			"check the spelling; to drop a key: addonctl update "+shell.Quote(p.Def.Name)+" --unset KEY")
	}
	if p.Release.Current || p.rollingBack() {
		p.out.Findings = slices.Concat(p.out.Findings, p.Others.Blockers, p.Others.OtherInstalls)
		for _, need := range p.UnmetNeeds {
			need.Severity = addon.Warning
			p.out.Findings = append(p.out.Findings, need)
		}
		return
	}
	p.out.Refusals = slices.Clone(p.UnmetNeeds)
	for _, o := range p.want.Set.Unserved {
		if len(p.UnmetNeeds) == 0 && p.want.Adopted != p.want.Target {
			p.out.Refusals = append(p.out.Refusals, addon.Finding{
				Code: addon.NeedUnmet, Severity: addon.Error, Object: kube.Ref(o),
				Message: fmt.Sprintf("the cluster does not serve %s %s", o.GetAPIVersion(), o.GetKind()),
				Remedy:  "install its CRD first and name it in the definition's needs, or change the values so that it is not rendered",
			})
		}
	}
	for _, crd := range p.want.CRDs {
		if crd.Refusal != nil {
			p.out.Refusals = append(p.out.Refusals, *crd.Refusal)
		}
	}
}

// recordDeclared notes the operation that a new revision needs, and all that must outlast this pass.
func (p *planner) recordDeclared() {
	p.next.Consent = p.Consent
	if p.Def.Flaw == "" {
		p.next.Definition = p.Def.Declared
	}
	if p.want.Adopted != nil {
		// It ran before, so a change that fails goes back to it.
		p.next.Proven = p.want.Adopted
	}
	if p.next.Barrier.Bars(p.want.Target.Version, p.want.Target.Frozen.Chart) {
		p.note(addon.RollbackUnsafe, addon.Warning, desire.AddonRef(p.Def),
			fmt.Sprintf("%s may not understand the data, since %s", p.want.Target.Version, p.next.Barrier.Reason), "")
		p.next.Barrier = nil // The user has chosen to go behind it.
	}
	for _, want := range p.want.Released {
		live := p.Live[kube.Ref(want)]
		_, adopts := p.Others.Adopted[kube.Ref(want)]
		if adopts {
			p.next.Adopted = ordered.Distinct(append(p.next.Adopted, live.GetUID()))
		}
		if adopts && kube.Is(want, kube.Secret) && differsInData(want, live) {
			p.next.KeptSecrets = ordered.Distinct(append(p.next.KeptSecrets, live.GetUID()))
		}
		if template := drift.TemplateDigest(live); template != "" && p.want.Adopted == p.want.Target {
			if p.next.FoundTemplates == nil {
				p.next.FoundTemplates = map[types.UID]string{}
			}
			p.next.FoundTemplates[live.GetUID()] = template
		}
	}
	for _, crd := range p.want.CRDs {
		if crd.Moved != "" {
			p.bar(crd.Moved)
		}
	}
	if !p.Release.Current {
		p.recordProgress(p.operation(), p.want.Set)
	}
}

func differsInData(want, live *kube.Object) bool {
	wanted, have := kube.As[corev1.Secret](want), kube.As[corev1.Secret](live)
	for key, content := range wanted.Data {
		if kept, present := have.Data[key]; present && !bytes.Equal(kept, content) {
			return true
		}
	}
	return cmp.Or(wanted.Type, corev1.SecretTypeOpaque) != have.Type
}

// bar keeps rollbacks from going back to the proven chart.
func (p *planner) bar(reason string) {
	if proven := p.next.Proven; proven != nil && proven.Frozen.Chart != p.want.Target.Frozen.Chart {
		p.next.Barrier = &record.Barrier{Version: p.want.Target.Version, Before: proven.Frozen.Chart, Reason: reason}
	}
}

func (p *planner) operation() record.Operation {
	earlier := p.want.Request.Revision
	switch {
	case p.want.Adopted == p.want.Target:
		return record.Adoption
	case !helm.EverDeployed(p.Revisions):
		return record.Install
	case p.Record.Proven.Same(p.want.Target), earlier != nil && earlier.Digest == p.want.Target.Digest:
		return record.Rollback
	}
	return record.Upgrade
}

// recordProgress begins an operation, carries one on, or tries one again from the hook at which it failed.
func (p *planner) recordProgress(operation record.Operation, set *desire.Set) {
	removes := func(o record.Operation) bool { return o == record.Delete || o == record.ForcedDelete }
	now, progress := p.Now.UTC(), p.next.Progress
	switch {
	case progress == nil, progress.Digest != set.Digest, removes(progress.Operation) != removes(operation):
		progress = &record.Progress{Operation: operation, Stage: record.PreHooks, Digest: set.Digest}
		if p.want.Before != nil {
			progress.From = p.want.Before.Digest
		}
	case progress.Failure != nil:
		p.next.Applied.Since, p.next.Applied.Failures = now, progress.Failure.Tries
	default:
		return
	}
	progress.Failure, progress.Since, progress.Try = nil, now, fmt.Sprintf("%.8s", kube.Digest(now, p.next.Serial))
	p.next.Progress = progress
}

// change plans the rest of a new revision, and reports whether it goes on.
func (p *planner) change() bool {
	set, deployment := p.want.Set, p.deployment()
	if !p.resumes() {
		p.backUp(backup.Routine, "the damaged revisions of the release", p.Release.Damaged)
		p.addQuiet(set.Chart.Release.Ref(), Begin{deployment})
	}
	p.writeDeclaredCRDs()
	if !p.runHooks(set, record.PreHooks, record.Writing) {
		return false
	}
	if p.next.Progress.Stage == record.Writing {
		p.writeDeclared()
		p.advance(set, record.PostHooks)
	}
	if !p.runHooks(set, record.PostHooks, record.PostHooks) {
		return false
	}
	p.addQuiet(set.Chart.Release.Ref(), Finish{deployment})
	p.deleteDamaged()
	for _, id := range p.Record.Objects {
		if live := p.Ours(id.ObjectRef); live != nil && !p.want.Wants(id.ObjectRef) {
			p.keeps(live)
		}
	}
	if before := p.want.Before; before != nil {
		for _, name := range before.Declared.CRDs {
			if !slices.Contains(set.Declared.CRDs, name) {
				p.leave(kube.Named(kube.CRD, "", name).ObjectRef, "it holds users' objects; only --purge deletes it")
			}
		}
	}
	return true
}

func (p *planner) takenByOthers(ref addon.ObjectRef) bool {
	about := func(f addon.Finding) bool { return f.Object == ref }
	return !p.Def.BuiltIn() && (slices.ContainsFunc(p.Others.Blockers, about) || slices.ContainsFunc(p.Others.OtherInstalls, about))
}

func (p *planner) writeDeclaredCRDs() {
	var saved, written []*kube.Object
	// Rewriting objects may need the chart's conversion webhook, so it waits until the add-on is proven.
	migrates := p.Release.Current && p.Record.Proven.Same(p.want.Target)
	for _, crd := range p.want.CRDs {
		if crd.Write != nil && !p.takenByOthers(kube.Ref(crd.Write)) {
			written = append(written, crd.Write)
			if p.foreignCRD(crd) {
				saved = append(saved, crd.Live)
			}
		}
		if migrates {
			saved = append(saved, p.Instances[crd.Name]...)
		}
		if crd.Why != "" && crd.Write != nil {
			p.note(addon.ObjectKept, addon.Warning, kube.Ref(crd.Write), "it is not the chart's, since "+crd.Why,
				"if nothing needs what the chart's lacks, replace it with kubectl")
		}
	}
	p.backUp(backup.Routine, "what is adopted or rewritten", saved)
	p.writeCRDs()
	if len(written) > 0 {
		p.addQuiet(desire.AddonRef(p.Def), AwaitServed{written})
	}
	if migrates {
		p.migrateCRDs()
	}
}

func (p *planner) writeDeclared() {
	p.deleteOrphans(true)
	p.backUpSameNames()
	var writes []Write
	var replaced []*kube.Object
	for _, want := range p.want.Released {
		ref := kube.Ref(want)
		live := p.Live[ref]
		changed := p.want.Before == nil || p.want.Changes(ref)
		switch {
		case live == nil && desire.Expires(want) && !changed:
		case live == nil:
			writes = append(writes, Write{Want: want})
		case p.Ours(ref) == nil:
			p.adoptDeclared(want, live)
		case p.next.Progress.Operation == record.Adoption:
			// Only the marks change, so that no pod restarts.
			p.addQuiet(ref, Update{Object: marked(want, live)})
		case changed && replaces(want, live, p.want.Before.Find(ref)) != "":
			replaced = append(replaced, want)
		default:
			write := Write{Want: p.ToWrite(want), Live: live, Changed: changed}
			if !slices.Contains(p.Record.KeptSecrets, live.GetUID()) {
				write.DroppedKeys = droppedKeys(want, p.want.Before.Find(ref))
			}
			writes = append(writes, write)
		}
	}
	// A new pod must find the new ConfigMaps and Secrets.
	startsPods := func(want *kube.Object) bool { return drift.TemplateDigest(want) != "" }
	p.replaceAll(slices.DeleteFunc(slices.Clone(replaced), startsPods))
	p.addRelease(Apply{Writes: writes})
	p.replaceAll(slices.DeleteFunc(replaced, func(want *kube.Object) bool { return !startsPods(want) }))
	p.deleteOrphans(false)
}

func (p *planner) replaceAll(wanted []*kube.Object) {
	for _, want := range wanted {
		ref := kube.Ref(want)
		field := replaces(want, p.Live[ref], p.want.Before.Find(ref))
		p.add(report.Replace, ref, "its "+field+" cannot be changed", "", Replace{p.Live[ref], want})
	}
}

// replaces names a field that only a new object can have, if the object holds nothing that would be lost.
func replaces(want, live, before *kube.Object) string {
	switch {
	case desire.HoldsData(live), kube.Is(want, kube.Secret), kube.Is(want, kube.StatefulSet):
		return ""
	case kube.Is(want, kube.Job) && (before == nil || kube.Digest(before.Object["spec"]) != kube.Digest(want.Object["spec"])):
		if before != nil || desire.StateOfHook(live) != desire.HookRunning && live.GetLabels()[addon.AddonLabel] == "" {
			return "spec"
		}
	}
	return drift.Immutable(want, live)
}

// marked is a live object with the marks of the release, and nothing else changed.
func marked(want, live *kube.Object) *kube.Object {
	out := live.DeepCopy()
	owner, _ := helm.Owner(want)
	helm.Mark(out, owner)
	kube.Label(out, addon.AddonLabel, want.GetLabels()[addon.AddonLabel])
	return out
}

func (p *planner) backUpSameNames() {
	var saved []*kube.Object
	for _, want := range p.want.Released {
		if _, adopts := p.Others.Adopted[kube.Ref(want)]; adopts {
			saved = append(saved, p.Live[kube.Ref(want)])
		}
	}
	p.backUp(backup.Routine, "what is adopted", saved)
}

func (p *planner) adoptDeclared(want, live *kube.Object) {
	ref := kube.Ref(want)
	reason, adopts := p.Others.Adopted[ref]
	switch field := replaces(want, live, nil); {
	case !adopts:
	case desire.IsStorage(live), kube.Is(live, kube.Secret):
		p.add(report.Adopt, ref, reason+"; its content stays", "", Update{Object: marked(want, live)})
	case field != "":
		p.add(report.Replace, ref, reason+"; its "+field+" cannot be changed", p.want.Secrets().Diff(live, want), Replace{live, want})
	default:
		adopted := want.DeepCopy()
		adopted.SetResourceVersion(live.GetResourceVersion())
		adopted.SetUID(live.GetUID())
		adopted.SetFinalizers(live.GetFinalizers())
		p.add(report.Adopt, ref, reason, p.want.Secrets().Diff(live, want), Update{Object: adopted})
	}
}

func (p *planner) repairDeclared() {
	p.deleteOrphans(true)
	p.backUpSameNames()
	for _, want := range p.want.Released {
		ref := kube.Ref(want)
		live, found := p.Live[ref], p.Drifts[ref].Drift
		switch {
		case live == nil && desire.Expires(want):
		case live == nil:
			p.add(report.Repair, ref, "it was deleted", "", Apply{Writes: []Write{{Want: want}}})
		case p.Ours(ref) == nil:
			p.adoptDeclared(want, live)
		case found == nil:
		case found.Refusal != nil && replaces(want, live, want) != "":
			p.add(report.Replace, ref, replaces(want, live, want)+" differs, and cannot be changed", "", Replace{live, want})
		case apierrors.IsForbidden(found.Refusal):
		case found.Refusal != nil:
			p.note(addon.Drifted, addon.Warning, ref,
				fmt.Sprintf("%s differs from the chart, and the API server refuses the repair: %v", phrase.Some(found.Fields), found.Refusal),
				"cure what the message names, or name the field in spec.ignore")
		case p.Drifts[ref].Delay > 0:
			p.contested(ref, found)
		default:
			repair := Apply{Writes: []Write{{Want: found.Repaired, Live: live}}, Fields: found.Fields}
			p.add(report.Repair, ref, whoChanged(found), p.want.Secrets().Diff(live, found.Preview), repair)
		}
		if live != nil {
			p.noteKeptContent(want, live)
		}
	}
	for _, pod := range p.StuckPods {
		p.delete(pod, "it never got ready, and its StatefulSet waits for it though the template has changed again")
	}
	p.deleteOrphans(false)
}

func (p *planner) noteKeptContent(want, live *kube.Object) {
	if slices.Contains(p.next.KeptSecrets, live.GetUID()) && differsInData(want, live) {
		p.note(addon.ObjectKept, addon.Info, kube.Ref(live), "it was adopted with other data than the chart's, which stays",
			"to get the chart's data instead, delete it")
	}
	found := p.Record.FoundTemplates[live.GetUID()]
	if p.want.Target.Frozen.TakenFrom > 0 && found != "" && found == drift.TemplateDigest(live) && drift.TemplateDiffers(want, live) {
		p.note(addon.ObjectKept, addon.Warning, kube.Ref(live),
			"the take-over found another pod template than the release's, which stays until the next change",
			"put what should stay into the values or a patch")
	}
}

// repairStopped puts back what is deleted while a failed operation waits for a person. Its hook may need that.
func (p *planner) repairStopped() {
	progress := p.Record.Progress
	if p.want.Set == nil || p.want.Mode != desire.Managed || stoppedBy(p.want, p.Observed) == nil || p.Namespace.Missing {
		return
	}
	running := map[record.Stage]*desire.Set{record.PreHooks: p.want.Before, record.PostHooks: p.want.Set}[progress.Stage]
	if running == nil || p.Namespace.Terminating != nil || len(p.Unread) > 0 {
		return
	}
	for _, want := range running.Released {
		if ref := kube.Ref(want); p.Live[ref] == nil && p.Record.Names(ref) && !desire.Expires(want) {
			p.add(report.Repair, ref, "it was deleted", "", Apply{Writes: []Write{{Want: want}}})
		}
	}
}

// droppedKeys lists the keys of a Secret that the earlier render had. Helm 4 may have written them as stringData, which no apply drops.
func droppedKeys(want, before *kube.Object) []string {
	if before == nil || !kube.Is(want, kube.Secret) {
		return nil
	}
	wanted := kube.As[corev1.Secret](want).Data
	return slices.DeleteFunc(slices.Sorted(maps.Keys(kube.As[corev1.Secret](before).Data)), func(key string) bool {
		_, stays := wanted[key]
		return stays
	})
}
