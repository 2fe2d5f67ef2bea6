package manager

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// member is one cluster, with goroutines of its own, so that it holds up no other.
type member struct {
	kubeconfig []byte
	stop       context.CancelFunc
	stopped    atomic.Bool
}

func (h *hub) join(ctx context.Context, name string, kubeconfig []byte) *member {
	log := logr.FromContextOrDiscard(ctx).WithValues("cluster", name)
	ctx, stop := context.WithCancel(logr.NewContext(ctx, log))
	m := &member{kubeconfig: kubeconfig, stop: stop}
	h.running.Go(func() {
		defer m.stopped.Store(true)
		defer h.Metrics.leave(name)
		log.Info("member joined")
		if err := h.manage(ctx, name, kubeconfig); err != nil {
			h.Metrics.setReachable(name, false)
			log.Error(err, "member refused")
			<-ctx.Done()
		}
		log.Info("member left")
	})
	return m
}

func (h *hub) manage(ctx context.Context, name string, kubeconfig []byte) error {
	config, err := restConfig(kubeconfig)
	if err != nil {
		return err
	}
	c, err := kube.New(config)
	if err != nil {
		return err
	}
	defer utilnet.CloseIdleConnectionsFor(c.HTTP.Transport)
	e := &engine.Engine{Cluster: c}
	reach := func(ctx context.Context) bool {
		err := e.Reach(ctx)
		if ctx.Err() == nil {
			h.Metrics.setReachable(name, err == nil)
			if err != nil {
				logr.FromContextOrDiscard(ctx).Error(err, "member does not answer")
			}
		}
		return err == nil
	}
	for ctx.Err() == nil {
		backoff := wait.Backoff{Duration: time.Second, Factor: 2, Jitter: 0.2, Steps: 5, Cap: h.Duration()}.DelayFunc()
		_ = backoff.Until(ctx, true, true, func(ctx context.Context) (bool, error) { return reach(ctx), nil }) // It ends only with the context.
		reachable, lost := context.WithCancel(ctx)
		go func() {
			defer lost()
			_ = wait.PollUntilContextCancel(reachable, h.Duration(), false, func(ctx context.Context) (bool, error) { return !reach(ctx), nil })
		}()
		err := campaign(reachable, c, name, h.settings)
		lost()
		if err != nil {
			return err
		}
	}
	return nil
}

const (
	// memberLabel marks any Secret as a member's kubeconfig.
	memberLabel = "addonctl.dev/cluster"
	// clusterAPILabel is on all of a cluster's Secrets, of which NAME-kubeconfig is the one.
	clusterAPILabel = "cluster.x-k8s.io/cluster-name"
)

// kubeconfigIn returns a member's name and kubeconfig, or false for any other Secret.
func kubeconfigIn(secret *corev1.Secret) (name string, kubeconfig []byte, isMember bool) {
	_, labelled := secret.Labels[memberLabel]
	if cluster := secret.Labels[clusterAPILabel]; !labelled && (cluster == "" || secret.Name != cluster+"-kubeconfig") {
		return "", nil, false
	}
	kubeconfig = secret.Data["value"]
	if len(kubeconfig) == 0 {
		kubeconfig = secret.Data["kubeconfig"]
	}
	return secret.Namespace + "/" + strings.TrimSuffix(secret.Name, "-kubeconfig"), kubeconfig, true
}

// restConfig refuses a kubeconfig that would make the hub run a program or read one of its own files.
func restConfig(kubeconfig []byte) (*rest.Config, error) {
	if len(kubeconfig) == 0 {
		return nil, errors.New("the Secret has no kubeconfig; put it under the key value or kubeconfig")
	}
	config, err := clientcmd.Load(kubeconfig)
	if err != nil {
		// The parser's message may quote a credential.
		return nil, errors.New("the kubeconfig cannot be parsed; check it with kubectl config view")
	}
	if config.CurrentContext == "" && len(config.Contexts) == 1 {
		for only := range config.Contexts {
			config.CurrentContext = only
		}
	}
	if err := clientcmdapi.MinifyConfig(config); err != nil {
		return nil, fmt.Errorf("the kubeconfig's context cannot be used: %w", err)
	}
	if field := localField(config); field != "" {
		return nil, fmt.Errorf("the kubeconfig uses %s, which would run a program or read a file on the hub; embed the credentials in it", field)
	}
	return clientcmd.NewNonInteractiveClientConfig(*config, config.CurrentContext, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
}

func localField(config *clientcmdapi.Config) string {
	for _, cluster := range config.Clusters {
		if cluster.CertificateAuthority != "" {
			return "certificate-authority"
		}
	}
	for _, user := range config.AuthInfos {
		switch {
		case user.Exec != nil:
			return "exec"
		case user.AuthProvider != nil:
			return "auth-provider"
		case user.TokenFile != "":
			return "tokenFile"
		case user.ClientCertificate != "":
			return "client-certificate"
		case user.ClientKey != "":
			return "client-key"
		}
	}
	return ""
}
