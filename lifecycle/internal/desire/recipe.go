package desire

import (
	"context"
	"encoding/json"
	"slices"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/charts"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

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

// inputs is the digest of the recipe. The spec's own values count separately, so that every change of them makes a revision.
func (c recipe) inputs() string {
	spec := c.target.Spec
	return kube.Digest(charts.Key(c.row), c.values, spec.Namespace, values.Copy(spec.Values),
		slices.Concat(spec.ValuesFrom), slices.Concat(spec.Patches), slices.Concat(spec.ExtraObjects))
}

// basis is the digest of the user's input outside the spec: what valuesFrom reads, and a definition's versions and values.
func (r *Renderer) basis(from sources) string {
	if r.Def.BuiltIn() {
		return from.digest()
	}
	return kube.Digest(r.Def.Declared.Versions, r.defaults(), from.digest())
}
