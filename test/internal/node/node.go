// Package node stands in for a kubelet. It runs each pod's real program as a plain process under the pod's own
// ServiceAccount, and reports that process's real use of CPU and memory. It touches no mount, cgroup or kernel setting.
package node

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"runtime"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"addonctl.dev/addonctl/test/internal/process"
)

// Name is the Node's.
const Name = "node"

// Node runs the pods that are bound to it.
type Node struct {
	config    *rest.Config
	clientset kubernetes.Interface
	dir       string
	running   sync.WaitGroup

	mutex sync.Mutex
	pods  map[types.UID]*pod
	count int
}

// Start registers the node. It runs until the context ends.
func Start(ctx context.Context, config *rest.Config, dir string, serving tls.Certificate) (*Node, error) {
	clientset, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	n := &Node{config: config, clientset: clientset, dir: dir, pods: map[types.UID]*pod{}}
	port := process.Port()
	listener, err := tls.Listen("tcp", process.Address(port), &tls.Config{Certificates: []tls.Certificate{serving}})
	if err != nil {
		return nil, err
	}
	server := n.server()
	go func() { _ = server.Serve(listener) }() // It ends with the context.
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := n.register(ctx, port); err != nil {
		return nil, err
	}
	informer := informers.NewSharedInformerFactoryWithOptions(clientset, 0, informers.WithTweakListOptions(func(o *metav1.ListOptions) {
		o.FieldSelector = "spec.nodeName=" + Name
	})).Core().V1().Pods().Informer()
	_, err = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(o any) { n.follow(ctx, o, false) },
		UpdateFunc: func(_, o any) { n.follow(ctx, o, false) },
		DeleteFunc: func(o any) { n.follow(ctx, o, true) },
	})
	n.running.Go(func() { informer.RunWithContext(ctx) })
	return n, err
}

// Wait returns once every process has ended, after the context has.
func (n *Node) Wait() { n.running.Wait() }

func (n *Node) register(ctx context.Context, port int) error {
	room := corev1.ResourceList{"cpu": resource.MustParse("16"), "memory": resource.MustParse("32Gi"), "pods": resource.MustParse("110")}
	ready := corev1.NodeCondition{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()}
	_, err := n.clientset.CoreV1().Nodes().Create(ctx, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: Name, Labels: map[string]string{
			corev1.LabelHostname: Name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: runtime.GOARCH,
		}},
		Status: corev1.NodeStatus{
			Capacity: room, Allocatable: room,
			Addresses:       []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: "127.0.0.1"}},
			DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: int32(port)}},
			Conditions:      []corev1.NodeCondition{ready},
		},
	}, metav1.CreateOptions{})
	return err
}

func (n *Node) follow(ctx context.Context, o any, gone bool) {
	if tombstone, ok := o.(cache.DeletedFinalStateUnknown); ok {
		o = tombstone.Obj
	}
	spec, ok := o.(*corev1.Pod)
	if !ok {
		return
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	p := n.pods[spec.UID]
	if p == nil && !gone {
		n.count++
		// The address is only a name: the API server's tunnel turns it into a port on loopback.
		p = newPod(n, spec, fmt.Sprintf("198.19.%d.%d", n.count/250, n.count%250+1))
		n.pods[spec.UID] = p
		n.running.Go(func() { p.run(ctx) })
	}
	if p != nil {
		p.latest.Store(spec)
	}
	if p != nil && (gone || spec.DeletionTimestamp != nil) {
		p.end()
	}
	if gone {
		delete(n.pods, spec.UID)
	}
}

// each calls visit with every container that has been started.
func (n *Node) each(visit func(*pod, *container)) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, p := range n.pods {
		for _, c := range p.containers {
			if c.process.Load() != nil {
				visit(p, c)
			}
		}
	}
}

// Resolve gives the loopback address at which a pod's port really listens.
func (n *Node) Resolve(address string) (loopback string, found bool) {
	ip, text, _ := net.SplitHostPort(address)
	port, _ := strconv.Atoi(text) // No pod listens on port 0.
	n.each(func(p *pod, c *container) {
		if mapped := c.ports[port]; p.ip == ip && mapped != 0 {
			loopback, found = process.Address(mapped), true
		}
	})
	return loopback, found
}

// Process returns the process of a pod's first container, or nil.
func (n *Node) Process(namespace, name string) (found *process.Process) {
	n.each(func(p *pod, c *container) {
		if p.spec.Namespace == namespace && p.spec.Name == name && found == nil {
			found = c.process.Load()
		}
	})
	return found
}

func (n *Node) server() *http.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics/resource", n.serveUsage)
	mux.HandleFunc("GET /containerLogs/{namespace}/{pod}/{container}", func(w http.ResponseWriter, r *http.Request) {
		if running := n.Process(r.PathValue("namespace"), r.PathValue("pod")); running != nil {
			_, _ = fmt.Fprint(w, running.Tail(32<<10))
		}
	})
	return &http.Server{Handler: mux, ErrorLog: quiet}
}
