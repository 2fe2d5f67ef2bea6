package plan

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Document is the Addon with that spec.
func Document(def *addon.Definition, spec intent.Spec) v1alpha1.Addon {
	return v1alpha1.Addon{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.Kind},
		ObjectMeta: metav1.ObjectMeta{Name: def.Name},
		Spec:       spec.API(),
	}
}

func specObject(def *addon.Definition, spec intent.Spec) *object.Object {
	document := Document(def, spec)
	return object.From(&document, cluster.Addon)
}

func (p *planner) warnOfGitOps() {
	if tracker, tracked := adopt.TrackerOf(p.Addon); tracked {
		p.note(addon.GitOpsTracked, addon.Warning, goal.Ref(p.Def),
			"the "+tracker.Name+" tracks this Addon, and will undo the change", "make the same change in Git")
	}
}

// API plans the CRD of the Addon resource, which all add-ons share.
func API(live *object.Object) []Step {
	crd := desired.AddonCRD(live)
	if crd == nil {
		return nil
	}
	step := Step{Step: report.Step{Action: report.Create, Object: object.Ref(crd), Reason: "the Addon resource holds each add-on's settings"}, Op: Create{crd}}
	if live != nil {
		step.Action, step.Op = report.Update, Update{Object: crd}
	}
	return []Step{step}
}
