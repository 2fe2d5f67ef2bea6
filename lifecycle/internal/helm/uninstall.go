package helm

import (
	"context"

	"helm.sh/helm/v3/pkg/action"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/cluster"
)

// Uninstall deletes a release with every object that its manifest names, whoever owns that object now.
func Uninstall(c *cluster.Cluster, name Name) error {
	uninstall := action.NewUninstall(configure(c, name.Namespace))
	uninstall.DisableHooks, uninstall.DeletionPropagation = true, "background"
	_, err := uninstall.Run(name.Name)
	return err
}

// Forget deletes a release's records and none of its objects. The newest goes last, so that no older one comes back into force.
func Forget(ctx context.Context, c *cluster.Cluster, name Name) error {
	heads, err := revisions(ctx, c, name)
	if err != nil {
		return err
	}
	for _, head := range heads {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: head.secret}}
		if err := c.Delete(ctx, secret); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
