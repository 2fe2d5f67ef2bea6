package hpa

import (
	"fmt"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/metrics"
	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// notFound is how the controller words a request to an API group that is not registered.
const notFound = "could not find the requested resource"

// absent reports whether the API that serves some metrics is not registered.
func (e *exam) absent(group string, wanted []snapshot.Metric, code addon.Code, complaint bool) bool {
	served, known := e.Served(group)
	if !known && !complaint && !e.shows(wanted) {
		e.SkipUnserved(code)
	}
	// If a dumped HPA shows a value, the API exists and the dump only lacks its APIService.
	return !served && (complaint || known && (e.Snapshot.Live || !e.shows(wanted)))
}

func (e *exam) resourceMetrics() bool {
	wanted := e.metrics(autoscalingv2.ResourceMetricSourceType, autoscalingv2.ContainerResourceMetricSourceType)
	if len(wanted) == 0 {
		return true
	}
	if e.absent(metrics.Group, wanted, addon.MetricsAPIMissing, e.said(notFound+" (get pods."+metrics.Group) != "") {
		e.MetricsMissing(e.hpa.Key, "the HPA shows <unknown> for "+wanted[0].Name)
		return false
	}
	e.BlockedBy = e.MetricsBroken()
	if e.BlockedBy != "" {
		return false
	}
	if said := e.said("unable to handle the request (get pods." + metrics.Group); said != "" && !e.Snapshot.Probes["metrics"].Passed {
		e.unavailable(snapshot.Key{Kind: snapshot.KindAPIService, Name: "v1beta1." + metrics.Group},
			"The metrics API does not answer the HPA controller. "+said,
			"Check the pods behind the APIService, and that its caBundle signs the certificate that they serve.")
		return false
	}
	return e.knownResources(wanted) && e.nodeMetrics(wanted) && e.hasRequests(wanted)
}

func (e *exam) unavailable(api snapshot.Key, message, remedy string) {
	e.AddOnce(addon.MetricsAPIUnavailable, api, message, remedy)
	e.BlockedBy = addon.MetricsAPIUnavailable
}

func (e *exam) nodeMetrics(wanted []snapshot.Metric) bool {
	nodes, all := e.Unmeasured(e.pods)
	settled := slices.ContainsFunc(e.pods, func(pod *snapshot.Pod) bool { return pod.Ready && !e.Young(&pod.Meta) })
	empty := e.said("no metrics returned from resource metrics API") != "" && settled && !e.Snapshot.Knows(snapshot.KindNodeMetrics, "")
	switch broken := all && !e.shows(wanted) || empty; {
	case e.Reported(addon.KubeletCertUntrusted):
		if broken {
			e.BlockedBy = addon.KubeletCertUntrusted
		}
		return !broken
	case broken:
		e.NodesUnmeasured(e.hpa.Key, addon.Error, nodes)
		return false
	case len(nodes) > 0 && !all:
		e.NodesUnmeasured(e.hpa.Key, addon.Warning, nodes)
	}
	return true
}

func (e *exam) otherMetrics() bool {
	return e.adapted(metrics.CustomGroup, e.metrics(autoscalingv2.PodsMetricSourceType, autoscalingv2.ObjectMetricSourceType)) &&
		e.adapted(metrics.ExternalGroup, e.metrics(autoscalingv2.ExternalMetricSourceType))
}

// adapted checks an API that an adapter serves.
func (e *exam) adapted(group string, wanted []snapshot.Metric) bool {
	if len(wanted) == 0 {
		return true
	}
	complaint := e.said("no custom metrics API ("+group) != "" || e.said(notFound) != "" && e.said(group) != "" && e.Snapshot.Groups == nil
	if e.absent(group, wanted, addon.CustomMetricsAPIMissing, complaint) {
		remedy := "Install an adapter that serves " + group + ", such as prometheus-adapter. metrics-server does not serve it."
		if e.needed(wanted[0]) == metrics.KEDA {
			remedy = "KEDA serves that API. " + e.keda.Reinstall()
		}
		e.Add(addon.CustomMetricsAPIMissing, addon.Error, e.hpa.Key,
			fmt.Sprintf("Nothing serves %s, so the HPA shows <unknown> for %s.", group, wanted[0].Name), remedy)
		return false
	}
	api := metrics.Registration(e.Snapshot, group)
	if api != nil && group == metrics.ExternalGroup && !e.rightAdapter(api, wanted) {
		return false
	}
	if api != nil && !e.shows(wanted) {
		if e.BlockedBy == addon.AggregationNotConfigured {
			return false
		}
		if fault := metrics.Unavailable(e.Snapshot, api, e.Components.Of(recognise.KEDAAdapter)); fault.Why != "" {
			e.unavailable(api.Key, fmt.Sprintf("The API %s does not work: %s.", group, fault.Why), fault.Remedy)
			return false
		}
	}
	return true
}
