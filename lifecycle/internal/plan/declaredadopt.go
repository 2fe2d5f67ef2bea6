package plan

import (
	"bytes"
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/report"
)

// moveAdoptedRecords brings a release's history to the namespace that it runs in, where Helm looks for it.
func (p *planner) moveAdoptedRecords() {
	adoption := p.want.Request.Adoption
	if !adoption.Moves() {
		return
	}
	p.backUp(backup.Routine, "the release's records, before they are moved", adoption.Strays)
	for _, moved := range adoption.Copies() {
		p.add(report.Create, kube.Ref(moved), "the release's history moves to its own namespace", "", Create{moved})
	}
	for _, stray := range adoption.Strays {
		p.delete(stray, "it has moved to "+adoption.Head.Release.Namespace)
	}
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

// marked is a live object with the marks of the release, and nothing else changed.
func marked(want, live *kube.Object) *kube.Object {
	out := live.DeepCopy()
	owner, _ := helm.Owner(want)
	helm.Mark(out, owner)
	kube.Label(out, addon.AddonLabel, want.GetLabels()[addon.AddonLabel])
	return out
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

func differsInData(want, live *kube.Object) bool {
	wanted, have := kube.As[corev1.Secret](want), kube.As[corev1.Secret](live)
	for key, content := range wanted.Data {
		if kept, present := have.Data[key]; present && !bytes.Equal(kept, content) {
			return true
		}
	}
	return cmp.Or(wanted.Type, corev1.SecretTypeOpaque) != have.Type
}
