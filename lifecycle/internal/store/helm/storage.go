package helm

import (
	"helm.sh/helm/v3/pkg/storage"
	"helm.sh/helm/v3/pkg/storage/driver"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

func store(c *kube.Cluster, namespace string) *storage.Storage {
	return storage.Init(driver.NewSecrets(c.Clientset().CoreV1().Secrets(namespace)))
}
