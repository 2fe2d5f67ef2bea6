package helm

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"helm.sh/helm/v3/pkg/release"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Release is what the cluster holds of someone else's release.
type Release struct {
	Name Name
	// Manifest lists the objects that an uninstall would delete. It is nil unless the release is installed and can be read.
	Manifest []*kube.Object
	// Damaged are records with its name that cannot be read, and may be all that there is of it.
	Damaged []addon.ObjectRef
	// Refusal is set when the caller may look only in the release's own namespace.
	Refusal error
	// ServerSide says that Helm upgrades it with server-side apply, as Helm 4 does by default.
	ServerSide bool

	records []record
}

// Find looks for a release in the Secrets and ConfigMaps of every namespace, since Flux may store it anywhere.
func Find(ctx context.Context, c client.Reader, name Name) (Release, error) {
	var all []record
	var refusal error
	for _, kind := range []kube.Kind{kube.Secret, kube.ConfigMap} {
		found, err := listRecords(ctx, c, kind, metav1.NamespaceAll, name.Name)
		if apierrors.IsForbidden(err) {
			refusal = fmt.Errorf("look for %s: %w", name.Ref(), err)
			found, err = listRecords(ctx, c, kind, name.Namespace, name.Name)
		}
		if err != nil {
			return Release{Name: name}, fmt.Errorf("read %s: %w", name.Ref(), err)
		}
		all = append(all, found...)
	}
	assembled := assemble(name, all)
	assembled.Refusal = refusal
	return assembled, nil
}

// ReleasesIn returns the releases whose records are among some objects, such as those of a backup.
func ReleasesIn(objects []*kube.Object) []Release {
	byName := map[string][]record{}
	var names []Name
	for _, o := range objects {
		if !isRecord(o) {
			continue
		}
		r := decodeRecord(o)
		if r.fields == nil {
			continue
		}
		name := r.release()
		byName[name.Name] = append(byName[name.Name], r)
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	var releases []Release
	for _, name := range names {
		releases = append(releases, assemble(name, byName[name.Name]))
	}
	return releases
}

func listRecords(ctx context.Context, c client.Reader, kind kube.Kind, namespace, name string) ([]record, error) {
	objects, err := kube.List(ctx, c, kind.GroupVersionKind, client.InNamespace(namespace), named(name))
	var records []record
	for _, o := range objects {
		records = append(records, decodeRecord(o))
	}
	return records, err
}

// assemble picks one release out of the records with its name. Each kind in each namespace holds a history of its own.
func assemble(name Name, records []record) Release {
	histories := map[string][]record{}
	for _, r := range records {
		place := r.stored.GetKind() + " " + r.stored.GetNamespace()
		histories[place] = append(histories[place], r)
	}
	found := Release{Name: name}
	for _, place := range slices.Sorted(maps.Keys(histories)) {
		found.add(histories[place])
	}
	return found
}

func (r *Release) add(history []record) {
	slices.SortFunc(history, func(a, b record) int { return a.revision() - b.revision() })
	newest := history[len(history)-1]
	if newest.status() == release.StatusUninstalled.String() {
		return
	}
	// Helm skips a damaged record, and acts on the others.
	readable := slices.DeleteFunc(slices.Clone(history), func(revision record) bool { return revision.fields == nil })
	if len(readable) == 0 {
		r.Damaged = append(r.Damaged, kube.Ref(newest.stored))
		return
	}
	last := readable[len(readable)-1]
	if last.release() != r.Name {
		return
	}
	manifest := []*kube.Object{}
	for _, revision := range readable {
		if revision.stored != last.stored && revision.status() != release.StatusDeployed.String() {
			continue
		}
		objects, err := parse(revision.text("manifest"))
		if err != nil {
			r.Damaged = append(r.Damaged, kube.Ref(revision.stored))
			return
		}
		manifest = append(manifest, objects...)
	}
	setNamespaces(manifest, r.Name.Namespace)
	r.Manifest = append(manifest, r.Manifest...)
	r.ServerSide = last.text("apply_method") == "ssa"
	r.records = append(r.records, history...)
}

// Records are the Secrets or ConfigMaps that hold the release, oldest first.
func (r Release) Records() []*kube.Object {
	var stored []*kube.Object
	for _, revision := range r.records {
		stored = append(stored, revision.stored)
	}
	return stored
}

// Rewritten returns the records that an edit of their manifests changes. edit returns the object to keep, or nil to drop it.
func (r Release) Rewritten(edit func(*kube.Object) *kube.Object) ([]*kube.Object, error) {
	var changed []*kube.Object
	for _, revision := range r.records {
		stored, err := revision.rewritten(edit)
		if err != nil {
			return nil, fmt.Errorf("rewrite %s: %w", kube.Ref(revision.stored), err)
		}
		if stored != nil {
			changed = append(changed, stored)
		}
	}
	return changed, nil
}
