package kube

import (
	"context"
	"slices"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
)

// ServicesBehind names the Services that an object leads to: itself, or those of its webhooks or its API.
func ServicesBehind(o *Object) []addon.ObjectRef {
	if Is(o, Service) {
		return []addon.ObjectRef{Ref(o)}
	}
	var services []addon.ObjectRef
	if Is(o, APIService) {
		services = ServiceAt(o.Object, "spec")
	}
	for _, webhook := range Maps(o.Object, "webhooks") {
		services = append(services, ServiceAt(webhook, "clientConfig")...)
	}
	return services
}

// ServiceAt returns the Service that a client configuration names, or none.
func ServiceAt(content map[string]any, field string) []addon.ObjectRef {
	namespace, _, _ := unstructured.NestedString(content, field, "service", "namespace")
	name, found, _ := unstructured.NestedString(content, field, "service", "name")
	if !found {
		return nil
	}
	return []addon.ObjectRef{Named(Service, namespace, name).ObjectRef}
}

// HasEndpoint reports whether a Service leads to a ready pod.
func HasEndpoint(ctx context.Context, c client.Reader, service addon.ObjectRef) (bool, error) {
	var all discoveryv1.EndpointSliceList
	err := c.List(ctx, &all, client.InNamespace(service.Namespace), client.MatchingLabels{discoveryv1.LabelServiceName: service.Name})
	return slices.ContainsFunc(all.Items, func(slice discoveryv1.EndpointSlice) bool {
		return slices.ContainsFunc(slice.Endpoints, func(e discoveryv1.Endpoint) bool { return ptr.Deref(e.Conditions.Ready, true) })
	}), err
}
