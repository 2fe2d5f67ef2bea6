package backup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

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
	live, err := readCRDs(ctx, c, groups)
	if apierrors.IsForbidden(err) {
		return nil, nil // The objects are then tried as they were saved.
	}
	for _, crd := range live {
		// A restore that was stopped may have just created it. If it is never served, its objects say so.
		_ = awaitDiscovery(ctx, c, crd)
		kinds.add(customKind{crd: kube.As[apiextensionsv1.CustomResourceDefinition](crd)})
	}
	return kinds, err
}

func readCRDs(ctx context.Context, c client.Reader, groups map[string]bool) ([]*kube.Object, error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kube.CRD.GroupVersion().WithKind(kube.CRD.Kind + "List"))
	if err := c.List(ctx, list); err != nil {
		return nil, fmt.Errorf("list the CRDs: %w", err)
	}
	var crds []*kube.Object
	for _, listed := range list.Items {
		_, group, _ := strings.Cut(listed.Name, ".")
		if !groups[group] {
			continue
		}
		crd, err := kube.Get(ctx, c, kube.Named(kube.CRD, "", listed.Name))
		if err != nil {
			return nil, err
		}
		if crd != nil {
			crds = append(crds, crd)
		}
	}
	return crds, nil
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
