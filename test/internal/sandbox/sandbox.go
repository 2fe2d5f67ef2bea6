// Package sandbox starts real clusters from plain processes, in a network namespace with no route out.
package sandbox

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"os"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/process"
	"addonctl.dev/addonctl/test/internal/programs"
)

// Workloads says how much of a Deployment is real.
type Workloads int

// The levels of realism, cheapest first.
const (
	// NoWorkloads is etcd and the API server alone.
	NoWorkloads Workloads = iota
	// InstantRollouts marks every Deployment as rolled out, without pods.
	InstantRollouts
	// RealControllers adds the controller manager and the scheduler, and no node.
	RealControllers
	// RealPrograms adds a node that runs each pod's real program as a process.
	RealPrograms
)

// Options describe a cluster.
type Options struct {
	// Kubernetes is a version such as "1.33". The default is the newest.
	Kubernetes string
	Workloads  Workloads
	// SelfSignedKubelet gives the node a certificate that the cluster's CA did not sign, as kind and kubeadm do.
	SelfSignedKubelet bool
}

// Cluster is a running cluster.
type Cluster struct {
	// Client, Clientset, Config and Kubeconfig are an administrator's.
	client.WithWatch
	Clientset  *kubernetes.Clientset
	Config     *rest.Config
	Kubeconfig string
	// Dir holds the logs, and Bin has kubectl.
	Dir, Bin string
	// Node is set with RealPrograms.
	Node *node.Node

	options Options
	ca      pair
	port    int
	etcdURL string
	etcd    *process.Process
	plane   []*process.Process
	tunnel  *tunnel
	cancel  context.CancelFunc
}

// Start returns once the cluster serves. The context bounds only the start.
func Start(ctx context.Context, o Options) (*Cluster, error) {
	// An API server alone dials only through the tunnel. Controllers and pods might dial anything.
	if !Isolated() && o.Workloads >= RealControllers {
		return nil, errors.New("a sandbox with controllers runs only after Isolate")
	}
	dir, err := os.MkdirTemp("", "sandbox")
	if err != nil {
		return nil, err
	}
	c := &Cluster{Dir: dir, options: o, ca: issue(nil, "sandbox"), port: process.Port()}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	c.cancel = cancel
	if err := c.start(ctx, life); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

func (c *Cluster) start(ctx, life context.Context) (err error) {
	c.Kubeconfig, err = c.KubeconfigOf("admin", "system:masters")
	if err != nil {
		return err
	}
	if err := errors.Join(c.writeFiles(), c.connect(), c.startEtcd(ctx)); err != nil {
		return err
	}
	c.tunnel, err = startTunnel(c.path("egress"))
	if err != nil {
		return err
	}
	if err := c.StartPlane(ctx, cmp.Or(c.options.Kubernetes, programs.DefaultKubernetes)); err != nil {
		return err
	}
	switch c.options.Workloads {
	case RealPrograms:
		return c.startNode(life)
	case InstantRollouts:
		go completeRollouts(life, c.Clientset)
	}
	if err := c.awaitPath(ctx, "/api/v1/namespaces/kube-system"); err != nil {
		return err
	}
	// Admission refuses a pod without an account, and no controller may be there to make this one.
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "default"}}
	return client.IgnoreAlreadyExists(c.Create(ctx, account))
}

func (c *Cluster) connect() (err error) {
	c.Config, err = clientcmd.BuildConfigFromFlags("", c.Kubeconfig)
	if err != nil {
		return err
	}
	c.Config.QPS, c.Config.UserAgent, c.Config.WarningHandler = -1, "sandbox", rest.NoWarnings{}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientscheme.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	c.Clientset, err = kubernetes.NewForConfig(c.Config)
	if err != nil {
		return err
	}
	c.WithWatch, err = client.NewWithWatch(c.Config, client.Options{Scheme: scheme})
	return err
}

// KubeconfigOf writes a kubeconfig for a user, and returns its path.
func (c *Cluster) KubeconfigOf(user string, groups ...string) (string, error) {
	path := c.path(user + ".kubeconfig")
	return path, c.writeKubeconfig(path, process.Address(c.port), issue(&c.ca, user, groups...))
}

func (c *Cluster) writeKubeconfig(path, address string, user pair) error {
	return clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: "sandbox",
		Contexts:       map[string]*clientcmdapi.Context{"sandbox": {Cluster: "sandbox", AuthInfo: "sandbox"}},
		Clusters:       map[string]*clientcmdapi.Cluster{"sandbox": {Server: "https://" + address, CertificateAuthorityData: c.ca.certPEM}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"sandbox": {ClientCertificateData: user.certPEM, ClientKeyData: user.keyPEM}},
	}, path)
}

// OpenDoor serves the API on a listener from outside the namespace, and writes a kubeconfig for it.
func (c *Cluster) OpenDoor(door net.Listener, kubeconfig string) error {
	go func() {
		for {
			outer, err := door.Accept()
			if err != nil {
				return
			}
			if inner, err := net.Dial("tcp", process.Address(c.port)); err == nil {
				go node.Splice(outer, inner)
			} else {
				_ = outer.Close()
			}
		}
	}()
	return c.writeKubeconfig(kubeconfig, door.Addr().String(), issue(&c.ca, "admin", "system:masters"))
}

func (c *Cluster) startNode(life context.Context) error {
	serving := issue(&c.ca, node.Name)
	if c.options.SelfSignedKubelet {
		serving = issue(nil, node.Name)
	}
	certificate, err := tls.X509KeyPair(serving.certPEM, serving.keyPEM)
	if err != nil {
		return err
	}
	c.Node, err = node.Start(life, c.Config, c.path("pods"), certificate)
	if err != nil {
		return err
	}
	c.tunnel.mutex.Lock()
	defer c.tunnel.mutex.Unlock()
	c.tunnel.resolve = c.Node.Resolve
	return nil
}

// Firewall swallows all that the API server sends to that port of any pod. An empty port lifts the rule.
func (c *Cluster) Firewall(port string) { c.tunnel.drop(port) }

// Stop ends every process, and removes every file.
func (c *Cluster) Stop() error {
	c.cancel()
	if c.Node != nil {
		c.Node.Wait()
	}
	c.StopPlane()
	c.etcd.Stop(0)
	if c.tunnel != nil {
		_ = c.tunnel.server.Close()
	}
	return os.RemoveAll(c.Dir)
}
