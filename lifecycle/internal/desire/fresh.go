package desire

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

func (r *Renderer) renderFresh(ctx context.Context, c recipe, request Request) (*Set, error) {
	heads, err := helm.Heads(ctx, r.Cluster, r.release(c.target))
	if err != nil {
		return nil, err
	}
	if request.Adoption.Moves() {
		heads = request.Adoption.Heads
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
			path, _ := values.ParsePath(key) // A key that does not parse is dropped below.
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
