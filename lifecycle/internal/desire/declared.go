package desire

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/charts"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// adopted stands for the inputs and the basis of a release that someone else rendered from another chart or other values.
const adopted = "adopted"

// recipe is all that a declared add-on's render is made from, beside the cluster.
type recipe struct {
	target record.Target
	row    v1alpha1.ChartVersion
	from   sources
	// own are the definition's values under the Addon's, and values are all layers.
	own, values map[string]any
	// again says that the same inputs have been deployed before, so that nobody has asked for this render.
	again bool
}

func (r *Renderer) recipe(ctx context.Context, target record.Target, row v1alpha1.ChartVersion, request Request) (recipe, error) {
	var planned *kube.Object
	if request.Adoption != nil {
		planned = request.Adoption.Values
	}
	from, err := r.readSources(ctx, target.Spec, planned)
	defaults := r.defaults()
	return recipe{
		target: target, row: row, from: from, own: values.Layer(defaults, target.Spec.Values),
		values: values.Layer(values.Layer(defaults, from.values), target.Spec.Values),
	}, err
}

// defaults are the definition's values.
func (r *Renderer) defaults() (defaults map[string]any) {
	if declared := r.Def.Declared.Values; declared != nil {
		_ = json.Unmarshal(declared.Raw, &defaults) // A definition whose values are no map has a flaw, and is not followed.
	}
	return defaults
}

// inputs includes the spec's own layer, so that a revision never lags behind the Addon.
func (c recipe) inputs() string {
	spec := c.target.Spec
	return kube.Digest(charts.Key(c.row), c.values, spec.Namespace, values.Copy(spec.Values),
		slices.Concat(spec.ValuesFrom), slices.Concat(spec.Patches), slices.Concat(spec.ExtraObjects))
}

// basis sums up what the user controls beside the spec.
func (r *Renderer) basis(from sources) string {
	if r.Def.BuiltIn() {
		return from.digest()
	}
	return kube.Digest(r.Def.Declared.Versions, r.defaults(), from.digest())
}

// renderWanted completes a target of a declared add-on. It renders only if no earlier render was made from the same things.
func (r *Renderer) renderWanted(ctx context.Context, target record.Target, in Input) (record.Target, *Set, error) {
	version, _ := r.Def.Version(target.Version)
	c, err := r.recipe(ctx, target, *version.Declared, in.Request)
	if err != nil {
		return target, nil, err
	}
	target.Basis = r.basis(c.from)
	candidates := []*record.Target{in.Request.Revision, in.Record.Installed(), in.Record.Proven}
	if in.Request.Adoption != nil {
		taken, err := r.adoptedTarget(ctx, c, in.Request)
		if err != nil {
			return target, nil, err
		}
		candidates = []*record.Target{taken}
	}
	inputs := c.inputs()
	for _, earlier := range candidates {
		if earlier == nil || earlier.Frozen.Inputs != inputs {
			continue
		}
		c.again = true
		set, err := r.reuse(ctx, *earlier, c, in)
		if set != nil || err != nil {
			target.Digest, target.Frozen = earlier.Digest, earlier.Frozen
			return target, set, err
		}
	}
	set, err := r.renderFresh(ctx, c, in.Request)
	if err != nil {
		return target, nil, err
	}
	target.Digest, target.Frozen = set.Digest, set.Declared.Frozen
	return target, set, nil
}

// reuse returns an earlier render of the same inputs, unless it is lost or the cluster has changed since.
func (r *Renderer) reuse(ctx context.Context, earlier record.Target, c recipe, in Input) (*Set, error) {
	fits := earlier.Frozen.Kubernetes == c.target.Kubernetes
	if asked := earlier.Frozen.APIs; fits && len(asked) > 0 {
		served, err := chart.Serves(ctx, r.Cluster, slices.Collect(maps.Keys(asked)))
		if err != nil {
			return nil, err
		}
		fits = maps.Equal(served, asked)
	}
	// A change that is under way brings APIs itself, and is finished as it was begun.
	underWay := in.Record.Progress != nil && in.Record.Progress.Failure == nil && in.Record.Progress.Digest == earlier.Digest
	if !fits && !underWay && earlier.Frozen.TakenFrom > 0 {
		archive, err := r.archive(ctx, c.row, in.Request)
		fits = err != nil || archive.Incomplete
	}
	if !fits && !underWay {
		return nil, nil
	}
	return r.frozenRender(ctx, earlier)
}

