package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/report"
)

// recordCRDs notices a CRD that someone deleted. The UID of one that a step creates is filled in by that step.
func (p *planner) recordCRDs() {
	p.next.SharedCRDs = nil
	for _, crd := range p.want.CRDs {
		if crd.Right != "" {
			p.next.RightCRDs = labels.Merge(p.next.RightCRDs, map[string]string{crd.Name: crd.Right})
		}
		if crd.Holder != "" {
			p.next.SharedCRDs = append(p.next.SharedCRDs, crd.Name)
			continue
		}
		var uid types.UID
		if crd.Live != nil {
			uid = crd.Live.GetUID()
		}
		if known := p.next.CRDs[crd.Name]; known != "" && known != uid {
			if p.next.LostCRDs == nil {
				p.next.LostCRDs = map[string]time.Time{}
			}
			p.next.LostCRDs[crd.Name] = p.Now.UTC().Truncate(time.Second)
			delete(p.next.SavedObjects, crd.Name)
		}
		if p.next.CRDs == nil {
			p.next.CRDs = map[string]types.UID{}
		}
		p.next.CRDs[crd.Name] = uid
	}
}

func (p *planner) foreignCRD(crd desire.CRD) bool {
	if crd.Live == nil || crd.Holder != "" {
		return false
	}
	return !desire.Ours(p.Def, crd.Live) || !p.Def.BuiltIn() && crd.Live.GetLabels()[addon.AddonLabel] != p.Def.Name
}

func (p *planner) writeCRDs() {
	for _, crd := range p.want.CRDs {
		if crd.Write == nil || p.takenByOthers(kube.Ref(crd.Write)) {
			continue
		}
		ref, version := kube.Ref(crd.Write), crd.Write.GetAnnotations()[addon.VersionAnnotation]
		reason := fmt.Sprintf("the CRD of %s %s", p.Def.Title, version)
		if crd.Why != "" {
			reason += " (" + crd.Why + ")"
		}
		switch {
		case crd.Live == nil && p.Record.CRDs[crd.Name] != "":
			p.add(report.Repair, ref, "it was deleted", "", Create{crd.Write})
		case crd.Live == nil:
			p.add(report.Create, ref, reason, "", Create{crd.Write})
		case crd.Holder != "":
			p.add(report.Update, ref, "add the chart's fields to the CRD of the add-on "+crd.Holder, "", Update{Object: crd.Write})
		case p.foreignCRD(crd):
			adopted := crd.Write.DeepCopy()
			if p.Def.BuiltIn() {
				adopt.Untrack(adopted) // A declared add-on's CRD has Helm's marks, which are now those of our release.
			}
			reason = "upgraded in place to " + reason + ", and protected from pruning"
			if version == "" {
				reason = "only protected from pruning: " + crd.Why
			}
			p.add(report.Adopt, ref, reason, kube.Diff(outline(crd.Live), outline(adopted)), Update{Object: adopted})
		case crd.Live.GetAnnotations()[addon.VersionAnnotation] != version:
			p.add(report.Update, ref, reason, "", Update{Object: crd.Write})
		default:
			p.add(report.Repair, ref, "it is no longer "+reason, "", Update{Object: crd.Write})
		}
	}
}

// outline leaves the schemas out of a CRD, whose diff would bury the rest of the plan.
func outline(crd *kube.Object) *kube.Object {
	out := crd.DeepCopy()
	for _, version := range kube.Maps(out.Object, "spec", "versions") {
		delete(version, "schema")
		delete(version, "additionalPrinterColumns")
	}
	return out
}

func (p *planner) migrateCRDs() {
	for _, crd := range p.want.CRDs {
		if len(crd.Stale) > 0 {
			p.add(report.Migrate, kube.Ref(crd.Live), "rewrite the objects that are stored as "+strings.Join(crd.Stale, ", "), "", Migrate{crd})
		}
	}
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

func (p *planner) takenByOthers(ref addon.ObjectRef) bool {
	about := func(f addon.Finding) bool { return f.Object == ref }
	return !p.Def.BuiltIn() && (slices.ContainsFunc(p.Others.Blockers, about) || slices.ContainsFunc(p.Others.OtherInstalls, about))
}
