package backup

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
)

// Restore puts one object back, with its status.
func Restore(ctx context.Context, c client.Client, item Item) error {
	if item.mustReplace() {
		// What is there stays unless the API server would take the saved object.
		if err := DryRun(ctx, c, item); err != nil {
			return err
		}
		if err := kube.DeleteAndWait(ctx, c, item.Live); err != nil {
			return err
		}
		item.Live = nil
	}
	if item.State != StatusLost {
		if err := writeContent(ctx, c, item); err != nil {
			return err
		}
	}
	if kube.Is(item.Saved, kube.CRD) {
		return awaitDiscovery(ctx, c, item.Saved)
	}
	if item.State == StatusLost || item.statusApart && hasStatus(item.Saved) {
		return writeStatus(ctx, c, item)
	}
	return nil
}

// DryRun asks the API server whether it would take the object, and changes nothing.
func DryRun(ctx context.Context, c client.Client, item Item) error {
	c = client.NewDryRunClient(c)
	switch {
	case item.State == StatusLost:
		return writeStatus(ctx, c, item)
	case item.mustReplace():
		// Validation and admission come before the check that the name is free.
		item.Live = nil
		return client.IgnoreAlreadyExists(writeContent(ctx, c, item))
	}
	return writeContent(ctx, c, item)
}

func (item Item) mustReplace() bool {
	return item.Live != nil && drift.Immutable(item.Saved, item.Live) != ""
}

func writeContent(ctx context.Context, c client.Client, item Item) error {
	saved := item.Saved.DeepCopy()
	freeAddress(saved)
	if item.Live != nil {
		// Controllers keep writing the status, so the version that we read is soon stale.
		current, err := kube.Get(ctx, c, kube.Identify(saved))
		if err != nil {
			return err
		}
		if current != nil {
			saved.SetResourceVersion(current.GetResourceVersion())
			return c.Update(ctx, saved, drift.Owner(saved))
		}
	}
	return c.Create(ctx, saved, drift.Owner(saved))
}

// writeStatus brings back a VPA's recommendation, which the API server drops from a create or an update.
func writeStatus(ctx context.Context, c client.Client, item Item) error {
	body, err := json.Marshal([]map[string]any{{"op": "add", "path": "/status", "value": item.Saved.Object["status"]}})
	if err != nil {
		return err
	}
	target, patch := kube.Identify(item.Saved).Empty(), client.RawPatch(types.JSONPatchType, body)
	if item.statusApart {
		err = c.Status().Patch(ctx, target, patch)
	} else {
		err = c.Patch(ctx, target, patch)
	}
	if err != nil {
		return fmt.Errorf("the object is back, but not its status: %w", err)
	}
	return nil
}

// freeAddress lets a Service take any address, since its old one may be in use by now.
func freeAddress(o *kube.Object) {
	address, _, _ := unstructured.NestedString(o.Object, "spec", "clusterIP")
	if kube.Is(o, kube.Service) && address != "None" {
		unstructured.RemoveNestedField(o.Object, "spec", "clusterIP")
		unstructured.RemoveNestedField(o.Object, "spec", "clusterIPs")
	}
}

func awaitDiscovery(ctx context.Context, c client.Client, crd *kube.Object) error {
	spec := kube.As[apiextensionsv1.CustomResourceDefinition](crd).Spec
	undiscovered := func(version crdVersion) bool {
		_, err := c.RESTMapper().RESTMapping(schema.GroupKind{Group: spec.Group, Kind: spec.Names.Kind}, version.Name)
		return err != nil
	}
	served := slices.DeleteFunc(spec.Versions, func(v crdVersion) bool { return !v.Served })
	return kube.Await(ctx, c, kube.Identify(crd), "served", func(o *kube.Object) bool {
		return o != nil && kube.Established(o) && !slices.ContainsFunc(served, undiscovered)
	})
}
