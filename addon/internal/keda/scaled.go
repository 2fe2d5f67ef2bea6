package keda

import (
	"cmp"
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// scalers lists the ScaledObjects and the ScaledJobs.
func scalers(ctx context.Context, c client.Reader) ([]addon.ObjectRef, error) {
	var users []addon.ObjectRef
	for _, kind := range []string{"ScaledObject", "ScaledJob"} {
		all := &metav1.PartialObjectMetadataList{}
		all.SetGroupVersionKind(schema.GroupVersionKind{Group: group, Version: "v1alpha1", Kind: kind + "List"})
		if err := c.List(ctx, all); client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
			return nil, fmt.Errorf("list the %ss: %w", kind, err)
		}
		for _, o := range all.Items {
			users = append(users, addon.ObjectRef{Kind: kind, Namespace: o.Namespace, Name: o.Name})
		}
	}
	return users, nil
}

// scaledBy returns the target of a ScaledObject, with the count that it had before KEDA first scaled it, or else one.
func scaledBy(o *unstructured.Unstructured) (addon.Scaled, bool) {
	target := func(field string) string {
		text, _, _ := unstructured.NestedString(o.Object, "spec", "scaleTargetRef", field)
		return text
	}
	api, err := schema.ParseGroupVersion(cmp.Or(target("apiVersion"), "apps/v1"))
	// The CRD accepts any text there, and KEDA has scaled nothing that cannot be named.
	if o.GetKind() != "ScaledObject" || err != nil || target("name") == "" || len(rest.IsValidPathSegmentName(target("name"))) > 0 {
		return addon.Scaled{}, false
	}
	scaled := addon.Scaled{
		Group:     api.Group,
		ObjectRef: addon.ObjectRef{Kind: cmp.Or(target("kind"), "Deployment"), Namespace: o.GetNamespace(), Name: target("name")},
	}
	if !heldAtZero(o.GetAnnotations()) {
		original, _, _ := unstructured.NestedInt64(o.Object, "status", "originalReplicaCount")
		scaled.Replicas = max(int32(original), 1)
	}
	return scaled, true
}

// heldAtZero reports whether KEDA itself would leave a target at zero, whatever its triggers say.
func heldAtZero(annotations map[string]string) bool {
	pauses := snapshot.PausesOf(annotations)
	if replicas, set := pauses[snapshot.PausedReplicas]; set {
		return replicas == "0"
	}
	_, paused := pauses[snapshot.Paused]
	_, mayNotGrow := pauses[snapshot.PausedScaleOut]
	return paused || mayNotGrow
}
