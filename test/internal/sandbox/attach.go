package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"addonctl.dev/addonctl/test/internal/programs"
)

// Attach gives the same clients for a cluster that runs already: that of the file's current context, and never another.
// It has none of the controls: no audit log, firewall or control plane to stop. Stop leaves it running.
func Attach(ctx context.Context, kubeconfig string) (*Cluster, error) {
	config, err := currentContext(kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig %s names no cluster: %w", kubeconfig, err)
	}
	c := &Cluster{cancel: func() {}}
	c.Bin, err = programs.Kubernetes(ctx, programs.DefaultKubernetes)
	if err != nil {
		return nil, err
	}
	c.Dir, err = os.MkdirTemp("", "attached")
	if err != nil {
		return nil, err
	}
	// With a copy, a switch of context in that file cannot send a running test elsewhere.
	c.Kubeconfig = c.path("kubeconfig")
	if err := clientcmd.WriteToFile(*config, c.Kubeconfig); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	if err := c.connect(); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

// Attached reports whether the cluster came from Attach.
func (c *Cluster) Attached() bool { return c.etcd == nil }

func currentContext(kubeconfig string) (*clientcmdapi.Config, error) {
	config, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: kubeconfig}).Load()
	if err != nil {
		return nil, err
	}
	if err := clientcmdapi.MinifyConfig(config); err != nil {
		return nil, err
	}
	config.Contexts[config.CurrentContext].Namespace = "default"
	return config, clientcmd.ConfirmUsable(*config, "")
}
