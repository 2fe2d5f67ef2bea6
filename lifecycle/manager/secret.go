package manager

import (
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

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
