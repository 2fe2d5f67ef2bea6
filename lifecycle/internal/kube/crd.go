package kube

import (
	"context"
	"fmt"
	"slices"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/pager"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Resource reaches the objects of a CRD without discovery, which lags behind a CRD that has just changed.
// It prefers the storage version, and reports false when no version is served.
func Resource(c *Cluster, crd *Object) (dynamic.NamespaceableResourceInterface, bool, error) {
	spec := As[apiextensionsv1.CustomResourceDefinition](crd).Spec
	served := ""
	for _, version := range spec.Versions {
		if version.Served && (version.Storage || served == "") {
			served = version.Name
		}
	}
	client, err := dynamic.NewForConfigAndClient(c.Config, c.HTTP)
	if err != nil || served == "" {
		return nil, false, err
	}
	return client.Resource(schema.GroupVersionResource{Group: spec.Group, Version: served, Resource: spec.Names.Plural}), true, nil
}

// Instances lists every object of a CRD.
func Instances(ctx context.Context, c *Cluster, crd *Object) ([]*Object, error) {
	resource, served, err := Resource(c, crd)
	if !served {
		return nil, err
	}
	var all []*Object
	pages := pager.New(func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) { return resource.List(ctx, o) })
	err = pages.EachListItem(ctx, metav1.ListOptions{}, func(o runtime.Object) error {
		all = append(all, o.(*Object))
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", crd.GetName(), err)
	}
	return all, nil
}

// closedField is required by a CRD that is closed. Its schema has no such field, so no object can be written.
const closedField = "purgeByAddonctlHasEnded"

// closeDelay lets the other API servers, and the writes that are under way, catch up with a CRD that was closed.
const closeDelay = time.Second

// Closed reports whether a CRD refuses every write of its objects.
func Closed(crd *Object) bool {
	return crd != nil && slices.ContainsFunc(Maps(crd.Object, "spec", "versions"), func(version map[string]any) bool {
		return slices.Contains(required(version), closedField)
	})
}

func required(version map[string]any) []string {
	fields, _, _ := unstructured.NestedStringSlice(version, "schema", "openAPIV3Schema", "required")
	return fields
}

// Opened is the CRD as it was before it was closed.
func Opened(crd *Object) *Object {
	return withRequired(crd, func(fields []string) []string {
		return slices.DeleteFunc(fields, func(field string) bool { return field == closedField })
	})
}

func withRequired(crd *Object, edit func([]string) []string) *Object {
	out := crd.DeepCopy()
	for _, version := range Maps(out.Object, "spec", "versions") {
		fields := edit(required(version))
		unstructured.RemoveNestedField(version, "schema", "openAPIV3Schema", "required")
		if len(fields) > 0 {
			_ = unstructured.SetNestedStringSlice(version, fields, "schema", "openAPIV3Schema", "required") // The path holds maps.
		}
	}
	return out
}

// CloseCRDs makes the CRDs refuse every write of their objects, so that an export of them is complete.
func CloseCRDs(ctx context.Context, c *Cluster, crds []*Object) error {
	for _, crd := range crds {
		if Closed(crd) {
			continue
		}
		if err := c.Update(ctx, withRequired(crd, func(fields []string) []string { return append(fields, closedField) })); err != nil {
			return err
		}
	}
	return Sleep(ctx, closeDelay)
}

// OpenCRD ends CloseCRDs. A controller cannot take its finalizer off an object of a closed CRD.
func OpenCRD(ctx context.Context, c client.Client, crd ID) error {
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultRetry, func() error {
		live, err := Get(ctx, c, crd)
		if !Closed(live) {
			return err
		}
		return c.Update(ctx, Opened(live))
	}))
}
