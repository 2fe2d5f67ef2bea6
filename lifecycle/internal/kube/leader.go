package kube

import (
	"context"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Leader names the manager that watches a cluster, or is empty when none does.
func Leader(ctx context.Context, c *Cluster) (string, error) {
	var lease coordinationv1.Lease
	if err := c.Get(ctx, client.ObjectKey{Namespace: HomeNamespace, Name: ManagerLease}, &lease); err != nil {
		return "", client.IgnoreNotFound(err)
	}
	duration := time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0)) * time.Second
	if lease.Spec.RenewTime == nil || c.Now().Sub(lease.Spec.RenewTime.Time) > duration {
		return "", nil
	}
	return ptr.Deref(lease.Spec.HolderIdentity, ""), nil
}
