package kube

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/internal/ordered"
)

// Delete removes exactly the object that was read, and not a newer one of the same name.
// A finalizer may hold it for ever, so one that has any is deactivated first.
func Delete(ctx context.Context, c client.Client, live *Object) error {
	if err := keepClaims(ctx, c, live); err != nil {
		return err
	}
	if len(live.GetFinalizers()) > 0 {
		if err := deactivate(ctx, c, live); err != nil || Terminating(live) {
			return err
		}
	}
	options := []client.DeleteOption{client.PropagationPolicy(metav1.DeletePropagationBackground)}
	if uid := live.GetUID(); uid != "" {
		options = append(options, client.Preconditions{UID: &uid})
	}
	if err := c.Delete(ctx, live.DeepCopy(), options...); err != nil || !Active(live) {
		return client.IgnoreNotFound(err)
	}
	// A finalizer may have been added since the object was read.
	held, err := Get(ctx, c, Identify(live))
	if held == nil || held.GetUID() != live.GetUID() {
		return err
	}
	return deactivate(ctx, c, held)
}

// Terminating reports whether an object is deleted, and still there.
func Terminating(o *Object) bool { return o != nil && o.GetDeletionTimestamp() != nil }

// Active reports whether an object routes requests, grants rights or runs pods.
func Active(o *Object) bool { return deactivatingPatch(o) != "" }

func deactivatingPatch(o *Object) string {
	service, _, _ := unstructured.NestedFieldNoCopy(o.Object, "spec", "service")
	replicas, _, _ := unstructured.NestedInt64(o.Object, "spec", "replicas")
	switch group := o.GroupVersionKind().Group; {
	case group == MutatingWebhook.Group && len(Maps(o.Object, "webhooks")) > 0:
		return `"webhooks": null`
	case group == RoleBinding.Group && len(Maps(o.Object, "subjects")) > 0:
		return `"subjects": null`
	case Is(o, APIService) && service != nil:
		return `"spec": {"service": null, "caBundle": null, "insecureSkipTLSVerify": null}`
	case Is(o, Deployment) && replicas > 0:
		return `"spec": {"replicas": 0}`
	}
	return ""
}

func deactivate(ctx context.Context, c client.Client, live *Object) error {
	if !Active(live) {
		return nil
	}
	patch := fmt.Appendf(nil, `{"metadata": {"uid": %q}, %s}`, live.GetUID(), deactivatingPatch(live))
	patched := live.DeepCopy()
	err := c.Patch(ctx, patched, client.RawPatch(types.MergePatchType, patch))
	if err != nil || !Is(live, Deployment) || Terminating(live) {
		return client.IgnoreNotFound(err)
	}
	// The Deployment controller scales nothing that is being deleted, so it must see the zero first.
	return Await(ctx, c, Identify(live), "scaled to zero", func(o *Object) bool {
		return o == nil || As[appsv1.Deployment](o).Status.ObservedGeneration >= patched.GetGeneration()
	})
}

// DeleteAndWait removes an object, and waits until its name is free.
func DeleteAndWait(ctx context.Context, c client.Client, live *Object) error {
	if err := Delete(ctx, c, live); err != nil {
		return err
	}
	return AwaitGone(ctx, c, live)
}

// keepClaims keeps the claims of a StatefulSet from being deleted with it.
func keepClaims(ctx context.Context, c client.Client, live *Object) error {
	policy, _, _ := unstructured.NestedString(live.Object, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")
	if !Is(live, StatefulSet) || len(Maps(live.Object, "spec", "volumeClaimTemplates")) == 0 {
		return nil
	}
	if policy == string(appsv1.DeletePersistentVolumeClaimRetentionPolicyType) {
		retain := []byte(`{"spec": {"persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Retain"}}}`)
		if err := c.Patch(ctx, live.DeepCopy(), client.RawPatch(types.MergePatchType, retain)); err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	// Its controller would do this too, but perhaps not before the StatefulSet is gone.
	return ReleaseClaims(ctx, c, live)
}

// ReleaseClaims takes the references to some owners off the claims in their namespaces.
func ReleaseClaims(ctx context.Context, c client.Client, owners ...*Object) error {
	isOwner := func(ref metav1.OwnerReference) bool {
		return slices.ContainsFunc(owners, func(owner *Object) bool { return owner.GetUID() == ref.UID })
	}
	for _, neighbours := range ordered.Groups(owners, (*Object).GetNamespace) {
		var claims corev1.PersistentVolumeClaimList
		if err := c.List(ctx, &claims, client.InNamespace(neighbours[0].GetNamespace())); err != nil && !apierrors.IsForbidden(err) {
			return err
		}
		for _, claim := range claims.Items {
			if !slices.ContainsFunc(claim.OwnerReferences, isOwner) {
				continue
			}
			claim.OwnerReferences = slices.DeleteFunc(claim.OwnerReferences, isOwner)
			if err := c.Update(ctx, &claim); err != nil {
				return err
			}
		}
	}
	return nil
}

// RemoveFinalizer takes one finalizer off an object, and leaves any other.
func RemoveFinalizer(ctx context.Context, c client.Client, live *Object, finalizer string) error {
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultRetry, func() error {
		current, err := Get(ctx, c, Identify(live))
		if current == nil || !slices.Contains(current.GetFinalizers(), finalizer) {
			return err
		}
		freed := current.DeepCopy()
		freed.SetFinalizers(slices.DeleteFunc(current.GetFinalizers(), func(name string) bool { return name == finalizer }))
		return c.Patch(ctx, freed, client.MergeFromWithOptions(current, client.MergeFromWithOptimisticLock{}))
	}))
}
