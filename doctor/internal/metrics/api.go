// Package metrics checks the path that resource metrics take from the kubelets to those who read them.
package metrics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// The API groups that serve metrics.
const (
	Group         = "metrics.k8s.io"
	CustomGroup   = "custom.metrics.k8s.io"
	ExternalGroup = "external.metrics.k8s.io"
)

type checker struct {
	*finding.Recorder
	s       *snapshot.Snapshot
	servers running.Components
	// api is nil when the snapshot does not hold it.
	api *snapshot.APIService
}

// CheckAPI examines the cluster-wide part of the path, and reports the first fault on it.
// An API that is absent is no fault here: it is reported on the HPA or the VPA that needs it.
func CheckAPI(s *snapshot.Snapshot) addon.Report {
	c := checker{finding.NewRecorder(s), s, running.Find(s).Of(snapshot.MetricsServer), Registration(s, Group)}
	if served, known := Served(s, Group); known && !served {
		return c.Report
	}
	if c.aggregates() && c.trustsKubelets() {
		c.available()
	}
	return c.Report
}

// Registration returns the APIService of a group, or nil. Of several, it prefers one that is not unavailable.
func Registration(s *snapshot.Snapshot, group string) *snapshot.APIService {
	var found *snapshot.APIService
	for _, api := range s.APIServices.Sorted() {
		if _, named, _ := strings.Cut(api.Name, "."); cmp.Or(api.Group, named) != group {
			continue
		}
		if _, down := api.Conditions.Find("Available", false); found == nil || !down {
			found = api
		}
	}
	return found
}

// Served reports whether an API group is registered, and whether the snapshot can tell.
func Served(s *snapshot.Snapshot, group string) (served, known bool) {
	if _, discovered := s.Groups[group]; discovered || Registration(s, group) != nil {
		return true, true
	}
	return false, s.Groups != nil || s.Knows(snapshot.KindAPIService, "")
}

// LacksAggregation reports whether the API server is known to be unable to proxy to an aggregated API.
func LacksAggregation(s *snapshot.Snapshot) bool {
	if configMap := s.ConfigMaps[snapshot.Authentication]; configMap != nil {
		return !slices.Contains(configMap.Keys, "requestheader-client-ca-file")
	}
	return s.Live && s.KnowsObject(snapshot.Authentication)
}

func (c checker) proven() bool { return c.s.Probes["metrics"].Passed }

func (c checker) aggregates() bool {
	switch {
	case c.proven():
	case LacksAggregation(c.s):
		c.Add(addon.AggregationNotConfigured, addon.Error, snapshot.Authentication,
			"The API server publishes no requestheader-client-ca-file, so no metrics server can trust the requests that it passes on.",
			"Start the API server with --requestheader-client-ca-file, --requestheader-allowed-names, --requestheader-username-headers, "+
				"--requestheader-group-headers, --requestheader-extra-headers-prefix, --proxy-client-cert-file and --proxy-client-key-file. "+
				"Then restart the metrics server.")
		return false
	case c.s.ConfigMaps[snapshot.Authentication] == nil && c.s.Live:
		c.Skip(c.s.Why(snapshot.KindConfigMap), addon.AggregationNotConfigured)
	case c.s.ConfigMaps[snapshot.Authentication] == nil:
		c.Skip("no "+snapshot.Authentication.String()+" in the input", addon.AggregationNotConfigured)
	}
	return true
}

func (c checker) available() {
	probe, probed := c.s.Probes["metrics"]
	if c.proven() {
		return
	}
	if c.api == nil {
		if answers, discovered := c.s.Groups[Group]; discovered && (!answers || probed) {
			c.Add(addon.MetricsAPIUnavailable, addon.Error, snapshot.Key{Kind: snapshot.KindAPIService, Name: "v1beta1." + Group},
				strings.TrimSpace("The metrics API is registered but does not answer. "+probe.Detail),
				"Ask someone who may read APIServices to run:\naddonctl doctor")
		} else if !discovered {
			c.Skip(c.s.Why(snapshot.KindAPIService), addon.MetricsAPIUnavailable)
		}
		return
	}
	fault := Unavailable(c.s, c.api, c.servers)
	if fault.Why == "" && probed {
		fault = running.Fault{
			Why:    "a request for node metrics failed" + finding.Evidence(probe.Detail),
			Remedy: "Read the log of the metrics server, and check that the APIService's caBundle signs the certificate that it serves.",
		}
	}
	if fault.Why != "" {
		c.Add(addon.MetricsAPIUnavailable, addon.Error, c.api.Key, "The metrics API does not work: "+fault.Why+"."+c.scrapeFailure(),
			fault.Remedy)
	}
}

// Unavailable says why an aggregated API does not answer, given the components that may serve it.
func Unavailable(s *snapshot.Snapshot, api *snapshot.APIService, servers running.Components) running.Fault {
	condition, down := api.Conditions.Find("Available", false)
	_, up := api.Conditions.Find("Available", true)
	if api.Service == nil {
		return running.Fault{}
	}
	path := running.Follow(s, *api.Service, servers)
	if fault := portFault(path, down); fault.Why != "" && !up {
		return fault
	}
	// A dump of some namespaces lacks the Service of an API that works.
	if fault := path.Blocked(); fault.Why != "" && !up && (s.Live || !path.Gone() || condition.Reason == "ServiceNotFound") {
		if path.Gone() {
			fault.Remedy += " If its server was uninstalled, remove the registration, which also keeps deleted namespaces from going away:\n" +
				finding.Kubectl("delete", api.Key)
		}
		if len(path.Servers) == 0 || !path.Servers[0].Down() {
			fault.Remedy = finding.Repair(&api.Meta, fault.Remedy)
		}
		return fault
	}
	if down {
		remedy := "Repair the Service and the pods behind it:\n" + finding.Kubectl("describe", path.Key())
		if condition.Reason == "FailedDiscoveryCheck" {
			remedy = discoveryRemedy(condition.Message, path)
		}
		return running.Fault{Why: fmt.Sprintf("its APIService reports %s: %s", condition.Reason, condition.Message), Remedy: remedy}
	}
	if why := path.WhyUntrusted(api.CABundle); why != "" && !api.Insecure && (s.Live || len(api.CABundle) > 0) {
		return running.Fault{
			Why: why, Remedy: finding.Repair(&api.Meta, "Serve a certificate for "+path.Host()+", and put its CA in the APIService's caBundle."),
		}
	}
	return running.Fault{}
}
