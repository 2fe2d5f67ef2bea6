// Package check holds what the checks of all VPAs and HPAs share: the indexes, the report, and the cluster-wide faults.
package check

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/access"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/metrics"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Warmup is how long a new pod, node or VPA may be without metrics.
const Warmup = 3 * time.Minute

// Context is a snapshot with its indexes, and the report that the checks add to.
type Context struct {
	*finding.Recorder
	*owner.Index
	Snapshot   *snapshot.Snapshot
	Components running.Components
	// LimitRanges are by namespace.
	LimitRanges map[string][]*snapshot.LimitRange
	// HPAsBlockedBy is the cluster-wide finding that keeps the HPA controller from running, or "".
	HPAsBlockedBy addon.Code

	// shared holds the cluster-wide findings, by their code.
	shared map[addon.Code][]addon.Finding
	// once holds the code, the severity and the object of each finding that AddOnce has added.
	once   map[addon.Finding]bool
	rights map[access.Account]*access.Rights
}

// Outcome is what is known of an object beside its own findings. The zero value means that it works.
type Outcome struct {
	// BlockedBy is the finding on another object that keeps this one from working.
	BlockedBy addon.Code
	// Doubt says why the object may not work, though no check found a cause.
	Doubt string
}

// NewContext starts from the report of the cluster-wide checks.
func NewContext(s *snapshot.Snapshot, shared addon.Report) *Context {
	c := &Context{
		Recorder: finding.NewRecorder(s), Index: owner.NewIndex(s), Snapshot: s, Components: running.Find(s),
		LimitRanges: s.LimitRanges.ByNamespace(),
		shared:      map[addon.Code][]addon.Finding{},
		once:        map[addon.Finding]bool{}, rights: map[access.Account]*access.Rights{},
	}
	c.Report = shared
	if c.Components.LockOutGKE(s) {
		c.HPAsBlockedBy = addon.LeaseConflict
	}
	for _, f := range shared.Findings {
		c.shared[f.Code] = append(c.shared[f.Code], f)
	}
	return c
}

// Reported reports whether a cluster-wide check raised a code.
func (c *Context) Reported(code addon.Code) bool { return len(c.shared[code]) > 0 }

// OnlyStaleWebhooks reports whether every webhook of VPA's is a leftover.
func (c *Context) OnlyStaleWebhooks() bool {
	entries := 0
	for _, configuration := range c.Snapshot.Webhooks {
		entries += len(configuration.Entries)
	}
	return entries == len(c.shared[addon.StaleWebhook])
}

// Broken returns the first of the codes that a cluster-wide check raised as an error, or "".
func (c *Context) Broken(codes ...addon.Code) addon.Code {
	for _, code := range codes {
		if addon.HasError(c.shared[code]) {
			return code
		}
	}
	return ""
}

// MetricsBroken returns the cluster-wide error on the path of resource metrics, or "".
func (c *Context) MetricsBroken() addon.Code {
	return c.Broken(addon.AggregationNotConfigured, addon.KubeletCertUntrusted, addon.MetricsAPIUnavailable)
}

// AddOnce records an error on an object that many VPAs or HPAs depend on.
func (c *Context) AddOnce(code addon.Code, object snapshot.Key, message, remedy string) {
	c.AddOnceAs(code, addon.Error, object, message, remedy)
}

// AddOnceAs is AddOnce for any severity.
func (c *Context) AddOnceAs(code addon.Code, severity addon.Severity, object snapshot.Key, message, remedy string) {
	if id := (addon.Finding{Code: code, Severity: severity, Object: object.Ref()}); !c.once[id] {
		c.once[id] = true
		c.Add(code, severity, object, message, remedy)
	}
}

// Rights returns what an account may do.
func (c *Context) Rights(account access.Account) *access.Rights {
	if c.rights[account] == nil {
		c.rights[account] = access.Of(c.Snapshot, account)
	}
	return c.rights[account]
}

// Served reports whether an API group is registered, and whether the snapshot can tell. Manifests cannot.
func (c *Context) Served(group string) (served, known bool) {
	served, known = metrics.Served(c.Snapshot, group)
	return served, served || known && c.Observed
}

// SkipUnserved records why it is unknown whether an API group is registered.
func (c *Context) SkipUnserved(code addon.Code) {
	if c.Knows(snapshot.KindAPIService, "", code) {
		c.Skip("manifests do not show which APIs the cluster serves", code)
	}
}

// Young reports whether an object is too new to have metrics.
func (c *Context) Young(object *snapshot.Meta) bool {
	return c.Snapshot.Now().Sub(object.Created) < Warmup
}

// MetricsMissing reports the absent metrics API on an object that needs it.
func (c *Context) MetricsMissing(object snapshot.Key, effect string) {
	remedy := "Install metrics-server:\naddonctl enable metrics-server"
	if metrics.LacksAggregation(c.Snapshot) {
		remedy = "The API server cannot pass requests on to a metrics server yet: give it the --requestheader-* and " +
			"--proxy-client-* flags first. " + remedy
	}
	c.Add(addon.MetricsAPIMissing, addon.Error, object, "Nothing serves "+metrics.Group+", so "+effect+".", remedy)
}

// Unmeasured lists the nodes of the pods that have no metrics, and reports whether those are all their nodes.
func (c *Context) Unmeasured(pods []*snapshot.Pod) (nodes []string, all bool) {
	if !c.Knows(snapshot.KindNodeMetrics, "", addon.NodeMetricsMissing) {
		return nil, false
	}
	missing, all := map[string]bool{}, true
	for _, pod := range pods {
		if pod.Node == "" || !pod.Active() {
			continue
		}
		node := c.Snapshot.Nodes.Get(snapshot.KindNode, "", pod.Node)
		if c.Snapshot.Others.Get(snapshot.KindNodeMetrics, "", pod.Node) != nil || node != nil && c.Young(&node.Meta) {
			all = false
		} else {
			missing[pod.Node] = true
		}
	}
	return slices.Sorted(maps.Keys(missing)), all && len(missing) > 0
}

// NodesUnmeasured reports nodes without metrics on an object whose pods run there.
func (c *Context) NodesUnmeasured(object snapshot.Key, severity addon.Severity, nodes []string) {
	message := "The metrics API has no metrics for its pods."
	if len(nodes) > 0 {
		message = fmt.Sprintf("The metrics API has no metrics from %s, where its pods run.", finding.List(nodes))
	}
	remedy := "Let the metrics server reach the kubelet: check the node's address, the kubelet's port and its webhook authentication."
	if servers := c.Components.Of(snapshot.MetricsServer); len(servers) > 0 {
		server := servers[0]
		scrapes := metrics.FailedScrapes(c.Snapshot, server)
		if i := slices.IndexFunc(scrapes, func(scrape metrics.Scrape) bool { return slices.Contains(nodes, scrape.Node) }); i >= 0 {
			message += " metrics-server says: " + scrapes[i].Error
		}
		remedy += " Its log names the cause:\n" + finding.Kubectl("logs", server.Key)
	}
	c.Add(addon.NodeMetricsMissing, severity, object, message, remedy)
}

// Defaulted gives a container of a template the requests and limits that the namespace's LimitRanges would.
func (c *Context) Defaulted(pod *snapshot.Pod, container snapshot.Container) snapshot.Container {
	if !owner.IsTemplate(pod) {
		return container
	}
	for _, limitRange := range c.LimitRanges[pod.Namespace] {
		for _, limit := range limitRange.Limits {
			container.Requests, container.Limits = container.Requests.Or(limit.DefaultRequest), container.Limits.Or(limit.Default)
		}
	}
	return container
}
