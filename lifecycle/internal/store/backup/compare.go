package backup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// State says how the cluster's object compares with the saved one.
type State int

// The states of a saved object.
const (
	// Absent means that the cluster has no object of that name.
	Absent State = iota
	// Different means that restoring would overwrite an object.
	Different
	// StatusLost means that the object is as it was saved, but has no status. A restore that was stopped leaves it so.
	StatusLost
	// Present means that there is nothing to restore.
	Present
)

// Item is a saved object that is not in the cluster as it was.
type Item struct {
	// Saved has a version that the cluster serves, if its CRD allows that.
	Saved *kube.Object
	// Live is nil when the object is absent.
	Live  *kube.Object
	State State
	// Needs are its namespace and its CRD, where the same restore must bring them back first.
	Needs []addon.ObjectRef
	// Obstacle says why it cannot be restored, if that is known without a write.
	Obstacle *addon.Finding

	// statusApart says that the API server takes the status only through its subresource.
	statusApart bool
}

// Refusal is the finding for an object that is not restored.
func (item Item) Refusal(cause, cure string) *addon.Finding {
	return &addon.Finding{
		Code: addon.RestoreIncomplete, Severity: addon.Error, Object: kube.Ref(item.Saved),
		Message: "it cannot be restored: " + cause, Remedy: "do this, and restore again: " + cure,
	}
}

// comparison holds what the objects of one backup depend on.
type comparison struct {
	client client.Client
	addon  string
	saved  map[addon.ObjectRef]bool
	kinds  customKinds
	// namespaces holds nil for one that is gone, and no entry for one that the caller may not read.
	namespaces map[string]*kube.Object
}

