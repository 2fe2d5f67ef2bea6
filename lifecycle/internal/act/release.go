package act

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

func deploy(ctx context.Context, c *kube.Cluster, op plan.Deploy) error {
	return helm.Deploy(ctx, c, op.Deployment, func() error {
		return kindByKind(op.Writes, func(w plan.Write) *kube.Object { return w.Want }, func(w plan.Write) error { return write(ctx, c, w) })
	})
}

func itself(o *kube.Object) *kube.Object { return o }

func uninstall(ctx context.Context, c *kube.Cluster, op plan.Uninstall) error {
	err := kindByKind(op.Objects, itself, func(o *kube.Object) error { return kube.Delete(ctx, c, o) })
	if err != nil || op.Release.Name == "" {
		return err
	}
	return helm.Forget(ctx, c, op.Release)
}

// kindByKind keeps the order of the kinds, and does the objects of one kind side by side.
func kindByKind[T any](items []T, of func(T) *kube.Object, do func(T) error) error {
	var group errgroup.Group
	group.SetLimit(16)
	for i, item := range items {
		if i > 0 && of(items[i-1]).GetKind() != of(item).GetKind() {
			if err := group.Wait(); err != nil {
				return err
			}
		}
		group.Go(func() error {
			if err := do(item); err != nil {
				return fmt.Errorf("%s: %w", kube.Ref(of(item)), err)
			}
			return nil
		})
	}
	return group.Wait()
}

func write(ctx context.Context, c *kube.Cluster, w plan.Write) error {
	live := w.Live
	if live == nil {
		return c.Create(ctx, w.Want.DeepCopy(), drift.Owner(w.Want))
	}
	// A controller may have written a workload's status since it was read.
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		err := c.Update(ctx, drift.Merge(w.Want, live), drift.Owner(w.Want))
		if !apierrors.IsConflict(err) {
			return err
		}
		if newer, _ := kube.Get(ctx, c, kube.Identify(w.Want)); newer != nil && newer.GetUID() == live.GetUID() {
			live = newer
		}
		return err
	})
}