// frozenRender returns nil when no revision holds the target's render any more.
func (r *Renderer) frozenRender(ctx context.Context, target record.Target) (*Set, error) {
	if i := slices.IndexFunc(r.frozen, func(set *Set) bool { return set.Digest == target.Digest }); i >= 0 {
		return r.frozen[i], nil
	}
	set, err := r.storedRender(ctx, target, nil)
	if set == nil || set.Declared == nil {
		return nil, err
	}
	kubernetes, _ := version.ParseGeneric(target.Kubernetes) // It comes from the API server.
	set.Released = stillServed(set.Released, kubernetes)
	return r.freeze(set), nil
}

func (r *Renderer) freeze(set *Set) *Set {
	r.frozen = append(r.frozen[max(0, len(r.frozen)+1-keptRenders):], set)
	return set
}

// stillServed moves objects from APIs that Kubernetes has removed to their successors, and drops those that have none.
func stillServed(objects []*kube.Object, kubernetes *version.Version) []*kube.Object {
	return slices.DeleteFunc(objects, func(o *kube.Object) bool {
		successor, removed := upgrade.Removed(o.GetAPIVersion(), o.GetKind(), kubernetes)
		if removed {
			o.SetAPIVersion(successor)
		}
		return removed && successor == ""
	})
}

// renderDeployed renders again only what the release has lost, from the chart that it was made from.
func (r *Renderer) renderDeployed(ctx context.Context, target record.Target) (*Set, error) {
	if set, err := r.frozenRender(ctx, target); set != nil || err != nil {
		return set, err
	}
	row := v1alpha1.ChartVersion{Version: target.Version, Chart: r.Def.Name, Digest: target.Frozen.Chart}
	if listed, found := r.Def.Version(target.Version); found && cmp.Or(listed.Declared.Digest, row.Digest) == row.Digest {
		row = *listed.Declared
	}
	c, err := r.recipe(ctx, target, row, Request{})
	if err != nil {
		return nil, err
	}
	c.again = true
	return r.renderFresh(ctx, c, Request{})
}

func (r *Renderer) renderFresh(ctx context.Context, c recipe, request Request) (*Set, error) {
	heads, err := helm.Heads(ctx, r.Cluster, r.release(c.target))
	if err != nil {
		return nil, err
	}
	// Helm's history decides whether this is an upgrade.
	revision, upgrade := helm.Last(heads).Revision+1, helm.EverDeployed(heads)
	return r.once(kube.Digest(c.inputs(), c.target.Kubernetes, revision), func() (*Set, error) {
		archive, err := r.archive(ctx, c.row, request)
		if err != nil {
			return nil, err
		}
		render := func() (*chart.Output, error) { return r.renderArchive(ctx, archive, c, revision, upgrade) }
		output, err := render()
		if err == nil && c.again {
			err = r.keepRandomKeys(ctx, c.target.Spec.Namespace, output, render)
		}
		if err != nil {
			return nil, c.from.hide(err)
		}
		// Even the keys of what valuesFrom reads may be secret.
		output.UnknownKeys = slices.DeleteFunc(output.UnknownKeys, func(key string) bool {
			path, _ := values.ParsePath(key) // What is no path is none of the user's own.
			_, own := values.Get(c.own, path)
			return !own || len(path) == 0
		})
		frozen := chart.Frozen{Chart: archive.Digest, Inputs: c.inputs(), Kubernetes: c.target.Kubernetes, APIs: output.Asked}
		set, err := r.newSet(helm.Outline(archive, r.release(c.target), c.target.Kubernetes, c.values), c.row, frozen, output)
		if err != nil {
			return nil, c.from.hide(err)
		}
		set.noteSensitive(c.from, c.own)
		return r.freeze(set), nil
	})
}

func (r *Renderer) renderArchive(ctx context.Context, archive *chart.Archive, c recipe, revision int, upgrade bool) (*chart.Output, error) {
	apis, err := chart.ServedAPIs(ctx, r.Cluster)
	if err != nil {
		return nil, err
	}
	return r.renderWith(ctx, archive, c, revision, upgrade, apis)
}

