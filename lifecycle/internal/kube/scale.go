package kube

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
)

// Wake scales a workload of any scalable kind up if it is at zero, and reports whether it was. One that does not exist is not.
func Wake(ctx context.Context, c client.Client, workload addon.Scaled) (atZero bool, err error) {
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		mapping, err := c.RESTMapper().RESTMapping(schema.GroupKind{Group: workload.Group, Kind: workload.Kind})
		if err != nil {
			return err
		}
		id := ID{APIVersion: mapping.GroupVersionKind.GroupVersion().String(), ObjectRef: workload.ObjectRef}
		scale := ID{APIVersion: "autoscaling/v1", ObjectRef: addon.ObjectRef{Kind: "Scale"}}.Empty()
		if err := c.SubResource("scale").Get(ctx, id.Empty(), scale); err != nil {
			return err
		}
		replicas, _, _ := unstructured.NestedInt64(scale.Object, "spec", "replicas")
		atZero = replicas == 0
		if !atZero || workload.Replicas == 0 {
			return nil
		}
		scale.Object["spec"] = map[string]any{"replicas": int64(workload.Replicas)}
		return c.SubResource("scale").Update(ctx, id.Empty(), client.WithSubResourceBody(scale))
	})
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return false, nil
	}
	return atZero, err
}
