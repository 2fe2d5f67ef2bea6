package helm

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// HandBack makes objects of a restored release's manifest the release's own again. It changes only their metadata.
// A CRD gets Helm's marks back. And since Helm 4's server-side apply changes no field of another manager, ours give theirs up.
func HandBack(ctx context.Context, c client.Client, to Release, listed []*kube.Object) error {
	for _, o := range listed {
		if err := retry.RetryOnConflict(retry.DefaultRetry, func() error { return handBack(ctx, c, to, o) }); err != nil {
			return fmt.Errorf("%s: %w", kube.Ref(o), err)
		}
	}
	return nil
}

func handBack(ctx context.Context, c client.Client, to Release, listed *kube.Object) error {
	live, err := kube.Get(ctx, c, kube.Identify(listed))
	if live == nil {
		return err
	}
	owner, released := Owner(live)
	adoptedCRD := kube.Is(live, kube.CRD) && !released && live.GetLabels()[addon.AddonLabel] != ""
	if !adoptedCRD && (owner != to.Name || !to.ServerSide) {
		return nil
	}
	if adoptedCRD {
		labels := live.GetLabels()
		delete(labels, addon.AddonLabel)
		live.SetLabels(labels)
		markAs(to.Name, live)
	}
	managers := slices.DeleteFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == FieldManager || entry.Manager == kube.FieldManager
	})
	if to.ServerSide {
		applied, err := appliedFields(ctx, c, to.Name, listed)
		if err != nil {
			return err
		}
		managers = append(managers, applied...)
	}
	live.SetManagedFields(managers)
	return c.Update(ctx, live, client.FieldOwner(FieldManager))
}

// appliedFields asks the API server, in a dry run, which fields Helm owns once it has applied an object of its manifest.
func appliedFields(ctx context.Context, c client.Client, name Name, listed *kube.Object) ([]metav1.ManagedFieldsEntry, error) {
	applied := kube.Content(listed)
	markAs(name, applied)
	err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied),
		client.DryRunAll, client.ForceOwnership, client.FieldOwner(FieldManager))
	if apierrors.IsInvalid(err) {
		return nil, nil // Helm could not apply it either. Fields without a manager cause no conflict.
	}
	return slices.DeleteFunc(applied.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager != FieldManager || entry.Operation != metav1.ManagedFieldsOperationApply
	}), err
}

func markAs(name Name, o *kube.Object) {
	kube.Label(o, ManagedByLabel, "Helm")
	kube.Annotate(o, ReleaseNameAnnotation, name.Name)
	kube.Annotate(o, ReleaseNamespaceAnnotation, name.Namespace)
}
