package snapshot

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/doctor/recognise"
)

// The components that a Program can be.
const (
	Recommender         = recognise.Recommender
	Updater             = recognise.Updater
	AdmissionController = recognise.AdmissionController
	MetricsServer       = "metrics-server"
)

// Program is how a component of VPA or KEDA, or metrics-server, is run.
type Program struct {
	Component string `json:"component"`
	Container string `json:"container"`
	// Version is empty when the image does not tell.
	Version        string `json:"version,omitempty"`
	ServiceAccount string `json:"serviceAccount"`
	HostNetwork    bool   `json:"hostNetwork,omitempty"`
	// Flags are those that checks read. Others may hold passwords.
	Flags map[string]string `json:"flags,omitempty"`
	// Ports are the declared ports, by name or else by number.
	Ports map[string]int32 `json:"ports,omitempty"`
	// Secrets are the names of those that the pod mounts.
	Secrets []string `json:"secrets,omitempty"`
	// Home is the namespace that the variable NAMESPACE selects: kube-system, the pod's own, or else OtherHome.
	// It is empty when the variable comes from a ConfigMap or a Secret.
	Home string `json:"home,omitempty"`
}

// StatusLease is the usual name of the Lease by which the admission controller tells the updater that it runs.
const StatusLease = "vpa-admission-controller"

// WrittenLease names the status Lease that an admission controller renews.
func (p *Program) WrittenLease() Key {
	return Key{KindLease, cmp.Or(p.Flags["status-lease-namespace"], p.Home), cmp.Or(p.Flags["status-lease-name"], StatusLease)}
}

// ReadLease names the status Lease that an updater reads.
func (p *Program) ReadLease() Key {
	const flag = "admission-controller-status-lease-"
	return Key{KindLease, cmp.Or(p.Flags[flag+"namespace"], p.Home), cmp.Or(p.Flags[flag+"name"], StatusLease)}
}

// DefaultRecommender is the name of the recommender that serves a VPA which names none.
const DefaultRecommender = "default"

// RecommenderName is the name under which a recommender serves VPAs.
func (p *Program) RecommenderName() string {
	return cmp.Or(p.Flags["recommender-name"], DefaultRecommender)
}

// OtherHome stands for a namespace that only an environment value names.
const OtherHome = "another namespace"

// Enabled reports whether a boolean flag is on.
func (p *Program) Enabled(flag string) bool {
	on, _ := strconv.ParseBool(p.Flags[flag])
	return on
}

var keptFlags = []string{
	"container-recommendation-max-allowed-cpu", "container-recommendation-max-allowed-memory",
	"evict-after-oom-threshold", "eviction-tolerance", "max-allowed-cpu-boost",
	"admission-controller-status-lease-name", "admission-controller-status-lease-namespace", "feature-gates",
	"ignored-vpa-object-namespaces", "in-place-skip-disruption-budget", "in-recommendation-bounds-eviction-lifetime-threshold",
	"kubeconfig", "kubelet-certificate-authority", "kubelet-insecure-tls", "kubelet-preferred-address-types",
	"leader-elect", "leader-elect-resource-name", "leader-elect-resource-namespace",
	"pod-recommendation-min-cpu-millicores", "pod-recommendation-min-memory-mb",
	"min-replicas", "pod-update-threshold", "port", "recommender-name", "register-webhook", "secure-port",
	"status-lease-name", "status-lease-namespace", "tls-cert-file", "use-admission-controller-status",
	"use-external-metrics", "vpa-object-namespace",
}

func programOf(spec *corev1.PodSpec, namespace string) *Program {
	component, container, ok := recognise.VPAComponent(spec)
	if !ok {
		component = MetricsServer
		container, ok = recognise.MetricsServer(spec)
	}
	if !ok {
		component, container, ok = recognise.KEDAComponent(spec)
	}
	if !ok {
		component, container = Recommender, ownRecommender(spec)
	}
	if container == nil {
		return nil
	}
	program := &Program{
		Component:      component,
		Container:      container.Name,
		Version:        recognise.Version(container),
		ServiceAccount: cmp.Or(spec.ServiceAccountName, spec.DeprecatedServiceAccount, "default"),
		HostNetwork:    spec.HostNetwork,
		Flags:          recognise.Flags(container),
		Ports:          map[string]int32{},
		Secrets:        recognise.MountedSecrets(spec),
		Home:           homeOf(container, namespace),
	}
	maps.DeleteFunc(program.Flags, func(name, _ string) bool { return !slices.Contains(keptFlags, name) })
	for _, c := range spec.Containers {
		for _, port := range c.Ports {
			program.Ports[cmp.Or(port.Name, strconv.Itoa(int(port.ContainerPort)))] = port.ContainerPort
		}
	}
	return program
}

// ownRecommender finds a recommender that somebody built under another name.
func ownRecommender(spec *corev1.PodSpec) *corev1.Container {
	for i := range spec.Containers {
		if c := &spec.Containers[i]; len(c.Args)+len(c.Command) > 0 && recognise.Flags(c)["recommender-name"] != "" {
			return c
		}
	}
	return nil
}

func homeOf(container *corev1.Container, namespace string) string {
	for _, variable := range slices.Backward(container.Env) {
		switch from := variable.ValueFrom; {
		case variable.Name != "NAMESPACE":
			continue
		case from != nil && from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace":
			return namespace
		case from != nil:
			return ""
		case variable.Value == "" || variable.Value == metav1.NamespaceSystem:
			return metav1.NamespaceSystem
		case variable.Value == namespace:
			return namespace
		default:
			return OtherHome
		}
	}
	if len(container.EnvFrom) > 0 {
		return ""
	}
	return metav1.NamespaceSystem
}
