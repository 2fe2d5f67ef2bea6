package helm

import (
	"sync"

	"helm.sh/helm/v3/pkg/action"
	"helm.sh/helm/v3/pkg/kube"
	"helm.sh/helm/v3/pkg/storage"
	"helm.sh/helm/v3/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"addonctl.dev/addonctl/lifecycle/internal/cluster"
)

var nameFieldManager = sync.OnceFunc(func() { kube.ManagedFieldsManager = FieldManager })

// configure builds a fresh configuration, as each action needs, on the handle's transport.
func configure(c *cluster.Cluster, namespace string) *action.Configuration {
	nameFieldManager()
	getter := clients{c, namespace}
	kubeClient := kube.New(getter)
	kubeClient.Namespace = namespace
	return &action.Configuration{
		RESTClientGetter: getter,
		KubeClient:       kubeClient,
		Releases:         store(c, namespace),
		Log:              func(string, ...any) {},
	}
}

func store(c *cluster.Cluster, namespace string) *storage.Storage {
	return storage.Init(driver.NewSecrets(c.Clientset().CoreV1().Secrets(namespace)))
}

type clients struct {
	cluster   *cluster.Cluster
	namespace string
}

func (g clients) ToRESTConfig() (*rest.Config, error) { return rest.CopyConfig(g.cluster.Config), nil }

func (g clients) ToRESTMapper() (meta.RESTMapper, error) { return g.cluster.RESTMapper(), nil }

func (g clients) ToDiscoveryClient() (discovery.CachedDiscoveryInterface, error) {
	return memory.NewMemCacheClient(g.cluster.Clientset().Discovery()), nil
}

func (g clients) ToRawKubeConfigLoader() clientcmd.ClientConfig {
	overrides := &clientcmd.ConfigOverrides{Context: clientcmdapi.Context{Namespace: g.namespace}}
	return clientcmd.NewDefaultClientConfig(*clientcmdapi.NewConfig(), overrides)
}
