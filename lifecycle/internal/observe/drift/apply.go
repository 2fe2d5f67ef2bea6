package drift

import (
	"cmp"
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// Apply writes an object of a declared add-on, and returns the answer. dryRun is nil, or the option that makes it one.
// It uses a server-side apply, unless only a create or an update can write the object.
func Apply(ctx context.Context, c client.Client, want *kube.Object, dryRun []string) (*kube.Object, error) {
	sent := want.DeepCopy()
	refusal := kube.Apply(ctx, c, sent, helm.FieldManager, &client.ApplyOptions{DryRun: dryRun})
	// A Secret with a misspelt field would be left without its data.
	if kube.Is(want, kube.Secret) || !onlyApplyMinds(refusal) && !keepsDefault(want, refusal) {
		return sent, refusal
	}
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		live, err := kube.Get(ctx, c, kube.Identify(want))
		switch {
		case live == nil && err == nil && onlyApplyMinds(refusal):
			sent = want.DeepCopy()
			return c.Create(ctx, sent, Owner(sent), &client.CreateOptions{DryRun: dryRun})
		case live == nil:
			return cmp.Or(err, refusal)
		}
		sent = Merge(want, live)
		if replicas, scaled, _ := unstructured.NestedInt64(live.Object, "spec", "replicas"); scaled && !ReplicasDiffer(sent, live) {
			_ = unstructured.SetNestedField(sent.Object, replicas, "spec", "replicas") // The path holds maps.
		}
		return c.Update(ctx, sent, Owner(sent), &client.UpdateOptions{DryRun: dryRun})
	})
	return sent, err
}

// onlyApplyMinds reports whether an apply has failed on what any other write takes: one port under two names, or a field that
// the API server would drop. Only the message says so.
func onlyApplyMinds(err error) bool {
	return kube.Refused(err) &&
		(strings.Contains(err.Error(), "duplicate entries for key") || strings.Contains(err.Error(), "field not declared in schema"))
}

// keepsDefault reports whether an apply may have failed on a default that the new value forbids, such as rollingUpdate beside Recreate.
func keepsDefault(want *kube.Object, err error) bool {
	_, hasPods, _ := unstructured.NestedFieldNoCopy(want.Object, "spec", "template")
	return apierrors.IsInvalid(err) && (hasPods || kube.Is(want, kube.Service))
}
