package desire

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
)

// protection keeps a CRD, and users' objects with it, from the pruning of the tool that installed it.
var protection = map[string]string{
	helm.KeepAnnotation:                 "keep",
	"argocd.argoproj.io/sync-options":   "Prune=false,Delete=false",
	"kustomize.toolkit.fluxcd.io/prune": "disabled",
}

// CRD is what one of an add-on's CRDs should be.
type CRD struct {
	Name string
	// Live is nil when the CRD is missing.
	Live *kube.Object
	// Write is nil when the live CRD is right. It keeps every version that is still stored.
	Write *kube.Object
	// Why is set when the CRD is not that of the version which runs, and gives the reason.
	Why string
	// Stale are the stored versions whose objects must be rewritten.
	Stale []string
	// Final is the spec once nothing is stale.
	Final apiextensionsv1.CustomResourceDefinitionSpec

	// The rest is set only for a declared add-on.

	// Right identifies the state of a CRD that needs nothing. Live may then hold only its metadata.
	Right string
	// Holder is another add-on that brings the same CRD, and looks after it.
	Holder string
	// Moved says how Write changes the version that objects are stored in.
	Moved string
	// Refusal says what Write would cost users.
	Refusal *addon.Finding
}

// ChangesSpec reports whether Write does more than set labels and annotations.
func (c CRD) ChangesSpec() bool {
	typed := kube.As[apiextensionsv1.CustomResourceDefinition]
	return c.Write != nil && (c.Live == nil || !upgrade.SameCRD(typed(c.Write), typed(c.Live)))
}

// ChooseCRD compares a CRD with what a version needs. It never downgrades.
func ChooseCRD(def *addon.Definition, version addon.Version, name string, live *kube.Object) CRD {
	out := CRD{Name: name, Live: live}
	var have *apiextensionsv1.CustomResourceDefinition
	if live != nil {
		have = kube.As[apiextensionsv1.CustomResourceDefinition](live)
	}
	want, known := upgrade.ChooseCRD(def, version, name, have)
	switch {
	case !known && have == nil:
		return out
	case !known:
		want = have.DeepCopy()
	}
	if have != nil && (!known || want.Annotations[addon.VersionAnnotation] != version.Number) {
		out.Why = whyNotOwn(def, version, have)
	}
	return out.becoming(def, want, have)
}

// becoming fills in what makes the live CRD, which may be nil, the wanted one.
func (c CRD) becoming(def *addon.Definition, want, have *apiextensionsv1.CustomResourceDefinition) CRD {
	c.Final, c.Stale = *want.Spec.DeepCopy(), upgrade.StaleStoredVersions(want, have)
	next, same := want, false
	if have != nil {
		keepStored(want, have)
		next = have.DeepCopy()
		same = upgrade.SameCRD(want, have)
		if !same {
			next.Spec = want.Spec
		}
	}
	next.Labels = labels.Merge(labels.Merge(next.Labels, want.Labels), map[string]string{addon.AddonLabel: def.Name})
	next.Annotations = labels.Merge(labels.Merge(next.Annotations, want.Annotations), protection)
	if def.BuiltIn() {
		delete(next.Annotations, helm.ReleaseNameAnnotation)
		delete(next.Annotations, helm.ReleaseNamespaceAnnotation)
	}
	if have == nil {
		c.Write = kube.Content(kube.From(next, kube.CRD))
	} else if !maps.Equal(next.Labels, have.Labels) || !maps.Equal(next.Annotations, have.Annotations) || !same {
		c.Write = kube.From(next, kube.CRD)
	}
	return c
}

func whyNotOwn(def *addon.Definition, version addon.Version, have *apiextensionsv1.CustomResourceDefinition) string {
	if fields := upgrade.FieldsBeyond(version, have); len(fields) > 0 {
		return fmt.Sprintf("the CRD of %s %s would drop %s from users' objects", def.Title, version.Number, phrase.Some(fields))
	}
	return fmt.Sprintf("it was written for %s %s, and a CRD is never downgraded", def.Title, have.Annotations[addon.VersionAnnotation])
}

// keepStored adds the versions that the API server refuses to drop while objects may be stored in them.
func keepStored(want, have *apiextensionsv1.CustomResourceDefinition) {
	for _, stored := range have.Status.StoredVersions {
		isStored := func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == stored }
		for _, version := range have.Spec.Versions {
			if isStored(version) && !slices.ContainsFunc(want.Spec.Versions, isStored) {
				version.Storage = false
				want.Spec.Versions = append(want.Spec.Versions, version)
			}
		}
	}
}

// builtInCRDs says what each CRD of a version should be. Without a target it only names the live ones, for a purge.
func (r *Renderer) builtInCRDs(target *record.Target, live Objects) []CRD {
	version := r.Def.Versions[len(r.Def.Versions)-1]
	if target != nil {
		// A version that has left the catalogue has no CRDs here, and the live ones stay as they are.
		version, _ = r.Def.Version(target.Version)
	}
	var crds []CRD
	for _, name := range upgrade.CRDNames(version) {
		crd := CRD{Name: name, Live: live[kube.Named(kube.CRD, "", name).ObjectRef]}
		if target != nil {
			crd = r.chooseCRD(version, name, crd.Live)
		}
		crds = append(crds, crd)
	}
	return crds
}

// chooseCRD compares schemas only when something has changed, since that costs more than all the rest of a pass.
func (r *Renderer) chooseCRD(version addon.Version, name string, live *kube.Object) CRD {
	if live == nil {
		return ChooseCRD(r.Def, version, name, nil)
	}
	if kube.Closed(live) {
		// A purge was given up halfway.
		crd := ChooseCRD(r.Def, version, name, kube.Opened(live))
		crd.Live, crd.Write = live, cmp.Or(crd.Write, kube.Opened(live))
		return crd
	}
	state := live.GetResourceVersion() + " " + version.Number
	if right, _ := r.rightCRDs.Load(name); right == state {
		return CRD{Name: name, Live: live}
	}
	crd := ChooseCRD(r.Def, version, name, live)
	if crd.Write == nil && len(crd.Stale) == 0 {
		r.rightCRDs.Store(name, state)
	}
	return crd
}
