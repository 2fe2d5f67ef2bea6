package hpa

import (
	"fmt"

	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/metrics"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// needed names the only product that can answer for a metric, if the metric tells.
func (e *exam) needed(m snapshot.Metric) metrics.Adapter {
	if m.Type == autoscalingv2.ExternalMetricSourceType && e.fromKEDA() {
		return metrics.KEDA
	}
	return metrics.AdapterFor(m)
}

// rightAdapter checks that the one server of external metrics is one that has the HPA's.
func (e *exam) rightAdapter(api *snapshot.APIService, wanted []snapshot.Metric) bool {
	if api.Service == nil {
		return true
	}
	server := metrics.AdapterBehind(e.Snapshot, api, e.Components)
	for _, m := range wanted {
		// KEDA answers only for its own HPAs. Any other adapter may be set up to have a metric of any plain name.
		needed := e.needed(m)
		wrong := needed == metrics.KEDA || server == metrics.KEDA || needed != metrics.OtherAdapter && server != metrics.OtherAdapter
		if needed != server && wrong && !e.shows([]snapshot.Metric{m}) {
			e.mismatch(api, m, needed, server)
			return false
		}
	}
	return true
}

func (e *exam) mismatch(api *snapshot.APIService, m snapshot.Metric, needed, server metrics.Adapter) {
	behind := api.Service.Key().String()
	if server != metrics.OtherAdapter {
		behind += " of " + string(server)
	}
	message := fmt.Sprintf("The metric %s comes from %s, but only one server can have %s, and %s leads to %s.",
		m.Name, needed, metrics.ExternalGroup, api.Key, behind)
	remedy := fmt.Sprintf("Choose one adapter. Move the HPAs that use the present one to %s, and turn off its external metrics, "+
		"or it takes the API back. Then remove its registration:\n%s\n", needed, finding.Kubectl("delete", api.Key))
	switch {
	case server == metrics.KEDA:
		message = fmt.Sprintf("%s leads to %s, which answers only for its own ScaledObjects, and so not for the metric %s.",
			api.Key, behind, m.Name)
		remedy = "Only one server can have " + metrics.ExternalGroup + ". " +
			"Replace this HPA by a ScaledObject whose trigger reads the same source, " +
			"or have your adapter serve the metric through " + metrics.CustomGroup + ", as an Object metric."
	case needed == metrics.KEDA:
		remedy += e.keda.Reinstall()
	default:
		remedy += fmt.Sprintf("Then install %s again.", needed)
	}
	e.Add(addon.MetricsAdapterMismatch, addon.Error, e.hpa.Key, message, remedy)
}
