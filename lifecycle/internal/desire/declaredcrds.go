package desire

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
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
			if crds[i], err = r.compareCRD(ctx, want, rendered[at], crd); err != nil {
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

// rightState changes whenever a CRD, or what is wanted of it, does.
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
	if crd.Live, err = read(ctx, r.Cluster, id); crd.Live == nil || set == nil {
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

// widened gives another add-on's CRD the chart's spec if that only adds to it, so that the two never undo each other.
func (c CRD) widened(set *Set, want, have *apiextensionsv1.CustomResourceDefinition) CRD {
	adds := len(upgrade.Drops(have, want))+len(unlisted(have, want)) > 0
	switch {
	case !adds:
		c.Right = c.rightState(set)
	case len(upgrade.Drops(want, have))+len(unlisted(want, have)) == 0 && upgrade.StorageVersion(want) == upgrade.StorageVersion(have):
		have.Spec.Versions = want.Spec.Versions
		c.Write = kube.From(have, kube.CRD)
	default:
		c.Refusal = &addon.Finding{
			Code: addon.NameTaken, Severity: addon.Error, Object: kube.Ref(c.Live),
			Message: "the add-on " + c.Holder + " brings this CRD too, and neither of the two holds all of the other",
			Remedy:  "update both add-ons to charts with the same CRD, or leave it out of one of them",
		}
	}
	return c
}

func conversionClient(crd *kube.Object) map[string]any {
	field, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "conversion", "webhook", "clientConfig")
	client, _ := field.(map[string]any)
	return client
}

func (r *Renderer) compareCRD(ctx context.Context, desired *Desired, rendered *kube.Object, out CRD) (CRD, error) {
	set, live := desired.Set, out.Live
	// Without a change of the chart's CRDs, a field beyond them is one that someone has added.
	changes := desired.Before != nil && desired.Before.Declared.CRDDigest != set.Declared.CRDDigest
	number := set.Declared.Row.Version
	rendered = rendered.DeepCopy()
	if client := conversionClient(rendered); client != nil && placeholder(client["caBundle"]) {
		delete(client, "caBundle")
		if live != nil && conversionClient(live)["caBundle"] != nil {
			client["caBundle"] = conversionClient(live)["caBundle"]
		}
	}
	want := kube.As[apiextensionsv1.CustomResourceDefinition](rendered)
	want.Annotations = labels.Merge(want.Annotations, map[string]string{addon.VersionAnnotation: number})
	if live == nil {
		return out.becoming(r.Def, forHelm(want, set), nil), nil
	}
	have := kube.As[apiextensionsv1.CustomResourceDefinition](kube.Opened(live))
	if out.Holder != "" {
		return out.widened(set, want, have), nil
	}
	if r.labelledForOther(live) != "" {
		delete(have.Annotations, addon.VersionAnnotation) // Another chart's version says nothing of this one's.
	}
	written, dropped := have.Annotations[addon.VersionAnnotation], upgrade.Drops(want, have)
	switch {
	case upgrade.Below(number, written):
		want, out.Why = have.DeepCopy(), fmt.Sprintf("it was written for %s %s, and a CRD is never downgraded", r.Def.Title, written)
	case written == "" && len(dropped)+len(unlisted(want, have)) > 0, written == number && !changes && len(dropped) > 0:
		want, out.Why = have.DeepCopy(), fmt.Sprintf("the CRD of %s %s would drop %s from users' objects",
			r.Def.Title, number, phrase.Some(append(dropped, unlisted(want, have)...)))
	case len(dropped) > 0:
		instances, err := kube.Instances(ctx, r.Cluster, live)
		if err != nil {
			return out, err
		}
		out.Refusal = lossOf(instances, dropped, kube.Ref(live))
	}
	if out.Refusal != nil {
		want = have.DeepCopy() // A rollback goes on without it.
	}
	if from, to := upgrade.StorageVersion(have), upgrade.StorageVersion(want); from != to {
		out.Moved = fmt.Sprintf("the objects of %s are now stored as %s, and no longer as %s", out.Name, to, from)
	}
	// Objects are rewritten only when the chart no longer knows the version that they are stored in.
	stored := func(version string) bool { return slices.Contains(have.Status.StoredVersions, version) }
	mustMigrate := slices.ContainsFunc(unlisted(want, have), stored)
	out = out.becoming(r.Def, forHelm(want, set), have)
	if r.changesNothing(ctx, out.Write, have) {
		out.Write = nil
	}
	if !mustMigrate {
		out.Stale = nil
	}
	if kube.Closed(live) {
		out.Write = cmp.Or(out.Write, kube.Opened(live)) // A purge was given up halfway.
	}
	if out.Write == nil && len(out.Stale) == 0 {
		out.Right = out.rightState(set)
	}
	return out, nil
}

// forHelm marks a CRD as the release's, though no manifest lists it. A later helm upgrade would refuse it without.
func forHelm(crd *apiextensionsv1.CustomResourceDefinition, set *Set) *apiextensionsv1.CustomResourceDefinition {
	metav1.SetMetaDataLabel(&crd.ObjectMeta, helm.ManagedByLabel, "Helm")
	metav1.SetMetaDataAnnotation(&crd.ObjectMeta, helm.ReleaseNameAnnotation, set.Chart.Release.Name)
	metav1.SetMetaDataAnnotation(&crd.ObjectMeta, helm.ReleaseNamespaceAnnotation, set.Chart.Release.Namespace)
	return crd
}

// changesNothing reports whether the API server would drop all that a write adds, as it does with fields newer than itself.
func (r *Renderer) changesNothing(ctx context.Context, write *kube.Object, have *apiextensionsv1.CustomResourceDefinition) bool {
	if write == nil || !maps.Equal(write.GetLabels(), have.Labels) || !maps.Equal(write.GetAnnotations(), have.Annotations) {
		return false
	}
	preview := write.DeepCopy()
	// If this fails, the write itself says why.
	err := r.Cluster.Update(ctx, preview, client.DryRunAll)
	return err == nil && upgrade.SameCRD(kube.As[apiextensionsv1.CustomResourceDefinition](preview), have)
}

// unlisted names the versions of a live CRD that the wanted one lacks.
func unlisted(want, have *apiextensionsv1.CustomResourceDefinition) []string {
	var names []string
	for _, version := range have.Spec.Versions {
		same := func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == version.Name }
		if !slices.ContainsFunc(want.Spec.Versions, same) {
			names = append(names, version.Name)
		}
	}
	return names
}

