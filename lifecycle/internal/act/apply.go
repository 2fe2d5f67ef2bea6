package act

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/csaupgrade"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

func applyAll(ctx context.Context, c *kube.Cluster, writes []plan.Write) error {
	return kindByKind(writes, func(w plan.Write) *kube.Object { return w.Want }, func(w plan.Write) error {
		if w.Changed {
			if err := claimFields(ctx, c, w.Live); err != nil {
				return err
			}
		}
		if err := apply(ctx, c, w, nil); err != nil || len(w.DroppedKeys) == 0 {
			return err
		}
		dropped := map[string]*string{}
		for _, key := range w.DroppedKeys {
			dropped[key] = nil
		}
		patch, _ := json.Marshal(map[string]map[string]*string{"data": dropped}) // Text and nulls are JSON.
		return c.Patch(ctx, kube.Identify(w.Want).Empty(), client.RawPatch(types.MergePatchType, patch))
	})
}

// claimFields turns what Helm 3 or an adoption wrote into applied fields, so that an apply drops those that the render drops.
func claimFields(ctx context.Context, c *kube.Cluster, live *kube.Object) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		patch, err := csaupgrade.UpgradeManagedFieldsPatch(live, sets.New(helm.FieldManager), helm.FieldManager)
		if patch == nil {
			return err
		}
		err = c.Patch(ctx, live.DeepCopy(), client.RawPatch(types.JSONPatchType, patch))
		if apierrors.IsConflict(err) {
			newer, _ := kube.Get(ctx, c, kube.Identify(live)) // If this fails, so does the next try.
			live = cmp.Or(newer, live)
		}
		return client.IgnoreNotFound(err)
	})
}

// apply writes one object. dryRun is nil, or the option that makes it one.
func apply(ctx context.Context, c *kube.Cluster, w plan.Write, dryRun []string) error {
	_, err := drift.Apply(ctx, c, w.Want, dryRun)
	return kube.WithoutData(w.Want, err)
}

// awaitServed waits until discovery, which lags behind a CRD, names its kind.
func awaitServed(ctx context.Context, c *kube.Cluster, crds []*kube.Object) error {
	for _, crd := range crds {
		spec := kube.As[apiextensionsv1.CustomResourceDefinition](crd).Spec
		i := slices.IndexFunc(spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Served })
		if i < 0 {
			continue
		}
		api := spec.Group + "/" + spec.Versions[i].Name + "/" + spec.Names.Kind
		err := wait.PollUntilContextTimeout(ctx, 25*time.Millisecond, 30*time.Second, true, func(ctx context.Context) (bool, error) {
			served, err := chart.Serves(ctx, c, []string{api})
			return served[api], err
		})
		if err != nil {
			return fmt.Errorf("wait until %s is served: %w", kube.Ref(crd), err)
		}
	}
	return nil
}

// Relax lets requests pass one of the add-on's own webhooks, if the error says that the API server could not call it.
// It returns that webhook's configuration, or nil. The next write of the render makes it fail closed again.
func Relax(ctx context.Context, c *kube.Cluster, seen *observe.Observed, cause error) (*kube.Object, error) {
	if !kube.WebhookFailed(cause) {
		return nil, nil
	}
	for _, id := range seen.Record.Objects {
		ours := seen.Ours(id.ObjectRef)
		if i := failedWebhook(ours, cause); i >= 0 {
			patch := fmt.Appendf(nil, `[{"op": "test", "path": "/webhooks/%[1]d/name", "value": %[2]q},
				{"op": "add", "path": "/webhooks/%[1]d/failurePolicy", "value": "Ignore"}]`, i, kube.Maps(ours.Object, "webhooks")[i]["name"])
			return ours, c.Patch(ctx, ours.DeepCopy(), client.RawPatch(types.JSONPatchType, patch))
		}
	}
	return nil, nil
}

// failedWebhook returns the position in a configuration of the webhook that an error is about, or -1. Only the message names it.
func failedWebhook(configuration *kube.Object, cause error) int {
	if configuration == nil || !kube.Routes(configuration) {
		return -1
	}
	return slices.IndexFunc(kube.Maps(configuration.Object, "webhooks"), func(webhook map[string]any) bool {
		return strings.Contains(cause.Error(), fmt.Sprintf("failed calling webhook %q", webhook["name"]))
	})
}
