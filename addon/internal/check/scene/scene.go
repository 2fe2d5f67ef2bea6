// Package scene is what the checks of all VPAs and HPAs share: the indexes, the report, and the cluster-wide faults.
package scene

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/check/access"
	"addonctl.dev/addonctl/addon/internal/check/metrics"
	"addonctl.dev/addonctl/addon/internal/check/owner"
	"addonctl.dev/addonctl/addon/internal/check/running"
	"addonctl.dev/addonctl/addon/internal/check/verdict"
	"addonctl.dev/addonctl/addon/snapshot"
)

// Warmup is how long a new pod, node or VPA may be without metrics.
const Warmup = 3 * time.Minute

// Scene is a snapshot under examination.
type Scene struct {
	*verdict.Sheet
	*owner.Index
	Snapshot   *snapshot.Snapshot
	Components running.Components
	// LimitRanges are by namespace.
	LimitRanges map[string][]*snapshot.LimitRange

	// shared holds the worst severity of each cluster-wide finding.
	shared map[addon.Code]addon.Severity
	counts map[addon.Code]int
	once   map[reported]bool
	rights map[access.Account]*access.Rights
	served map[string]registration
}

type registration struct{ served, known bool }

type reported struct {
	code   addon.Code
	object snapshot.Key
}

// Outcome is what is known of an object beside its own findings. The zero value means that it works.
type Outcome struct {
	// BlockedBy is the finding on another object that keeps this one from working.
	BlockedBy addon.Code
	// Doubt says why the object may not work, though no check found a cause.
	Doubt string
}

// New starts from the report of the cluster-wide checks.
func New(s *snapshot.Snapshot, shared addon.Report) *Scene {
	scene := &Scene{
		Sheet: verdict.New(s), Index: owner.NewIndex(s), Snapshot: s, Components: running.Find(s),
		LimitRanges: ByNamespace(s.LimitRanges.Sorted(), func(l *snapshot.LimitRange) string { return l.Namespace }),
		shared:      map[addon.Code]addon.Severity{}, counts: map[addon.Code]int{},
		once: map[reported]bool{}, rights: map[access.Account]*access.Rights{}, served: map[string]registration{},
	}
	scene.Report = shared
	for _, finding := range shared.Findings {
		if scene.counts[finding.Code]++; scene.shared[finding.Code] != addon.Error {
			scene.shared[finding.Code] = finding.Severity
		}
	}
	return scene
}

// ByNamespace groups objects, in their order.
func ByNamespace[T any](objects []T, namespace func(T) string) map[string][]T {
	grouped := map[string][]T{}
	for _, object := range objects {
		grouped[namespace(object)] = append(grouped[namespace(object)], object)
	}
	return grouped
}

// Reported reports whether a cluster-wide check raised a code.
func (s *Scene) Reported(code addon.Code) bool { return s.counts[code] > 0 }

// OnlyStaleWebhooks reports whether every webhook of VPA's is a leftover.
func (s *Scene) OnlyStaleWebhooks() bool {
	entries := 0
	for _, configuration := range s.Snapshot.Webhooks {
		entries += len(configuration.Entries)
	}
	return entries == s.counts[addon.StaleWebhook]
}

// Broken returns the first of the codes that a cluster-wide check raised as an error, or "".
func (s *Scene) Broken(codes ...addon.Code) addon.Code {
	for _, code := range codes {
		if s.shared[code] == addon.Error {
			return code
		}
	}
	return ""
}

// MetricsBroken returns the cluster-wide error on the path of resource metrics, or "".
func (s *Scene) MetricsBroken() addon.Code {
	return s.Broken(addon.AggregationNotConfigured, addon.KubeletCertUntrusted, addon.MetricsAPIUnavailable)
}

// AddOnce records an error on an object that many VPAs or HPAs depend on.
func (s *Scene) AddOnce(code addon.Code, object snapshot.Key, message, remedy string) {
	if id := (reported{code, object}); !s.once[id] {
		s.once[id] = true
		s.Add(code, addon.Error, object, message, remedy)
	}
}

