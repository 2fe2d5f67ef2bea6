package running

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Fault is what is wrong on the way to a server, and its cure. The zero value is no fault.
type Fault struct {
	Why, Remedy string
}

// Path is the way from the API server through a Service to a program.
type Path struct {
	snapshot.ServiceReference
	// Service is nil when the snapshot does not hold it.
	Service *snapshot.Service
	// Servers are the components that the Service selects.
	Servers Components

	snapshot *snapshot.Snapshot
	nearby   Components
}

// Follow finds which of the candidates a Service leads to.
func Follow(s *snapshot.Snapshot, reference snapshot.ServiceReference, candidates Components) Path {
	p := Path{ServiceReference: reference, Service: s.Services[reference.Key()], snapshot: s, nearby: candidates.In(reference.Namespace)}
	if p.Service != nil && len(p.Service.Selector) > 0 {
		selector := labels.SelectorFromValidatedSet(p.Service.Selector)
		p.Servers = p.nearby.where(func(c *Component) bool {
			return c.Workload != nil && selector.Matches(labels.Set(c.Workload.PodLabels)) ||
				slices.ContainsFunc(c.Pods, func(pod *snapshot.Pod) bool { return selector.Matches(labels.Set(pod.Labels)) })
		})
	}
	return p
}

// Gone reports whether the Service is known not to exist.
func (p Path) Gone() bool { return p.Service == nil && p.snapshot.KnowsObject(p.Key()) }

// Endpoints counts the Service's addresses.
func (p Path) Endpoints() (ready, notReady int, known bool) {
	for _, e := range p.snapshot.Endpoints {
		if e.Namespace == p.Namespace && e.Service == p.Name {
			ready, notReady, known = ready+e.Ready, notReady+e.NotReady, true
		}
	}
	return ready, notReady, known || p.snapshot.Live && p.snapshot.Unread[snapshot.KindEndpointSlice] == ""
}

// Blocked says why a call does not arrive.
func (p Path) Blocked() Fault {
	service := p.Key()
	if p.Gone() {
		return Fault{service.String() + " does not exist", "Restore the Service from the manifest or the chart that made it."}
	}
	if p.Service == nil || p.Service.External {
		return Fault{}
	}
	i := slices.IndexFunc(p.Service.Ports, func(port corev1.ServicePort) bool { return port.Port == p.Port })
	if i < 0 {
		return Fault{
			fmt.Sprintf("%s has no port %d", service, p.Port),
			fmt.Sprintf("Give the Service the port %d:\n%s", p.Port, finding.Kubectl("edit", service)),
		}
	}
	if fault := p.wrongPort(p.Service.Ports[i]); fault.Why != "" {
		return fault
	}
	ready, _, known := p.Endpoints()
	switch {
	case ready > 0:
		return Fault{}
	case p.Servers.AllDown():
		return Fault{p.Servers[0].WhyDown(), "Find out why its pods are not ready:\n" + p.describe(p.Servers[0])}
	case len(p.Servers) == 0 && len(p.nearby) > 0 && len(p.Service.Selector) > 0:
		return Fault{
			fmt.Sprintf("%s selects %s, which the pods of %s do not carry", service, labels.Set(p.Service.Selector), p.nearby[0].Key),
			"Correct the Service's selector:\n" + finding.Kubectl("edit", service),
		}
	}
	if stopped := p.stopped(); stopped != nil && len(p.Servers) == 0 {
		return Fault{stopped.Key.String() + " is scaled to zero", "Start it:\n" + finding.Kubectl("scale", stopped.Key, "--replicas=1")}
	}
	if known {
		return Fault{
			service.String() + " has no ready endpoint", "Start or repair the pods behind the Service:\n" + finding.Kubectl("describe", service),
		}
	}
	return Fault{}
}

func (p Path) describe(server *Component) string {
	if len(server.Pods) > 0 {
		return finding.Kubectl("describe", server.Pods[0].Key)
	}
	return finding.Kubectl("describe", server.Key)
}

func (p Path) stopped() *snapshot.Workload {
	var first *snapshot.Workload
	selector := labels.SelectorFromValidatedSet(p.Service.Selector)
	for _, w := range p.snapshot.Workloads {
		if w.Kind == snapshot.KindDeployment && w.Namespace == p.Namespace && w.Stopped() && !selector.Empty() &&
			selector.Matches(labels.Set(w.PodLabels)) && (first == nil || w.Name < first.Name) {
			first = w
		}
	}
	return first
}

func (p Path) wrongPort(port corev1.ServicePort) Fault {
	if len(p.Servers) == 0 {
		return Fault{}
	}
	server, target := p.Servers[0], port.TargetPort
	remedy := "Point the Service's targetPort at the port that the server listens on:\n" + finding.Kubectl("edit", p.Key())
	if target.Type == intstr.String && target.StrVal != "" {
		if _, declared := server.Ports[target.StrVal]; !declared {
			return Fault{fmt.Sprintf("%s sends to the port named %q, which %s does not have", p.Key(), target.StrVal, server.Key), remedy}
		}
		return Fault{}
	}
	number, listens := cmp.Or(target.IntVal, port.Port), server.Flags["secure-port"]
	if server.Component == snapshot.AdmissionController {
		listens = cmp.Or(server.Flags["port"], "8000")
	}
	// A declared port may be that of a proxy beside the server.
	own, err := strconv.Atoi(listens)
	if err != nil || own == int(number) || slices.Contains(slices.Collect(maps.Values(server.Ports)), number) {
		return Fault{}
	}
	return Fault{fmt.Sprintf("%s sends to port %d, but %s listens on %s", p.Key(), number, server.Key, listens), remedy}
}
