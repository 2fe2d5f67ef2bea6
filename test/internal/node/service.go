package node

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/test/internal/process"
)

// forward stands in for cluster DNS and kube-proxy. It returns an address on loopback that leads to a ready pod of the Service
// at NAME.NAMESPACE.svc:PORT, for as long as the node runs.
func (p *pod) forward(ctx context.Context, address string) (string, error) {
	name, rest, _ := strings.Cut(address, ".")
	namespace, _, _ := strings.Cut(rest, ".")
	local := process.Address(process.Port())
	listener, err := net.Listen("tcp", local)
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for {
			front, err := listener.Accept()
			if err != nil {
				return
			}
			if behind := p.node.dialService(ctx, namespace, name); behind != nil {
				go Splice(front, behind)
			} else {
				_ = front.Close()
			}
		}
	}()
	return local, nil
}

// dialService connects to the first port of a Service, or returns nil.
func (n *Node) dialService(ctx context.Context, namespace, name string) net.Conn {
	ofService := metav1.ListOptions{LabelSelector: discoveryv1.LabelServiceName + "=" + name}
	all, err := n.clientset.DiscoveryV1().EndpointSlices(namespace).List(ctx, ofService)
	if err != nil {
		return nil
	}
	for _, slice := range all.Items {
		for _, endpoint := range slice.Endpoints {
			target, found := n.Resolve(fmt.Sprintf("%s:%d", endpoint.Addresses[0], *slice.Ports[0].Port))
			if found && ptr.Deref(endpoint.Conditions.Ready, true) {
				connection, _ := net.Dial("tcp", target) // Refused is the same as unknown.
				return connection
			}
		}
	}
	return nil
}

// Splice joins two connections until either ends.
func Splice(a, b net.Conn) {
	pour := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_, _ = to.Close(), from.Close()
	}
	go pour(a, b)
	pour(b, a)
}