// Rights returns what an account may do.
func (s *Scene) Rights(account access.Account) *access.Rights {
	if s.rights[account] == nil {
		s.rights[account] = access.Of(s.Snapshot, account)
	}
	return s.rights[account]
}

// Served reports whether an API group is registered, and whether the snapshot can tell. Manifests cannot.
func (s *Scene) Served(group string) (served, known bool) {
	answer, asked := s.served[group]
	if !asked {
		answer.served, answer.known = metrics.Served(s.Snapshot, group)
		s.served[group] = answer
	}
	return answer.served, answer.served || answer.known && s.Observed
}

// SkipUnserved records why it is unknown whether an API group is registered.
func (s *Scene) SkipUnserved(code addon.Code) {
	if s.Knows(snapshot.KindAPIService, "", code) {
		s.Skip("manifests do not show which APIs the cluster serves", code)
	}
}

// Young reports whether an object is too new to have metrics.
func (s *Scene) Young(object *snapshot.Meta) bool {
	return s.Snapshot.Now().Sub(object.Created) < Warmup
}

// MetricsMissing reports the absent metrics API on an object that needs it.
func (s *Scene) MetricsMissing(object snapshot.Key, effect string) {
	remedy := "Install metrics-server:\naddonctl enable metrics-server"
	if metrics.LacksAggregation(s.Snapshot) {
		remedy = "The API server cannot pass requests on to a metrics server yet: give it the --requestheader-* and --proxy-client-* flags first. " + remedy
	}
	s.Add(addon.MetricsAPIMissing, addon.Error, object, "Nothing serves "+metrics.Group+", so "+effect+".", remedy)
}

// Unmeasured lists the nodes of the pods that have no metrics, and reports whether those are all their nodes.
func (s *Scene) Unmeasured(pods []*snapshot.Pod) (nodes []string, all bool) {
	if !s.Knows(snapshot.KindNodeMetrics, "", addon.NodeMetricsMissing) {
		return nil, false
	}
	missing, all := map[string]bool{}, true
	for _, pod := range pods {
		if pod.Node == "" || !pod.Active() {
			continue
		}
		node := s.Snapshot.Nodes.Get(snapshot.KindNode, "", pod.Node)
		if s.Snapshot.Others.Get(snapshot.KindNodeMetrics, "", pod.Node) != nil || node != nil && s.Young(&node.Meta) {
			all = false
		} else {
			missing[pod.Node] = true
		}
	}
	return slices.Sorted(maps.Keys(missing)), all && len(missing) > 0
}

// NodesUnmeasured reports nodes without metrics on an object whose pods run there.
func (s *Scene) NodesUnmeasured(object snapshot.Key, severity addon.Severity, nodes []string) {
	message := "The metrics API has no metrics for its pods."
	if len(nodes) > 0 {
		message = fmt.Sprintf("The metrics API has no metrics from %s, where its pods run.", verdict.List(nodes))
	}
	remedy := "Let the metrics server reach the kubelet: check the node's address, the kubelet's port and its webhook authentication."
	if servers := s.Components.Of(snapshot.MetricsServer); len(servers) > 0 {
		server := servers[0]
		scrapes := metrics.FailedScrapes(s.Snapshot, server)
		if i := slices.IndexFunc(scrapes, func(scrape metrics.Scrape) bool { return slices.Contains(nodes, scrape.Node) }); i >= 0 {
			message += " metrics-server says: " + scrapes[i].Error
		}
		remedy += " Its log names the cause:\n" + verdict.Kubectl("logs", server.Key)
	}
	s.Add(addon.NodeMetricsMissing, severity, object, message, remedy)
}

// Defaulted gives a container of a template the requests and limits that the namespace's LimitRanges would.
func (s *Scene) Defaulted(pod *snapshot.Pod, container snapshot.Container) snapshot.Container {
	if !owner.IsTemplate(pod) {
		return container
	}
	for _, limitRange := range s.LimitRanges[pod.Namespace] {
		for _, limit := range limitRange.Limits {
			container.Requests, container.Limits = container.Requests.Or(limit.DefaultRequest), container.Limits.Or(limit.Default)
		}
	}
	return container
}
