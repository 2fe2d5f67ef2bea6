package desire

import (
	"context"
	"errors"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// keptRenders covers the desired state, what runs, and every revision that a rollback may go to.
const keptRenders = 6

// Renderer renders one add-on, and keeps the last few results.
type Renderer struct {
	// Cluster is read only for a render that a revision has stored.
	Cluster *kube.Cluster
	Def     *addon.Definition

	renders []rendering
	// rightCRDs holds, by name, the resourceVersion and add-on version at which each CRD last needed nothing.
	rightCRDs sync.Map
}

type rendering struct {
	target record.Target
	set    *Set
}

// Render renders a target. For one that was deployed from another chart it returns the render that the release stored.
func (r *Renderer) Render(ctx context.Context, target record.Target) (*Set, error) {
	digest := target.Digest
	target.Digest = ""
	fresh, err := r.renderChart(target)
	if digest == "" || err == nil && fresh.Digest == digest {
		return fresh, err
	}
	stored, storedErr := r.storedRender(ctx, helm.Name{Namespace: target.Spec.Namespace, Name: r.Def.Release()}, digest, fresh)
	if stored != nil || storedErr != nil {
		return stored, storedErr
	}
	return fresh, err
}

func (r *Renderer) renderChart(target record.Target) (*Set, error) {
	for _, kept := range r.renders {
		if kept.target.Same(&target) && kept.target.Kubernetes == target.Kubernetes {
			return kept.set, nil
		}
	}
	set, err := Render(r.Def, target)
	if err == nil {
		r.renders = append(r.renders[max(0, len(r.renders)+1-keptRenders):], rendering{target, set})
	}
	return set, err
}

// storedRender returns nil when no revision holds the digest any more, or the caller may not read it.
func (r *Renderer) storedRender(ctx context.Context, name helm.Name, digest string, fresh *Set) (*Set, error) {
	heads, err := helm.Heads(ctx, r.Cluster, name)
	if apierrors.IsForbidden(err) {
		return nil, nil
	}
	head := helm.Newest(heads, digest)
	if head.Revision == 0 {
		return nil, err
	}
	revision, err := helm.Read(r.Cluster, head)
	if errors.Is(err, helm.ErrDamaged) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	set := fromRevision(r.Def, digest, revision)
	if revision.Note.Format == 1 && fresh != nil {
		// Format 1 stored only the release's own objects.
		set.Gated, set.Lifetime = fresh.Gated, fresh.Lifetime
	}
	return set, nil
}
