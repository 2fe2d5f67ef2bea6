package node

import (
	"context"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"addonctl.dev/addonctl/test/internal/programs"
)

// The images beside the add-ons'.
const (
	// IdleImage is a workload that does nothing, here and on a real node.
	IdleImage = "registry.k8s.io/pause:3.10"
	// ManagerImage is the checkout's addonctl.
	ManagerImage = "sandbox.test/addonctl:1"
)

// The versions whose images can be "pulled". Each costs minutes to build.
var (
	VPAVersions          = []string{"1.5.1", "1.6.0"}
	MetricsServerVersion = "0.8.1"
	KEDAVersion          = "2.20.2"
)

var vpaImage = regexp.MustCompile(`^registry\.k8s\.io/autoscaling/vpa-(recommender|updater|admission-controller):(.*)$`)

// image is a program, with how to point it at the API server and at ports of its own.
type image struct {
	path            string
	args            []string
	kubeconfigFlags []string
	listeners       []listener
	env             []string
	// dials is a flag that names a Service, and verifies is the one that then keeps the name for TLS.
	dials, verifies string
}

// listener is a flag that sets a port, with the port's default.
type listener struct {
	flag string
	port int
	// prefix comes before the port in the flag's value.
	prefix string
}

const loopback = "127.0.0.1:"

// pull finds the program of an image. Only an image on loopback, which is the manager's, is really pulled, into dir.
func pull(ctx context.Context, reference, dir string) (i image, err error) {
	ofManager := []listener{{"metrics-address", 8080, loopback}, {"health-address", 8081, loopback}}
	i.kubeconfigFlags = []string{"kubeconfig"}
	switch match := vpaImage.FindStringSubmatch(reference); {
	case match != nil && slices.Contains(VPAVersions, match[2]):
		i.listeners = map[string][]listener{
			"recommender": {{"address", 8942, loopback}}, "updater": {{"address", 8943, loopback}},
			"admission-controller": {{"address", 8944, loopback}, {"port", 8000, ""}},
		}[match[1]]
		i.path, err = programs.VPA(ctx, match[2])
		i.path = filepath.Join(i.path, match[1])
	case reference == "registry.k8s.io/metrics-server/metrics-server:v"+MetricsServerVersion:
		i.kubeconfigFlags = append(i.kubeconfigFlags, "authentication-kubeconfig", "authorization-kubeconfig")
		i.listeners = []listener{{"secure-port", 443, ""}}
		i.path, err = programs.MetricsServer(ctx, MetricsServerVersion)
	case strings.HasPrefix(reference, loopback):
		i.listeners = ofManager
		i.path, err = pullEntrypoint(ctx, reference, dir)
	case strings.HasPrefix(reference, "ghcr.io/kedacore/") && strings.HasSuffix(reference, ":"+KEDAVersion):
		return pullKEDA(ctx, strings.TrimSuffix(path.Base(reference), ":"+KEDAVersion))
	case reference == ManagerImage:
		i.listeners = ofManager
		i.path, err = programs.Build(ctx, "./cmd/addonctl")
	case reference == IdleImage:
		i.kubeconfigFlags, i.args = nil, []string{"86400"}
		i.path, err = exec.LookPath("sleep")
	default:
		err = fmt.Errorf("failed to pull image %q: not found", reference)
	}
	return i, err
}

func pullKEDA(ctx context.Context, repository string) (image, error) {
	probes := []listener{{"metrics-bind-address", 8080, loopback}, {"health-probe-bind-address", 8081, loopback}}
	i, known := map[string]image{
		"keda": {
			path: "operator", listeners: append(probes, listener{"metrics-service-bind-address", 9666, loopback}),
			// In a container it reads this from its token's volume.
			env: []string{"KEDA_CLUSTER_OBJECT_NAMESPACE=keda"},
		},
		"keda-metrics-apiserver": {
			path: "adapter", listeners: []listener{{"secure-port", 443, ""}, {"port", 8080, ""}},
			kubeconfigFlags: []string{"lister-kubeconfig", "authentication-kubeconfig", "authorization-kubeconfig"},
			dials:           "metrics-service-address", verifies: "metrics-service-grpc-authority",
		},
		"keda-admission-webhooks": {path: "webhooks", listeners: append(probes, listener{"port", 9443, ""})},
	}[repository]
	if !known {
		return i, fmt.Errorf("failed to pull image %q: not found", repository)
	}
	dir, err := programs.KEDA(ctx, KEDAVersion)
	i.path, i.kubeconfigFlags = filepath.Join(dir, i.path), append(i.kubeconfigFlags, "kubeconfig")
	return i, err
}
