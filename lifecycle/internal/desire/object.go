package desire

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// WaitsFor names the proof that an object waits for, if any.
func WaitsFor(o *kube.Object) string { return o.GetAnnotations()[addon.WaitsForAnnotation] }

// Component names the component that an object belongs to, if any.
func Component(o *kube.Object) string { return o.GetLabels()[addon.ComponentLabel] }

// Ours reports whether addonctl made an object for this add-on, even if someone has since removed some of its marks.
func Ours(def *addon.Definition, o *kube.Object) bool {
	if owner, released := helm.Owner(o); released {
		return owner.Name == def.Release()
	}
	podLabel, _, _ := unstructured.NestedString(o.Object, "spec", "template", "metadata", "labels", addon.AddonLabel)
	return o.GetLabels()[addon.AddonLabel] == def.Name || podLabel == def.Name
}

// IsStorage reports whether deleting an object could lose users' data or objects.
func IsStorage(o *kube.Object) bool {
	kinds := []string{kube.Namespace.Kind, kube.CRD.Kind, kube.Claim.Kind, "PersistentVolume", "VolumeSnapshot", "VolumeSnapshotContent"}
	return slices.Contains(kinds, o.GetKind())
}

// HoldsData is IsStorage, and also holds for an object that the chart asks to keep.
func HoldsData(o *kube.Object) bool {
	return IsStorage(o) || strings.EqualFold(strings.TrimSpace(o.GetAnnotations()[helm.KeepAnnotation]), "keep")
}

// Expires reports whether an object deletes itself when its work is done, so that its absence is no drift.
func Expires(o *kube.Object) bool {
	_, found, _ := unstructured.NestedFieldNoCopy(o.Object, "spec", "ttlSecondsAfterFinished")
	return found && kube.Is(o, kube.Job)
}
