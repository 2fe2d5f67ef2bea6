package desire

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
)

// adopted stands for the inputs and the basis of a release that someone else rendered from another chart or other values.
const adopted = "adopted"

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
	underWay := in.Record.Progress.UnderWay(earlier.Digest)
	if !fits && !underWay && earlier.Frozen.TakenFrom > 0 {
		archive, err := r.archive(ctx, c.row, in.Request)
		fits = err != nil || archive.Incomplete
	}
	if !fits && !underWay {
		return nil, nil
	}
	return r.earlierRender(ctx, earlier, in.Request.Adoption)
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

// renderDeployed returns the stored render of a target. If no revision holds it any more, it renders the same chart again.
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

func (r *Renderer) completeDeclared(ctx context.Context, want *Desired, in Input) (err error) {
	if want.Set != nil {
		want.Released = want.Set.Released
		if r.fetched != nil && r.fetched.Digest == want.Target.Frozen.Chart && !in.Record.Installed().Same(want.Target) {
			want.Fetched = r.fetched
		} else {
			r.fetched = nil
		}
		err = r.findBefore(ctx, want, in)
	}
	if err == nil {
		want.CRDs, err = r.declaredCRDs(ctx, want, in.Record)
	}
	return err
}

func (r *Renderer) findBefore(ctx context.Context, want *Desired, in Input) (err error) {
	switch progress := in.Record.Progress; {
	case in.Request.Adoption != nil && want.Target.Frozen.TakenFrom == in.Request.Adoption.Deployed.Revision:
		want.Adopted, want.Before = want.Target, want.Set
	case in.Request.Adoption != nil:
		before := *want.Target
		before.Spec.Values, before.Spec.Patches, before.Spec.ExtraObjects = map[string]any{}, nil, nil
		want.Adopted, err = r.adoptedTarget(ctx, recipe{target: before}, in.Request)
		if err != nil {
			return err
		}
		crds, crdsOf := r.crds, r.crdsOf
		want.Before, err = r.earlierRender(ctx, *want.Adopted, in.Request.Adoption)
		r.crds, r.crdsOf = crds, crdsOf
	case want.Installed != want.Set:
		want.Before = want.Installed
	case progress != nil && progress.From != "":
		before := *want.Target
		before.Digest, before.Frozen = progress.From, chart.Frozen{}
		if in.Record.Proven != nil && in.Record.Proven.Digest == progress.From {
			before = *in.Record.Proven
		}
		want.Before, err = r.frozenRender(ctx, before)
	}
	return err
}
