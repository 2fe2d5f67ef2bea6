package adopt

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// helmReleaseVersions are those that Flux has served, newest first.
var helmReleaseVersions = []string{"v2", "v2beta2", "v2beta1"}

// ActiveHelmReleases names the HelmReleases that made any of the objects, and are not suspended.
// Flux would install such a release again, and uninstall it with the HelmRelease. It does neither for one that is suspended.
func ActiveHelmReleases(ctx context.Context, c client.Reader, objects []*kube.Object) ([]addon.Finding, error) {
	var asked []addon.ObjectRef
	var findings []addon.Finding
	for _, o := range objects {
		ref := addon.ObjectRef{Kind: "HelmRelease", Namespace: o.GetLabels()[fluxHelm+"namespace"], Name: o.GetLabels()[fluxHelm+"name"]}
		if ref.Name == "" || ref.Namespace == "" || slices.Contains(asked, ref) {
			continue
		}
		asked = append(asked, ref)
		active, err := isActive(ctx, c, ref)
		if err != nil {
			return nil, err
		}
		if active {
			findings = append(findings, addon.Finding{
				Code: addon.HelmReleaseActive, Severity: addon.Error, Object: ref,
				Message: "the take-over waits until it is suspended, since Flux would otherwise undo it",
				Remedy:  "set spec.suspend: true in Git, or: " + fluxSuspend(ref.Kind, ref.Namespace, ref.Name),
			})
		}
	}
	return findings, nil
}

func isActive(ctx context.Context, c client.Reader, helmRelease addon.ObjectRef) (bool, error) {
	for _, version := range helmReleaseVersions {
		live, err := kube.Get(ctx, c, kube.ID{APIVersion: fluxHelm + version, ObjectRef: helmRelease})
		if err != nil {
			return false, err
		}
		if live != nil {
			suspended, _, _ := unstructured.NestedBool(live.Object, "spec", "suspend")
			return !suspended, nil
		}
	}
	return false, nil
}

// Released lists the objects of the earlier install that belong to a live Helm release.
func (inv *Inventory) Released() []*kube.Object {
	objects := slices.Concat(inv.Webhooks, inv.SameNames, inv.CRDs)
	for _, part := range inv.replaced() {
		objects = append(objects, part.Object())
	}
	return slices.DeleteFunc(objects, func(o *kube.Object) bool { return !inv.installed(o) })
}
