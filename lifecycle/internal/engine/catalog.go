package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/store/charts"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// LoadCatalog returns the engine's catalogue with the cluster's declared add-ons, each after those that it needs.
// An add-on whose AddonDefinition is deleted has the one in its record, if it has an Addon or is among the names.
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

// PruneCharts deletes the stored charts that no definition and no revision names, and that are older than the grace.
// A caller who may not read every release deletes none.
func (e *Engine) PruneCharts(ctx context.Context, grace time.Duration) ([]report.Step, error) {
	stored, err := charts.List(ctx, e.Cluster)
	if len(stored) == 0 {
		return nil, ignoreForbidden(err)
	}
	var definitions v1alpha1.AddonDefinitionList
	if err := e.Cluster.List(ctx, &definitions); client.IgnoreNotFound(err) != nil {
		return nil, ignoreForbidden(err)
	}
	for _, definition := range definitions.Items {
		for _, row := range definition.Spec.Versions {
			stored = slices.DeleteFunc(stored, func(s charts.Stored) bool { return s.Has(charts.Key(row)) })
		}
	}
	stored = slices.DeleteFunc(stored, func(s charts.Stored) bool { return grace > 0 && e.Cluster.Now().Sub(s.Created) < grace })
	if len(stored) == 0 {
		return nil, nil
	}
	inUse, err := helm.ChartsInUse(ctx, e.Cluster, metav1.NamespaceAll)
	if err != nil {
		return nil, ignoreForbidden(err)
	}
	var steps []report.Step
	for _, s := range stored {
		if inUse(s.Digest) {
			continue
		}
		if err := charts.Delete(ctx, e.Cluster, s.Digest); err != nil {
			return steps, ignoreForbidden(err)
		}
		step := report.Step{Action: report.Delete, Object: charts.Ref(s.Digest), Reason: "no revision or definition names it any more"}
		e.progress(report.Progress{Step: &step})
		steps = append(steps, step)
	}
	return steps, nil
}

func ignoreForbidden(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

// Login reads a pull Secret, which may be nil.
func Login(ctx context.Context, c client.Reader, ref *v1alpha1.SecretReference) (*corev1.Secret, error) {
	if ref == nil {
		return nil, nil
	}
	login := &corev1.Secret{}
	if err := c.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, login); err != nil {
		return nil, fmt.Errorf("read the pull Secret %s/%s: %w", ref.Namespace, ref.Name, err)
	}
	return login, nil
}

// Fetcher returns an Engine's Fetch. base says what the caller may use beside a definition's pull Secret.
func Fetcher(c client.Reader, base chart.Source) func(context.Context, *addon.Definition, v1alpha1.ChartVersion) (*chart.Archive, error) {
	return func(ctx context.Context, def *addon.Definition, row v1alpha1.ChartVersion) (_ *chart.Archive, err error) {
		source := base
		source.Chart, source.Repo, source.Version, source.Digest = row.Chart, row.Repo, row.Version, row.Digest
		// A path in the cluster's definition is one on the machine of whoever wrote it.
		if row.Repo == "" && !strings.Contains(row.Chart, "://") {
			return nil, errors.New("it is a path, which only the command that writes the definition can read")
		}
		if source.Login, err = Login(ctx, c, def.Declared.PullSecret); err != nil {
			return nil, err
		}
		return chart.Fetch(ctx, source)
	}
}
