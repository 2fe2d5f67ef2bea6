package plan

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/store/charts"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Document is the Addon with that spec.
func Document(def *addon.Definition, spec record.Spec) v1alpha1.Addon {
	return v1alpha1.Addon{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.Kind},
		ObjectMeta: metav1.ObjectMeta{Name: def.Name},
		Spec:       spec.API(),
	}
}

func specObject(def *addon.Definition, spec record.Spec) *kube.Object {
	document := Document(def, spec)
	return kube.From(&document, kube.Addon)
}

func (p *planner) warnOfGitOps() {
	if tracker, tracked := adopt.TrackerOf(p.Addon); tracked {
		p.note(addon.GitOpsTracked, addon.Warning, desire.AddonRef(p.Def),
			"the "+tracker.Name+" tracks this Addon, and will undo the change", "make the same change in Git")
	}
}

// API plans the CRD of one of addonctl's own resources, which all add-ons share.
func API(id kube.ID, live *kube.Object) []Step {
	crd := desire.OwnCRD(id, live)
	if crd == nil {
		return nil
	}
	step := Step{Op: Create{crd}}
	step.Action, step.Object, step.Reason = report.Create, id.ObjectRef, "the Addon resource holds each add-on's settings"
	if id == desire.DefinitionCRDID {
		step.Reason = "the AddonDefinition resource makes a chart an add-on"
	}
	if live != nil {
		step.Action, step.Op = report.Update, Update{Object: crd}
	}
	return []Step{step}
}

func (p *planner) writeSpec() {
	spec := p.want.Write
	if spec == nil {
		return
	}
	action, before := report.Create, (*kube.Object)(nil)
	reason := "enable"
	if p.Addon != nil {
		stored, _ := record.SpecOf(p.Def, p.Addon.Spec) // The observation has decoded it already.
		action, before = report.Update, specObject(p.Def, stored)
		// A change that was rolled back is in the stored spec, and not in force.
		inForce := record.Spec{}.Over(p.Record.Accepted)
		if p.Record.Rejected == nil {
			inForce = stored.Over(p.Record.Accepted)
		}
		reason = "change " + strings.Join(record.Changed(inForce, spec.Over(p.Record.Accepted)), ", ")
	}
	switch {
	case p.want.Request.NeededBy != "":
		reason = p.want.Request.NeededBy + " needs it, and nothing else provides its API"
	case spec.Off() && !p.Record.Accepted.Off():
		reason = "disable"
	case reason == "change " || p.Addon == nil && p.Record.Applied != nil:
		reason = "state the settings that are in force"
	}
	p.add(action, desire.AddonRef(p.Def), reason, p.want.Secrets().Diff(before, specObject(p.Def, *spec)), WriteSpec{*spec})
	if p.Addon != nil {
		p.warnOfGitOps()
	}
}

// Definition is the AddonDefinition of a declared add-on.
func Definition(def *addon.Definition) *v1alpha1.AddonDefinition {
	return &v1alpha1.AddonDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.DefinitionKind},
		ObjectMeta: metav1.ObjectMeta{Name: def.Name},
		Spec:       *def.Declared,
	}
}

// writeDefinition stores the charts first, so that no definition names one that is not there.
func (p *planner) writeDefinition() {
	for _, archive := range p.Unstored {
		p.add(report.Create, charts.Ref(archive.Digest), "store the chart "+archive.Name+" "+archive.Version, "", StoreChart{Archive: archive})
	}
	if archive := p.want.Fetched; archive != nil {
		op := StoreChart{archive, []string{charts.Key(p.want.Set.Declared.Row)}}
		p.add(report.Create, charts.Ref(archive.Digest), "store the chart "+archive.Name+" "+archive.Version, "", op)
	}
	if p.want.Request.Definition == nil {
		return
	}
	want := kube.Content(kube.From(Definition(p.Def), kube.AddonDefinition))
	if p.Definition == nil {
		p.add(report.Create, kube.Ref(want), "it says where the charts come from", p.want.Secrets().Diff(nil, want), Create{want})
		return
	}
	if kube.Digest(want.Object["spec"]) != kube.Digest(p.Definition.Object["spec"]) {
		next := p.Definition.DeepCopy()
		next.Object["spec"] = want.Object["spec"]
		p.add(report.Update, kube.Ref(want), "it has changed", p.want.Secrets().Diff(p.Definition, next), Update{Object: next})
		if tracker, tracked := adopt.TrackerOf(p.Definition); tracked {
			p.note(addon.GitOpsTracked, addon.Warning, kube.Ref(want),
				"the "+tracker.Name+" tracks it, and will undo the change", "make the same change in Git")
		}
	}
}
