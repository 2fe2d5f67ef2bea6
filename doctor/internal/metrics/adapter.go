package metrics

import (
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Adapter is a product that serves external metrics.
type Adapter string

// The adapters that can be told apart.
const (
	OtherAdapter Adapter = ""
	KEDA         Adapter = "KEDA"
	Datadog      Adapter = "Datadog's cluster agent"
	Stackdriver  Adapter = "Google's Stackdriver adapter"
	Prometheus   Adapter = "prometheus-adapter"
)

// AdapterFor names the only product that has a metric, if the metric tells.
func AdapterFor(m snapshot.Metric) Adapter {
	switch {
	case m.ScaledObject != "":
		return KEDA
	case strings.HasPrefix(m.Name, "datadogmetric@"):
		return Datadog
	case strings.Contains(m.Name, ".googleapis.com|"):
		return Stackdriver
	}
	return OtherAdapter
}

// AdapterBehind names the product that an APIService leads to: by its program, or else by its names.
func AdapterBehind(s *snapshot.Snapshot, api *snapshot.APIService, components running.Components) Adapter {
	if api == nil || api.Service == nil {
		return OtherAdapter
	}
	adapters := components.Of(recognise.KEDAAdapter)
	if len(running.Follow(s, *api.Service, adapters).Servers) > 0 {
		return KEDA
	}
	names := []string{api.Service.Name}
	if len(adapters) == 0 {
		// The labels are the last resort, since they may be left from the product that had the API before.
		names = append(names, api.Labels[addon.AddonLabel], api.Labels["app.kubernetes.io/part-of"])
	}
	for _, name := range names {
		switch {
		case strings.Contains(name, "datadog"), strings.Contains(name, "cluster-agent"):
			return Datadog
		case strings.Contains(name, "stackdriver"):
			return Stackdriver
		case strings.Contains(name, "prometheus"):
			return Prometheus
		case strings.Contains(name, "keda"):
			return KEDA
		}
	}
	return OtherAdapter
}
