package kube

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// AtZero reports whether a workload of any scalable kind is scaled to zero. One that does not exist is not.
func AtZero(ctx context.Context, c client.Client, workload ID) (bool, error) {
	scale, err := zeroScale(ctx, c, workload)
	return scale != nil, err
}

// Wake scales a workload up, unless it has left zero meanwhile.
func Wake(ctx context.Context, c client.Client, workload ID, replicas int32) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		scale, err := zeroScale(ctx, c, workload)
		if scale == nil {
			return err
		}
		scale.Object["spec"] = map[string]any{"replicas": int64(replicas)}
		return client.IgnoreNotFound(c.SubResource("scale").Update(ctx, workload.Empty(), client.WithSubResourceBody(scale)))
	})
}

// zeroScale returns the scale subresource of a workload that is at zero, or nil.
func zeroScale(ctx context.Context, c client.Client, workload ID) (*Object, error) {
	scale := &Object{}
	scale.SetAPIVersion("autoscaling/v1")
	scale.SetKind("Scale")
	err := c.SubResource("scale").Get(ctx, workload.Empty(), scale)
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the scale of the %s: %w", workload.ObjectRef, err)
	}
	if replicas, _, _ := unstructured.NestedInt64(scale.Object, "spec", "replicas"); replicas > 0 {
		return nil, nil
	}
	return scale, nil
}