// lossOf refuses a CRD that drops fields which users' objects have set.
func lossOf(instances []*kube.Object, dropped []string, crd addon.ObjectRef) *addon.Finding {
	var uses []string
	for _, o := range instances {
		for _, field := range dropped {
			// An entry reads "v1 spec.size", or for one value `v1 spec.mode="Old"`.
			_, field, _ := strings.Cut(field, " ")
			path, value, _ := strings.Cut(field, "=")
			if !strings.HasPrefix(path, "status") && hasField(o.Object, strings.Split(path, "."), value) {
				uses = append(uses, field+" of the "+kube.Ref(o).String())
			}
		}
	}
	if len(uses) == 0 {
		return nil
	}
	return &addon.Finding{
		Code: addon.ChangeRejected, Severity: addon.Error, Object: crd, Detail: strings.Join(uses[:min(len(uses), 100)], "\n"),
		Message: "the new CRD would drop or refuse " + phrase.Some(uses), Remedy: "take those fields out of the objects first",
	}
}

// hasField follows a path through the items of any list on the way. only is the JSON of the one value that counts, if any.
func hasField(value any, path []string, only string) bool {
	if items, isList := value.([]any); isList {
		return slices.ContainsFunc(items, func(item any) bool { return hasField(item, path, only) })
	}
	if len(path) == 0 {
		text, _ := json.Marshal(value) // It comes from JSON.
		return value != nil && (only == "" || only == string(text))
	}
	parent, _ := value.(map[string]any)
	return hasField(parent[path[0]], path[1:], only)
}
