package desire

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire/certs"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// Render renders a built-in add-on's chart for no cluster in particular. An error says what is wrong with the values.
func Render(def *addon.Definition, target record.Target) (*Set, error) {
	return Platform{}.Render(def, target)
}

// Render renders a built-in add-on's chart for a cluster of this platform.
func (p Platform) Render(def *addon.Definition, target record.Target) (*Set, error) {
	return p.render(def, target, nil)
}

func (p Platform) render(def *addon.Definition, target record.Target, extra []*kube.Object) (*Set, error) {
	set := &Set{Def: def, Chart: helm.Chart{
		Files:      def.Chart,
		Release:    helm.Name{Namespace: target.Spec.Namespace, Name: def.Release()},
		AppVersion: target.Version,
		Kubernetes: target.Kubernetes,
		Values:     target.Spec.Values,
		APIs:       p.apis(),
	}}
	objects, values, err := helm.Render(set.Chart)
	if err != nil {
		return nil, err
	}
	objects, set.Notes, err = p.fit(def, objects)
	if err != nil {
		return nil, err
	}
	objects, err = chart.Patch(append(objects, extra...), target.Spec.Patches, target.Spec.Namespace)
	if err != nil {
		return nil, err
	}
	kube.Sort(objects)
	for _, o := range objects {
		if WaitsFor(o) == "" {
			set.Released = append(set.Released, o)
			continue
		}
		unstructured.RemoveNestedField(o.Object, "metadata", "annotations", helm.ReleaseNameAnnotation)
		unstructured.RemoveNestedField(o.Object, "metadata", "annotations", helm.ReleaseNamespaceAnnotation)
		kube.Label(o, helm.ManagedByLabel, kube.FieldManager)
		set.Gated = append(set.Gated, o)
	}
	// The values count too, so that `helm get values` and the history never lag behind the intent.
	set.Digest = kube.Digest(set.Released, target.Version, target.Spec.Over(record.Spec{}).Values)
	if def.Certificate != nil && set.issued() == nil && slices.ContainsFunc(set.Released, func(o *kube.Object) bool {
		return kube.Is(o, kube.Service) && o.GetName() == def.Certificate.Services[0]
	}) {
		set.Lifetime, err = lifetime(values)
	}
	return set, err
}

func lifetime(values map[string]any) (time.Duration, error) {
	text, _, _ := unstructured.NestedString(values, "certificates", "lifetime")
	duration, err := time.ParseDuration(text)
	if err != nil || duration < certs.MinLifetime {
		return 0, fmt.Errorf("certificates.lifetime is %q; give a duration between %s and 290 years, such as 8760h", text, certs.MinLifetime)
	}
	return duration, nil
}