// Missing compares a backup with the cluster. A CRD that exists is left out: putting an old one back could lose data.
func Missing(ctx context.Context, c client.Client, b Backup) ([]Item, error) {
	kinds, err := readCustomKinds(ctx, c, b)
	if err != nil {
		return nil, err
	}
	namespaces, err := readNamespaces(ctx, c, b)
	if err != nil {
		return nil, err
	}
	compared := comparison{client: c, addon: b.Addon, saved: map[addon.ObjectRef]bool{}, kinds: kinds, namespaces: namespaces}
	for _, saved := range b.Objects {
		compared.saved[kube.Ref(saved)] = true
	}
	items := make([]Item, len(b.Objects))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(16)
	for i, saved := range b.Objects {
		reads.Go(func() (err error) {
			items[i], err = compared.item(ctx, saved)
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(items, func(item Item) bool { return item.State == Present }), nil
}

func readNamespaces(ctx context.Context, c client.Reader, b Backup) (map[string]*kube.Object, error) {
	names := sets.New[string]()
	for _, saved := range b.Objects {
		names.Insert(saved.GetNamespace())
	}
	namespaces := map[string]*kube.Object{}
	for _, name := range sets.List(names.Delete("")) {
		namespace, err := kube.Get(ctx, c, kube.Named(kube.Namespace, "", name))
		if err == nil {
			namespaces[name] = namespace
		} else if !apierrors.IsForbidden(err) {
			return nil, err
		}
	}
	return namespaces, nil
}

func (c comparison) item(ctx context.Context, saved *kube.Object) (item Item, err error) {
	item.Saved = saved
	kind, custom := c.kinds[saved.GroupVersionKind().GroupKind()]
	if custom {
		item.Saved, item.statusApart = kind.served(saved)
	}
	if custom && kind.onlyInBackup {
		item.Needs = append(item.Needs, kind.ref())
		c.checkNamespace(&item)
		return item, nil
	}
	item.Obstacle = c.checkKind(item, kind)
	if item.Obstacle != nil {
		return item, nil
	}
	item.Live, err = kube.Get(ctx, c.client, kube.Identify(item.Saved))
	switch {
	case apierrors.IsForbidden(err):
		item.Obstacle = item.Refusal(err.Error(), "use a cluster administrator's credentials")
	case err != nil:
		return item, err
	case item.Live == nil:
		c.checkNamespace(&item)
	case item.Live.GetDeletionTimestamp() != nil:
		item.State = Different
		item.Obstacle = item.Refusal("it is being deleted, and waits for its finalizers: "+strings.Join(item.Live.GetFinalizers(), ", "),
			"let the deletion finish, or remove a finalizer that nothing serves")
	case kube.Is(saved, kube.CRD):
		item.State = Present
	case !sameContent(item.Live, item.Saved) && (!custom || c.wouldChange(ctx, item)):
		item.State = Different
	case custom && hasStatus(saved) && !hasStatus(item.Live):
		item.State = StatusLost
	default:
		item.State = Present
	}
	return item, nil
}

// checkKind says why the cluster takes no object of the item's kind. A built-in kind has no CRD.
func (c comparison) checkKind(item Item, kind customKind) *addon.Finding {
	if kind.crd != nil && kind.crd.DeletionTimestamp != nil {
		return item.Refusal("its CRD is being deleted, with all of its objects",
			"wait until it is gone: kubectl get crd "+kind.crd.Name)
	}
	if _, err := c.client.IsObjectNamespaced(item.Saved); meta.IsNoMatchError(err) {
		return item.Refusal("the cluster does not serve "+item.Saved.GetKind()+" in "+item.Saved.GetAPIVersion(),
			"install its CRD; for one of the add-on's own, addonctl enable "+shell.Quote(c.addon))
	}
	return nil
}

func (c comparison) checkNamespace(item *Item) {
	name := item.Saved.GetNamespace()
	ref := kube.Named(kube.Namespace, "", name).ObjectRef
	create := "kubectl create namespace " + shell.Quote(name)
	namespace, known := c.namespaces[name]
	switch {
	case !known:
	case namespace == nil && c.saved[ref]:
		item.Needs = append(item.Needs, ref)
	case namespace == nil:
		item.Obstacle = item.Refusal("its namespace "+name+" is gone", create)
	case namespace.GetDeletionTimestamp() != nil:
		item.Obstacle = item.Refusal("its namespace "+name+" is being deleted", "wait until it is gone, then "+create)
	}
}

func sameContent(a, b *kube.Object) bool {
	return kube.Digest(comparableContent(a)) == kube.Digest(comparableContent(b))
}

// wouldChange asks the API server, since a CRD that has changed may drop saved fields or add defaults.
func (c comparison) wouldChange(ctx context.Context, item Item) bool {
	result := item.Saved.DeepCopy()
	result.SetResourceVersion(item.Live.GetResourceVersion())
	err := c.client.Update(ctx, result, client.DryRunAll)
	return err != nil || !sameContent(result, item.Live)
}

func hasStatus(o *kube.Object) bool {
	status, _ := o.Object["status"].(map[string]any)
	return len(status) > 0
}

// comparableContent leaves out what the cluster assigns anew.
func comparableContent(o *kube.Object) *kube.Object {
	out := kube.Content(o)
	unstructured.RemoveNestedField(out.Object, "metadata", "annotations", "deployment.kubernetes.io/revision")
	if len(out.GetAnnotations()) == 0 {
		out.SetAnnotations(nil)
	}
	freeAddress(out)
	return out
}

// customKind is the CRD that will serve a saved object: the cluster's, or else the backup's.
type customKind struct {
	crd          *apiextensionsv1.CustomResourceDefinition
	onlyInBackup bool
}

type customKinds map[schema.GroupKind]customKind

func (kinds customKinds) add(kind customKind) {
	kinds[schema.GroupKind{Group: kind.crd.Spec.Group, Kind: kind.crd.Spec.Names.Kind}] = kind
}

// readCustomKinds asks the CRDs, since discovery lags behind one that has just changed.
func readCustomKinds(ctx context.Context, c client.Client, b Backup) (customKinds, error) {
	kinds, groups := customKinds{}, map[string]bool{}
	for _, saved := range b.Objects {
		if kube.Is(saved, kube.CRD) {
			kinds.add(customKind{crd: kube.As[apiextensionsv1.CustomResourceDefinition](saved), onlyInBackup: true})
		}
		if _, builtIn := kube.KnownKind(saved.GroupVersionKind()); !builtIn {
			groups[saved.GroupVersionKind().Group] = true
		}
	}
	if len(groups) == 0 {
		return nil, nil
	}
	err := kinds.addLive(ctx, c, groups)
	if apierrors.IsForbidden(err) {
		return nil, nil // The objects are then tried as they were saved.
	}
	return kinds, err
}

// addLive adds the cluster's CRDs of some API groups.
func (kinds customKinds) addLive(ctx context.Context, c client.Client, groups map[string]bool) error {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kube.CRD.GroupVersion().WithKind(kube.CRD.Kind + "List"))
	if err := c.List(ctx, list); err != nil {
		return fmt.Errorf("list the CRDs: %w", err)
	}
	for _, listed := range list.Items {
		_, group, _ := strings.Cut(listed.Name, ".")
		if !groups[group] {
			continue
		}
		crd, err := kube.Get(ctx, c, kube.Named(kube.CRD, "", listed.Name))
		if err != nil {
			return err
		}
		if crd != nil {
			// A restore that was stopped may have just created it. If it is never served, its objects say so.
			_ = awaitDiscovery(ctx, c, crd)
			kinds.add(customKind{crd: kube.As[apiextensionsv1.CustomResourceDefinition](crd)})
		}
	}
	return nil
}

func (k customKind) ref() addon.ObjectRef { return kube.Named(kube.CRD, "", k.crd.Name).ObjectRef }

type crdVersion = apiextensionsv1.CustomResourceDefinitionVersion

// served returns the object in a version that the CRD serves, and whether the status is a subresource there.
// Without a conversion webhook the versions differ only in apiVersion, so this converts as the API server does.
func (k customKind) served(saved *kube.Object) (converted *kube.Object, statusApart bool) {
	spec := k.crd.Spec
	i := slices.IndexFunc(spec.Versions, func(v crdVersion) bool { return v.Served && v.Name == saved.GroupVersionKind().Version })
	if i < 0 && (spec.Conversion == nil || spec.Conversion.Strategy == apiextensionsv1.NoneConverter) {
		i = slices.IndexFunc(spec.Versions, func(v crdVersion) bool { return v.Served && v.Storage })
	}
	if i < 0 {
		return saved, false
	}
	version := spec.Versions[i]
	converted = saved.DeepCopy()
	converted.SetAPIVersion(spec.Group + "/" + version.Name)
	return converted, version.Subresources != nil && version.Subresources.Status != nil
}
