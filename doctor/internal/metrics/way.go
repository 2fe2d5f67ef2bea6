package metrics

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// nodePorts are those on which every node listens.
var nodePorts = map[string]string{"10248": "the kubelet", "10250": "the kubelet", "10249": "kube-proxy", "10256": "kube-proxy"}

// portFault finds a server that cannot have its port, or that listens on another than the one it declares.
func portFault(path running.Path, down bool) running.Fault {
	for _, server := range path.Servers {
		if fault := portClash(server); fault.Why != "" {
			return fault
		}
	}
	if len(path.Servers) == 0 {
		return running.Fault{}
	}
	server := path.Servers[0]
	i := slices.IndexFunc(path.Service.Ports, func(port corev1.ServicePort) bool { return port.Port == path.Port })
	// With a second container, the declared port may be that of a proxy beside the server.
	if i < 0 || server.Workload == nil || len(server.Workload.Template.Containers) != 1 {
		return running.Fault{}
	}
	target := path.Service.Ports[i].TargetPort
	sent := cmp.Or(server.Ports[target.StrVal], target.IntVal, path.Port)
	listens, how := server.Flags["secure-port"], "by its --secure-port"
	if listens == "" && down && server.Component == snapshot.MetricsServer {
		listens, how = "443", "since it has no --secure-port"
	}
	own, err := strconv.Atoi(listens)
	if err != nil || own == int(sent) || !slices.Contains(slices.Collect(maps.Values(server.Ports)), sent) {
		return running.Fault{}
	}
	return running.Fault{
		Why: fmt.Sprintf("%s sends to the container's port %d, but %s listens on %s, %s", path.Key(), sent, server.Key, listens, how),
		Remedy: finding.Repair(&server.Meta,
			fmt.Sprintf("Give it the flag --secure-port=%d:\n%s", sent, finding.Kubectl("edit", server.Key))),
	}
}

func portClash(server *running.Component) running.Fault {
	port := server.Flags["secure-port"]
	if !server.HostNetwork || nodePorts[port] == "" {
		return running.Fault{}
	}
	return running.Fault{
		Why: fmt.Sprintf("%s runs on the host's network and listens on %s, a port that %s holds", server.Key, port, nodePorts[port]),
		Remedy: finding.Repair(&server.Meta, "Move it to a free port, such as 4443, in both --secure-port and its containerPort, "+
			"and in the Service's targetPort if that is a number:\n"+finding.Kubectl("edit", server.Key)),
	}
}

// Go's client reports a proxy's refusal of CONNECT as the bare text of its status, such as Forbidden.
var proxyAnswer = regexp.MustCompile(`proxyconnect|https://\S+: [A-Z][a-z]+( [A-Za-z-]+)*\.?$`)

// discoveryRemedy chooses the cure by how the API server's check of an aggregated API failed.
func discoveryRemedy(message string, path running.Path) string {
	says := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(message, text) })
	}
	targetPort := "Point the Service's targetPort at the server's --secure-port:\n" + finding.Kubectl("edit", path.Key())
	switch refusal := says("bad status from"); {
	case says("No agent available"):
		return "The control plane reaches pods through a Konnectivity proxy, and no agent of it is connected. Start or repair its agents."
	case proxyAnswer.MatchString(message):
		return "That answer is an HTTP proxy's: the API server sends its calls to pods through its HTTPS_PROXY. " +
			"Add the cluster's Service and Pod ranges, and .svc, to the API server's NO_PROXY, and restart it. " +
			"A server on the host's network needs the nodes' range there too."
	case refusal && says(": 401", ": 403"):
		return "The call arrives, and the server refuses the API server. Check that its service account has system:auth-delegator and " +
			"extension-apiserver-authentication-reader, and that --requestheader-allowed-names has the name in the API server's " +
			"--proxy-client-cert-file. Then restart the server."
	case refusal && says(": 404"):
		return "The call arrives at a server that does not have this API. Check the APIService's Service, and that Service's targetPort:\n" +
			finding.Kubectl("describe", path.Key())
	case says("HTTP response to HTTPS client", "does not look like a TLS handshake"):
		return "That port speaks plain HTTP. " + targetPort
	case says("connection refused"):
		return "Nothing listens on that port. " + targetPort
	case says(": EOF", "connection reset"):
		return "Something ends the connection, as a service mesh's proxy does that demands its own mutual TLS. " +
			"Exempt the server's port from the mesh, or run its pods without the proxy."
	}
	return "Let the control plane reach the server's port through firewalls and NetworkPolicies. " +
		"A private GKE cluster admits only 443 and 10250."
}
