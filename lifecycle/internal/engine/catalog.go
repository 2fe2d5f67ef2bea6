package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// LoadCatalog returns the engine's catalogue with the cluster's declared add-ons, each after those that it needs.
// If an AddonDefinition is deleted, the copy in the record is used, provided that the add-on has an Addon or is among the names.
func (e *Engine) LoadCatalog(ctx context.Context, names ...string) (addon.Catalog, error) {
	var definitions v1alpha1.AddonDefinitionList
	addons := &metav1.PartialObjectMetadataList{}
	addons.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.Kind + "List"))
	for _, list := range []client.ObjectList{&definitions, addons} {
		err := e.Cluster.List(ctx, list)
		if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
	}
	defs := slices.Clone(e.Catalog)
	for _, definition := range definitions.Items {
		if defs.Find(definition.Name) == nil {
			defs = append(defs, Declare(definition.Name, definition.Spec))
		}
	}
	for _, a := range addons.Items {
		names = append(names, a.Name)
	}
	for _, name := range names {
		if defs.Find(name) != nil || len(validation.IsDNS1123Label(name)) > 0 {
			continue
		}
		stored, err := record.Load(ctx, e.Cluster, name)
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		if err == nil && stored.Definition != nil {
			defs = append(defs, Declare(name, *stored.Definition))
		}
	}
	return Order(defs), nil
}

// Declare builds an add-on from a definition in the cluster. One that is not valid has a flaw, and no versions.
func Declare(name string, spec v1alpha1.AddonDefinitionSpec) *addon.Definition {
	def, err := catalog.Declare(name, spec)
	if err != nil {
		return &addon.Definition{Name: name, Title: name, Declared: &spec, Flaw: strings.ReplaceAll(err.Error(), "\n", "; ")}
	}
	return def
}

// Order sorts a catalogue from the cluster. The add-ons of a cycle get a flaw, and hold up no others.
func Order(defs addon.Catalog) addon.Catalog {
	for {
		ordered, err := catalog.Order(defs)
		var cycle *catalog.CycleError
		if !errors.As(err, &cycle) {
			return ordered
		}
		defs = slices.Clone(defs)
		for i, def := range defs {
			if slices.Contains(cycle.Names, def.Name) {
				flawed := *def
				flawed.Flaw, flawed.Needs = cycle.Error(), nil
				defs[i] = &flawed
			}
		}
	}
}

// followDefinition reads the AddonDefinition again under the Lease. With a stale one, the pass would undo another writer's change of chart.
func (r *Reconciler) followDefinition(ctx context.Context, request desire.Request) error {
	if r.def.BuiltIn() || request.Definition != nil {
		return nil
	}
	var live v1alpha1.AddonDefinition
	if err := r.engine.Cluster.Get(ctx, client.ObjectKey{Name: r.name}, &live); err != nil || SameDefinition(live.Spec, *r.def.Declared) {
		return ignoreForbidden(client.IgnoreNotFound(err))
	}
	if r.policy.Caller == Manager {
		return errStaleDefinition // Its watches follow the definition too, so it starts anew.
	}
	r.def, r.recent, r.preflightHash = Declare(r.name, live.Spec), nil, ""
	r.reader.Renderer = &desire.Renderer{Cluster: r.engine.Cluster, Def: r.def, Fetch: r.engine.Fetch}
	return nil
}

// SameDefinition compares the content, since the same values may be spelt in different JSON.
func SameDefinition(a, b v1alpha1.AddonDefinitionSpec) bool {
	content := func(spec v1alpha1.AddonDefinitionSpec) string {
		return kube.Digest(kube.From(&v1alpha1.AddonDefinition{Spec: spec}, kube.AddonDefinition))
	}
	return content(a) == content(b)
}
