package helm

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Forget deletes a release's records and none of its objects. The newest goes last, so that no older one comes back into force.
func Forget(ctx context.Context, c *kube.Cluster, name Name) error {
	heads, err := Heads(ctx, c, name)
	if err != nil {
		return err
	}
	for _, head := range heads {
		if err := c.Delete(ctx, head.Secret().Empty()); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
