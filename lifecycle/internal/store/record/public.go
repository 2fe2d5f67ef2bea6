package record

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// LoadPublic reads the public part of an add-on's record, and no Secret.
func LoadPublic(ctx context.Context, c client.Reader, name string) (Record, error) {
	var config corev1.ConfigMap
	if err := c.Get(ctx, client.ObjectKey{Namespace: kube.HomeNamespace, Name: Ref(name).Name}, &config); err != nil {
		return Record{}, err
	}
	return Decode([]byte(config.Data[dataKey]))
}
