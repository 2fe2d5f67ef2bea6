package plan

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// installDeclared plans a declared add-on that should run. A change may take many passes, since its hooks take their time.
func (p *planner) installDeclared() {
	p.moveAdoptedRecords()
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

// recordDeclared puts into the record what later passes need: the definition, what is adopted, and the operation under way.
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
		p.next.Barrier = nil // The user has forced the rollback.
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

// change plans the remaining stages of a new revision. It returns false when a hook has failed.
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
