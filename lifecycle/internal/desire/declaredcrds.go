package desire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// CRDs returns those of a declared add-on's render. No revision stores them, so this may render the stored chart again.
func (r *Renderer) CRDs(ctx context.Context, set *Set) ([]*kube.Object, error) {
	if set == nil || set.Declared == nil || len(set.Declared.CRDs) == 0 {
		return nil, nil
	}
	if r.crdsOf == set.Digest {
		return r.crds, nil
	}
	heads, err := helm.Heads(ctx, r.Cluster, set.Chart.Release)
	if err != nil {
		return nil, err
	}
	target := record.Target{
		Version: set.Declared.Row.Version, Kubernetes: set.Chart.Kubernetes, Digest: set.Digest, Frozen: set.Declared.Frozen,
	}
	if i := slices.IndexFunc(heads, func(h helm.Head) bool { return h.Revision == target.Frozen.TakenFrom }); i >= 0 {
		_, err := r.adoptedRender(heads[i], target)
		return r.crds, err
	}
	revision, err := helm.Read(r.Cluster, helm.Newest(heads, set.Digest))
	if err == nil && revision.Note.Spec != nil {
		target.Spec, err = record.SpecOf(r.Def, *revision.Note.Spec)
	}
	if err != nil {
		return nil, err
	}
	archive, err := r.archive(ctx, set.Declared.Row, Request{})
	if err != nil {
		return nil, err
	}
	output, err := r.renderArchive(ctx, archive, recipe{target: target, values: set.Chart.Values}, len(heads), true)
	if err != nil {
		return nil, Secrets{set}.Error(err)
	}
	r.crds, r.crdsOf = output.CRDs, set.Digest
	return r.crds, nil
}

// declaredCRDs says what each CRD should be. It reads only the metadata of one that has not changed since it was last right.
func (r *Renderer) declaredCRDs(ctx context.Context, want *Desired, stored record.Record) ([]CRD, error) {
	names := slices.Sorted(maps.Keys(stored.CRDs))
	if want.Set != nil {
		names = want.Set.Declared.CRDs
	} else if !want.Purge {
		return nil, nil
	}
	crds := make([]CRD, len(names))
	reads, readCtx := errgroup.WithContext(ctx)
	for i, name := range names {
		reads.Go(func() (err error) {
			crds[i], err = r.readCRD(readCtx, want.Set, name, stored.RightCRDs[name])
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	if want.Set == nil {
		crds = slices.DeleteFunc(crds, func(crd CRD) bool { return r.labelledForOther(crd.Live) != "" })
	}
	if want.Set == nil || !slices.ContainsFunc(crds, func(crd CRD) bool { return crd.Right == "" }) {
		r.crds, r.crdsOf = nil, ""
		return crds, nil
	}
	rendered, err := r.CRDs(ctx, want.Set)
	if failedRequest(err) && !errors.Is(err, helm.ErrDamaged) {
		return nil, err
	}
	for i, crd := range crds {
		switch at := slices.IndexFunc(rendered, func(o *kube.Object) bool { return o.GetName() == crd.Name }); {
		case crd.Right != "":
		case at >= 0:
			crds[i], err = r.compareCRD(ctx, want, rendered[at], crd)
			if err != nil {
				return nil, err
			}
		case crd.Live == nil:
			want.Notes = append(want.Notes, addon.Finding{
				Code: addon.Drifted, Severity: addon.Error, Object: kube.Named(kube.CRD, "", crd.Name).ObjectRef,
				Message: fmt.Sprintf("it was deleted, and the chart does not give it again: %v", cmp.Or(err, errors.New("it is not rendered"))),
				Remedy:  "addonctl update " + shell.Quote(r.Def.Name) + " --chart CHART",
			})
		}
	}
	return crds, nil
}

// rightState is a digest of the live CRD and the wanted one. While it stays the same, they need not be compared again.
func (c CRD) rightState(set *Set) string {
	return kube.Digest(set.Declared.CRDDigest, set.Declared.Row.Version, c.Holder,
		c.Live.GetUID(), c.Live.GetGeneration(), c.Live.GetLabels(), c.Live.GetAnnotations())
}

func (r *Renderer) labelledForOther(live *kube.Object) string {
	if live == nil || live.GetLabels()[addon.AddonLabel] == r.Def.Name {
		return ""
	}
	return live.GetLabels()[addon.AddonLabel]
}

func (r *Renderer) readCRD(ctx context.Context, set *Set, name, lastRight string) (crd CRD, err error) {
	crd.Name = name
	id, read := kube.Named(kube.CRD, "", name), kube.Get
	whole := set == nil || lastRight == "" || slices.Contains(set.Declared.Converted, name)
	if !whole {
		read = kube.GetMetadata
	}
	crd.Live, err = read(ctx, r.Cluster, id)
	if crd.Live == nil || set == nil {
		return crd, err
	}
	// The add-on that came first looks after a CRD that two of them bring, for as long as it is enabled.
	if other := r.labelledForOther(crd.Live); other != "" {
		stored, err := record.Load(ctx, r.Cluster, other)
		if err != nil {
			return crd, err
		}
		if stored.Applied != nil {
			crd.Holder = other
		}
	}
	if crd.rightState(set) == lastRight {
		crd.Right = lastRight
	} else if !whole {
		crd.Live, err = kube.Get(ctx, r.Cluster, id)
	}
	return crd, err
}
