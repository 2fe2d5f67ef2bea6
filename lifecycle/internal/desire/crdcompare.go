package desire

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/upgrade"
)

func (r *Renderer) compareCRD(ctx context.Context, desired *Desired, rendered *kube.Object, out CRD) (CRD, error) {
	set, live := desired.Set, out.Live
	// If the chart's CRDs have not changed, a field that only the live CRD has was added by someone else.
	changes := desired.Before != nil && desired.Before.Declared.CRDDigest != set.Declared.CRDDigest
	number := set.Declared.Row.Version
	rendered = rendered.DeepCopy()
	if client := conversionClient(rendered); client != nil && placeholder(client["caBundle"]) {
		delete(client, "caBundle")
		if live != nil && conversionClient(live)["caBundle"] != nil {
			client["caBundle"] = conversionClient(live)["caBundle"]
		}
	}
	want := kube.As[apiextensionsv1.CustomResourceDefinition](rendered)
	want.Annotations = labels.Merge(want.Annotations, map[string]string{addon.VersionAnnotation: number})
	if live == nil {
		return out.becoming(r.Def, forHelm(want, set), nil), nil
	}
	have := kube.As[apiextensionsv1.CustomResourceDefinition](kube.Opened(live))
	if out.Holder != "" {
		return out.widened(set, want, have), nil
	}
	if r.labelledForOther(live) != "" {
		delete(have.Annotations, addon.VersionAnnotation) // Another chart's version says nothing of this one's.
	}
	written, dropped := have.Annotations[addon.VersionAnnotation], upgrade.Drops(want, have)
	switch {
	case upgrade.Below(number, written):
		want, out.Why = have.DeepCopy(), fmt.Sprintf("it was written for %s %s, and a CRD is never downgraded", r.Def.Title, written)
	case written == "" && len(dropped)+len(unlisted(want, have)) > 0, written == number && !changes && len(dropped) > 0:
		want, out.Why = have.DeepCopy(), fmt.Sprintf("the CRD of %s %s would drop %s from users' objects",
			r.Def.Title, number, phrase.Some(append(dropped, unlisted(want, have)...)))
	case len(dropped) > 0:
		instances, err := kube.Instances(ctx, r.Cluster, live)
		if err != nil {
			return out, err
		}
		out.Refusal = lossOf(instances, dropped, kube.Ref(live))
	}
	if out.Refusal != nil {
		want = have.DeepCopy() // A rollback goes on without it.
	}
	if from, to := upgrade.StorageVersion(have), upgrade.StorageVersion(want); from != to {
		out.Moved = fmt.Sprintf("the objects of %s are now stored as %s, and no longer as %s", out.Name, to, from)
	}
	// Objects are rewritten only when the chart no longer knows the version that they are stored in.
	stored := func(version string) bool { return slices.Contains(have.Status.StoredVersions, version) }
	mustMigrate := slices.ContainsFunc(unlisted(want, have), stored)
	out = out.becoming(r.Def, forHelm(want, set), have)
	if r.changesNothing(ctx, out.Write, have) {
		out.Write = nil
	}
	if !mustMigrate {
		out.Stale = nil
	}
	if kube.Closed(live) {
		out.Write = cmp.Or(out.Write, kube.Opened(live)) // A purge was given up halfway.
	}
	if out.Write == nil && len(out.Stale) == 0 {
		out.Right = out.rightState(set)
	}
	return out, nil
}

// widened gives another add-on's CRD the chart's spec if that only adds to it, so that the two never undo each other.
func (c CRD) widened(set *Set, want, have *apiextensionsv1.CustomResourceDefinition) CRD {
	adds := len(upgrade.Drops(have, want))+len(unlisted(have, want)) > 0
	switch {
	case !adds:
		c.Right = c.rightState(set)
	case len(upgrade.Drops(want, have))+len(unlisted(want, have)) == 0 && upgrade.StorageVersion(want) == upgrade.StorageVersion(have):
		have.Spec.Versions = want.Spec.Versions
		c.Write = kube.From(have, kube.CRD)
	default:
		c.Refusal = &addon.Finding{
			Code: addon.NameTaken, Severity: addon.Error, Object: kube.Ref(c.Live),
			Message: "the add-on " + c.Holder + " brings this CRD too, and neither of the two holds all of the other",
			Remedy:  "update both add-ons to charts with the same CRD, or leave it out of one of them",
		}
	}
	return c
}

func conversionClient(crd *kube.Object) map[string]any {
	field, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "conversion", "webhook", "clientConfig")
	client, _ := field.(map[string]any)
	return client
}

// forHelm marks a CRD as the release's, though no manifest lists it. A later helm upgrade would refuse an unmarked one.
func forHelm(crd *apiextensionsv1.CustomResourceDefinition, set *Set) *apiextensionsv1.CustomResourceDefinition {
	metav1.SetMetaDataLabel(&crd.ObjectMeta, helm.ManagedByLabel, "Helm")
	metav1.SetMetaDataAnnotation(&crd.ObjectMeta, helm.ReleaseNameAnnotation, set.Chart.Release.Name)
	metav1.SetMetaDataAnnotation(&crd.ObjectMeta, helm.ReleaseNamespaceAnnotation, set.Chart.Release.Namespace)
	return crd
}

// changesNothing reports whether the API server would drop all that a write adds, as it does with fields newer than itself.
func (r *Renderer) changesNothing(ctx context.Context, write *kube.Object, have *apiextensionsv1.CustomResourceDefinition) bool {
	if write == nil || !maps.Equal(write.GetLabels(), have.Labels) || !maps.Equal(write.GetAnnotations(), have.Annotations) {
		return false
	}
	preview := write.DeepCopy()
	// If this fails, the write itself says why.
	err := r.Cluster.Update(ctx, preview, client.DryRunAll)
	return err == nil && upgrade.SameCRD(kube.As[apiextensionsv1.CustomResourceDefinition](preview), have)
}

// unlisted names the versions of a live CRD that the wanted one lacks.
func unlisted(want, have *apiextensionsv1.CustomResourceDefinition) []string {
	var names []string
	for _, version := range have.Spec.Versions {
		same := func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == version.Name }
		if !slices.ContainsFunc(want.Spec.Versions, same) {
			names = append(names, version.Name)
		}
	}
	return names
}
