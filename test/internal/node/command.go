package node

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/test/internal/process"
)

// arguments are the container's, with what a mount, a port and a token would be inside one. The last flag wins.
func (c *container) arguments(ctx context.Context, image image) ([]string, error) {
	args := slices.Concat(image.args, c.spec.Args)
	for _, mount := range c.spec.VolumeMounts {
		dir, err := c.pod.volume(ctx, mount.Name)
		if err != nil {
			return nil, err
		}
		for i := range args {
			args[i] = strings.Replace(args[i], "="+mount.MountPath, "="+dir, 1)
		}
	}
	for _, l := range image.listeners {
		port := l.port
		for _, arg := range c.spec.Args {
			if value, given := strings.CutPrefix(arg, "--"+l.flag+"="); given {
				port, _ = strconv.Atoi(value[strings.LastIndex(value, ":")+1:]) // The program refuses a bad one itself.
			}
		}
		if c.ports[port] == 0 {
			c.ports[port] = process.Port()
		}
		args = append(args, fmt.Sprintf("--%s=%s%d", l.flag, l.prefix, c.ports[port]))
	}
	for _, arg := range c.spec.Args {
		if address, given := strings.CutPrefix(arg, "--"+image.dials+"="); given {
			forwarded, err := c.pod.forward(ctx, address)
			if err != nil {
				return nil, err
			}
			args = append(args, "--"+image.dials+"="+forwarded, "--"+image.verifies+"="+address)
		}
	}
	if len(image.kubeconfigFlags) == 0 {
		return args, nil
	}
	kubeconfig, err := c.pod.kubeconfig(ctx)
	for _, flag := range image.kubeconfigFlags {
		args = append(args, "--"+flag+"="+kubeconfig)
	}
	return args, err
}

func (c *container) environment() []string {
	env := []string{"HOME=" + c.pod.dir}
	for _, variable := range c.spec.Env {
		if from := variable.ValueFrom; from != nil && from.FieldRef != nil {
			fields := map[string]string{"metadata.namespace": c.pod.spec.Namespace, "metadata.name": c.pod.spec.Name}
			variable.Value = fields[from.FieldRef.FieldPath]
		}
		env = append(env, variable.Name+"="+variable.Value)
	}
	return env
}

func (p *pod) kubeconfig(ctx context.Context) (string, error) {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: ptr.To[int64](30 * 24 * 3600)}}
	accounts := p.node.clientset.CoreV1().ServiceAccounts(p.spec.Namespace)
	token, err := accounts.CreateToken(ctx, cmp.Or(p.spec.Spec.ServiceAccountName, "default"), request, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}
	path := filepath.Join(p.dir, "kubeconfig")
	cluster := &clientcmdapi.Cluster{Server: p.node.config.Host, CertificateAuthorityData: p.node.config.CAData}
	return path, clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: "pod",
		Contexts:       map[string]*clientcmdapi.Context{"pod": {Cluster: "pod", AuthInfo: "pod"}},
		Clusters:       map[string]*clientcmdapi.Cluster{"pod": cluster},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"pod": {Token: token.Status.Token}},
	}, path)
}
