package metrics

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

var (
	// metrics-server logs as text or as JSON.
	loggedNode  = regexp.MustCompile(`node="([^"]+)"|"node":\{"name":"([^"]+)"`)
	loggedError = regexp.MustCompile(`(?:err=|"err":)"((?:[^"\\]|\\.)*)`)
)

// Scrape is a failed attempt to read a kubelet.
type Scrape struct {
	Node, Error string
}

// Untrusted reports whether the kubelet's certificate was the cause.
func (s Scrape) Untrusted() bool { return strings.Contains(s.Error, "x509") }

// FailedScrapes lists the failures in the logs of a server. It leaves out the pods of an earlier template,
// whose errors the present one may have cured, and the nodes that have metrics by now.
func FailedScrapes(s *snapshot.Snapshot, server *running.Component) []Scrape {
	var scrapes []Scrape
	for _, pod := range server.Pods {
		if program := pod.Spec.Program; program.Version != server.Version || !maps.Equal(program.Flags, server.Flags) {
			continue
		}
		for _, line := range pod.Log {
			scrape := Scrape{Error: line}
			if match := loggedNode.FindStringSubmatch(line); match != nil {
				scrape.Node = match[1] + match[2]
			}
			if match := loggedError.FindStringSubmatch(line); match != nil {
				scrape.Error = strings.ReplaceAll(match[1], `\"`, `"`)
			}
			if s.Others.Get(snapshot.KindNodeMetrics, "", scrape.Node) == nil {
				scrapes = append(scrapes, scrape)
			}
		}
	}
	return scrapes
}

// serving returns the servers behind the APIService, or all of them if the snapshot does not show the way.
func (c checker) serving() running.Components {
	if c.api == nil || c.api.Service == nil {
		return c.servers
	}
	if path := running.Follow(c.s, *c.api.Service, c.servers); path.Service != nil {
		return path.Servers
	}
	return c.servers.In(c.api.Service.Namespace)
}

func (c checker) trustsKubelets() bool {
	servers := c.serving()
	if len(servers) == 0 && !c.s.Live {
		c.Skip("no log of metrics-server in the input", addon.KubeletCertUntrusted)
	} else if len(servers) == 0 {
		c.Knows(snapshot.KindDeployment, "", addon.KubeletCertUntrusted)
	}
	for _, server := range servers {
		if !slices.ContainsFunc(server.Pods, func(p *snapshot.Pod) bool {
			return c.s.KnowsObject(snapshot.Key{Kind: snapshot.KindLog, Namespace: p.Namespace, Name: p.Name})
		}) {
			c.Skip(c.s.Why(snapshot.KindLog), addon.KubeletCertUntrusted)
		}
		scrapes := slices.DeleteFunc(FailedScrapes(c.s, server), func(s Scrape) bool { return !s.Untrusted() })
		if len(scrapes) > 0 {
			return c.reportUntrusted(server, scrapes)
		}
	}
	return true
}

// reportUntrusted reports whether the API works all the same, as it does while any one kubelet is trusted.
func (c checker) reportUntrusted(server *running.Component, scrapes []Scrape) bool {
	nodes := map[string]bool{}
	for _, scrape := range scrapes {
		nodes[scrape.Node] = true
	}
	_, probed := c.s.Probes["metrics"]
	works := c.proven() || !probed && !server.Down()
	severity, object := addon.Error, server.Key
	if works {
		severity = addon.Warning
	}
	if c.api != nil {
		object = c.api.Key
	}
	remedy := "Give the kubelets serving certificates that the cluster's CA signs: set serverTLSBootstrap: true in their configuration, " +
		"restart them, and approve their requests with kubectl certificate approve. As a last resort, stop verifying them"
	if finding.Ours(&server.Meta) {
		remedy += ":\naddonctl enable metrics-server --set kubeletInsecureTLS=true"
	} else {
		remedy += " with the flag --kubelet-insecure-tls:\n" + finding.Kubectl("edit", server.Key)
	}
	c.Add(addon.KubeletCertUntrusted, severity, object,
		fmt.Sprintf("%s does not trust the kubelet's certificate on %s: %s",
			server.Key, finding.List(slices.Sorted(maps.Keys(nodes))), scrapes[len(scrapes)-1].Error), remedy)
	return works
}

// scrapeFailure quotes the log, since a server that reaches no kubelet never becomes ready.
func (c checker) scrapeFailure() string {
	for _, server := range c.serving() {
		if scrapes := FailedScrapes(c.s, server); len(scrapes) > 0 {
			last := scrapes[len(scrapes)-1]
			return fmt.Sprintf(" It cannot read the kubelet on %s: %s", last.Node, last.Error)
		}
	}
	return ""
}
