package lifecycle

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// ManagerManifests returns all that runs the manager, in an order in which it can be applied. It needs no cluster.
func ManagerManifests(m ManagerInstall) ([]*unstructured.Unstructured, error) {
	def := &addon.Definition{Name: "manager", Title: "the manager", Chart: charts.Manager()}
	spec := record.Spec{Namespace: m.Namespace, Values: values.Normalize(m.Values)}.Over(record.Spec{})
	if m.Image != "" {
		spec.Values["image"] = m.Image
	}
	if err := desire.Validate(def, spec); err != nil {
		return nil, &report.InputError{Message: "manager: " + err.Error()}
	}
	set, err := desire.Render(def, record.Target{Spec: spec, Version: build.Version, Kubernetes: desire.OldestKubernetes})
	if err != nil {
		return nil, &report.InputError{Message: "manager: " + err.Error()}
	}
	objects := []*kube.Object{desire.OwnCRD(desire.AddonCRDID, nil), desire.OwnCRD(desire.DefinitionCRDID, nil)}
	namespaces := []string{"", kube.HomeNamespace, "default"}
	for _, o := range set.Released {
		if !slices.Contains(namespaces, o.GetNamespace()) {
			namespaces = append(namespaces, o.GetNamespace())
			objects = append(objects, keptNamespace(o.GetNamespace()))
		}
		objects = append(objects, withoutRelease(o))
	}
	kube.Sort(objects)
	return objects, nil
}

// keptNamespace is one that Flux and Argo CD never delete, since add-ons and users' workloads may run in it.
func keptNamespace(name string) *kube.Object {
	namespace := kube.Named(kube.Namespace, "", name).Empty()
	namespace.SetAnnotations(map[string]string{
		"kustomize.toolkit.fluxcd.io/prune": "disabled", "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
	})
	return namespace
}

func withoutRelease(o *kube.Object) *kube.Object {
	out := o.DeepCopy()
	annotations := out.GetAnnotations()
	delete(annotations, helm.ReleaseNameAnnotation)
	delete(annotations, helm.ReleaseNamespaceAnnotation)
	if len(annotations) == 0 {
		annotations = nil
	}
	out.SetAnnotations(annotations)
	unstructured.RemoveNestedField(out.Object, "metadata", "labels", helm.ManagedByLabel)
	return out
}
