package kube

import (
	"context"
	"fmt"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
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
	for page := (&unstructured.UnstructuredList{}); ; {
		page, err = resource.List(ctx, metav1.ListOptions{Limit: 500, Continue: page.GetContinue()})
		if err != nil {
			return nil, fmt.Errorf("list %s: %w", crd.GetName(), err)
		}
		for i := range page.Items {
			all = append(all, &page.Items[i])
		}
		if page.GetContinue() == "" {
			return all, nil
		}
	}
}
