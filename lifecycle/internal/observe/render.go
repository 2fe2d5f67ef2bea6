package observe

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

// keptRenders covers the goal, what runs, and every revision that a rollback may go to.
const keptRenders = 6

type rendering struct {
	target record.Target
	set    *desired.Set
}

// Render renders a target. For one that was deployed from another chart it returns the render that the release stored.
func (o *Observer) Render(ctx context.Context, target record.Target) (*desired.Set, error) {
	digest := target.Digest
	target.Digest = ""
	fresh, err := o.renderChart(target)
	if digest == "" || err == nil && fresh.Digest == digest {
		return fresh, err
	}
	stored, storedErr := o.storedRender(ctx, helm.Name{Namespace: target.Spec.Namespace, Name: o.Def.Release()}, digest, fresh)
	if stored != nil || storedErr != nil {
		return stored, storedErr
	}
	return fresh, err
}

func (o *Observer) renderChart(target record.Target) (*desired.Set, error) {
	for _, r := range o.renders {
		if r.target.Same(&target) && r.target.Kubernetes == target.Kubernetes {
			return r.set, nil
		}
	}
	set, err := desired.Render(o.Def, target)
	if err == nil {
		o.renders = append(o.renders[max(0, len(o.renders)+1-keptRenders):], rendering{target, set})
	}
	return set, err
}

// storedRender returns nil when no revision holds the digest any more, or the caller may not read it.
func (o *Observer) storedRender(ctx context.Context, name helm.Name, digest string, fresh *desired.Set) (*desired.Set, error) {
	heads, err := helm.Heads(ctx, o.Cluster, name)
	if apierrors.IsForbidden(err) {
		return nil, nil
	}
	head := helm.Newest(heads, digest)
	if head.Revision == 0 {
		return nil, err
	}
	revision, err := helm.Read(o.Cluster, head)
	if errors.Is(err, helm.ErrDamaged) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	set := desired.FromRevision(o.Def, digest, revision)
	if revision.Note.Format == 1 && fresh != nil {
		// Format 1 stored only the release's own objects.
		set.Gated, set.Lifetime = fresh.Gated, fresh.Lifetime
	}
	return set, nil
}