func (r *Renderer) renderWith(
	ctx context.Context, archive *chart.Archive, c recipe, revision int, upgrade bool, apis []string,
) (*chart.Output, error) {
	if archive.Incomplete {
		return nil, &chart.Error{Message: fmt.Sprintf(
			"its chart comes from the Helm release, where Helm stores no subcharts; give the whole chart first: addonctl update %s --chart CHART",
			shell.Quote(r.Def.Name))}
	}
	extra, _ := extraObjects(c.target.Spec) // Validate has checked them.
	return chart.Render(ctx, r.Cluster, chart.Input{
		Archive: archive, Namespace: c.target.Spec.Namespace, Release: r.Def.Release(), Revision: revision, Upgrade: upgrade,
		Kubernetes: c.target.Kubernetes, APIs: slices.Concat(apis, r.comingAPIs()),
		Values: c.values, Patches: c.target.Spec.Patches, Extra: extra,
	})
}

func (r *Renderer) comingAPIs() []string {
	if r.Coming == nil {
		return nil
	}
	var apis []string
	for _, need := range r.Def.Needs {
		apis = append(apis, need.API)
	}
	for _, crd := range r.Coming.CRDs {
		spec := kube.As[apiextensionsv1.CustomResourceDefinition](crd).Spec
		for _, version := range spec.Versions {
			apis = append(apis, spec.Group+"/"+version.Name, spec.Group+"/"+version.Name+"/"+spec.Names.Kind)
		}
	}
	return apis
}

func (r *Renderer) newSet(source helm.Chart, row v1alpha1.ChartVersion, frozen chart.Frozen, output *chart.Output) (*Set, error) {
	placer := placer{def: r.Def, release: source.Release, mapper: r.Cluster.RESTMapper(), crds: output.CRDs}
	if r.Coming != nil {
		placer.crds = slices.Concat(output.CRDs, r.Coming.CRDs)
	}
	if err := cmp.Or(placer.released(output.Objects), placer.hooks(output.Hooks)); err != nil {
		return nil, err
	}
	declared := &helm.Declared{
		Row: row, Values: r.Def.Declared.Values, Frozen: frozen, CRDDigest: kube.Digest(output.CRDs), UnknownKeys: output.UnknownKeys,
	}
	for _, crd := range output.CRDs {
		declared.CRDs = append(declared.CRDs, crd.GetName())
		if conversionClient(crd) != nil {
			declared.Converted = append(declared.Converted, crd.GetName())
		}
	}
	set := &Set{Def: r.Def, Chart: source, Released: output.Objects, Hooks: output.Hooks, Declared: declared, Unserved: placer.unserved}
	set.Digest = kube.Digest(set.Released, set.Hooks, declared.CRDDigest, frozen.Inputs)
	r.crds, r.crdsOf = output.CRDs, set.Digest
	return set, nil
}

// archive finds a row's chart: in the command, in the cluster, or at its source.
func (r *Renderer) archive(ctx context.Context, row v1alpha1.ChartVersion, request Request) (*chart.Archive, error) {
	for _, given := range request.Charts {
		if row.Digest != "" && (given.Digest == row.Digest || given.ManifestDigest == row.Digest) {
			return given, nil
		}
	}
	stored, err := StoredChart(ctx, r.Cluster, row)
	if stored != nil || err != nil {
		return stored, err
	}
	cause := errors.New("a hub fetches nothing for its members")
	if r.Fetch != nil {
		r.fetched, cause = r.Fetch(ctx, r.Def, row)
	}
	if cause == nil {
		return r.fetched, nil
	}
	return nil, &report.FindingError{Finding: addon.Finding{
		Code: addon.ChartUnavailable, Severity: addon.Error, Object: addon.ObjectRef{Kind: v1alpha1.DefinitionKind, Name: r.Def.Name},
		Message: fmt.Sprintf("the chart %s %s is not stored in the cluster, and was not fetched: %v", row.Chart, row.Version, cause),
		Remedy:  "cure that, or store the chart from your own machine: addonctl apply -f DEFINITION",
	}}
}

// StoredChart returns a row's chart, or nil if the cluster does not hold it.
func StoredChart(ctx context.Context, c *kube.Cluster, row v1alpha1.ChartVersion) (*chart.Archive, error) {
	digest, err := charts.Find(ctx, c, charts.Key(row))
	if digest == "" {
		return nil, err
	}
	return charts.Load(ctx, c, digest)
}
