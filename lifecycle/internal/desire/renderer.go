package desire

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	// keptRenders covers the desired state, what runs, and every revision that a rollback may go to.
	keptRenders = 6
	// attemptLife is how long the result of a render that may have read the cluster, or of a fetch, is used again.
	attemptLife = time.Minute
	// slowFailureLife keeps a chart that renders for ever from taking up most of its add-on's time.
	slowFailureLife = 30 * time.Minute
)

// Renderer renders one add-on, and keeps the last few results.
type Renderer struct {
	Cluster *kube.Cluster
	Def     *addon.Definition
	// Fetch gets a chart that is not stored in the cluster. It is nil for a caller who may fetch nothing.
	Fetch func(context.Context, *addon.Definition, v1alpha1.ChartVersion) (*chart.Archive, error)
	// Coming is what other add-ons of the same command are about to bring, or nil.
	Coming *Coming
	// Cache may be nil.
	Cache *kube.Cache

	attempts []attempt
	// frozen holds the renders of a declared add-on that were last used.
	frozen []*Set
	// fetched is the chart of the last fetch, until it is stored.
	fetched *chart.Archive
	// crds are those of the render with the digest crdsOf. They are large, and are dropped once the cluster has them.
	crds   []*kube.Object
	crdsOf string
	// rightCRDs holds, by name, the resourceVersion and add-on version at which each CRD last needed nothing.
	rightCRDs sync.Map
}

// Coming lets a plan be made before the add-ons that it needs are there.
type Coming struct{ CRDs []*kube.Object }

// attempt is one render, which may have failed.
type attempt struct {
	key   string
	until time.Time
	set   *Set
	err   error
}

// once returns the result of an earlier attempt with the same key, or makes one. A failed request is not remembered.
func (r *Renderer) once(key string, render func() (*Set, error)) (*Set, error) {
	r.attempts = slices.DeleteFunc(r.attempts, func(a attempt) bool { return !r.Def.BuiltIn() && time.Now().After(a.until) })
	if i := slices.IndexFunc(r.attempts, func(a attempt) bool { return a.key == key }); i >= 0 {
		return r.attempts[i].set, r.attempts[i].err
	}
	began := time.Now()
	set, err := render()
	life := attemptLife
	if errors.As(err, new(*chart.Error)) && time.Since(began) > chart.MaxRenderTime/2 {
		life = slowFailureLife
	}
	if err == nil || !failedRequest(err) {
		r.attempts = append(r.attempts[max(0, len(r.attempts)+1-keptRenders):], attempt{key, time.Now().Add(life), set, err})
	}
	return set, err
}

// failedRequest reports whether an error comes from a request, and not from a chart that cannot be rendered or found.
func failedRequest(err error) bool {
	return err != nil && !errors.As(err, new(*chart.Error)) && !errors.As(err, new(*report.FindingError))
}

// Render returns the render of a target that has been deployed: the stored one, or else a new one.
func (r *Renderer) Render(ctx context.Context, target record.Target) (*Set, error) {
	if !r.Def.BuiltIn() {
		return r.renderDeployed(ctx, target)
	}
	fresh, err := r.renderBuiltIn(ctx, target)
	if target.Digest == "" || err == nil && fresh.Digest == target.Digest {
		return fresh, err
	}
	stored, storedErr := r.storedRender(ctx, target, fresh)
	if stored != nil || storedErr != nil && !apierrors.IsForbidden(storedErr) {
		return stored, storedErr
	}
	return fresh, err
}

func (r *Renderer) renderBuiltIn(ctx context.Context, target record.Target) (*Set, error) {
	from, err := r.readSources(ctx, target.Spec, nil)
	if err != nil {
		return nil, err
	}
	own := target.Spec.Values
	if from.values != nil {
		target.Spec.Values = values.Merge(values.Normalize(from.values), own)
	}
	target.Digest, target.Basis, target.Spec.Version = "", "", ""
	platform, err := ReadPlatform(ctx, r.Cluster, target.Spec)
	if err == nil {
		err = platform.lookForNamespaces(ctx, r.Cluster, r.Def, target.Spec)
	}
	if err != nil {
		return nil, err
	}
	return r.once(kube.Digest(target, own, platform), func() (*Set, error) {
		extra, _ := extraObjects(target.Spec) // Validate has checked them.
		placer := placer{def: r.Def, release: r.release(target)}
		if len(extra) > 0 {
			placer.mapper = r.Cluster.RESTMapper()
		}
		if err := placer.released(extra); err != nil {
			return nil, err
		}
		set, err := platform.render(r.Def, target, extra)
		if errors.As(err, new(*report.FindingError)) {
			return nil, err
		}
		if from.values != nil {
			err = cmp.Or(validateValues(r.Def, target.Spec.Values), err)
		}
		if err != nil {
			return nil, &chart.Error{Message: from.hide(err).Error()}
		}
		set.Unserved = placer.unserved
		set.noteSensitive(from, own)
		return set, nil
	})
}

func (r *Renderer) release(target record.Target) helm.Name {
	return helm.Name{Namespace: target.Spec.Namespace, Name: r.Def.Release()}
}

// storedRender returns nil when no revision holds the target's render any more.
func (r *Renderer) storedRender(ctx context.Context, target record.Target, fresh *Set) (*Set, error) {
	heads, err := helm.Heads(ctx, r.Cluster, r.release(target))
	head := helm.Newest(heads, target.Digest)
	if i := slices.IndexFunc(heads, func(h helm.Head) bool { return h.Revision == target.Frozen.TakenFrom }); head.Revision == 0 && i >= 0 {
		return r.adoptedRender(heads[i], target)
	}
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
	set := fromRevision(r.Def, target.Digest, revision)
	if revision.Note.Format == 1 && fresh != nil {
		// Format 1 stored only the release's own objects.
		set.Gated, set.Lifetime = fresh.Gated, fresh.Lifetime
	}
	return set, nil
}
