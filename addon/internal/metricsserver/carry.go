package metricsserver

import (
	"maps"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/carry"
	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/doctor/recognise"
)

// chartFlags are the flags that our chart sets, and that extraArgs may override.
var chartFlags = map[string]string{
	"metric-resolution":               "15s",
	"kubelet-preferred-address-types": "InternalIP,ExternalIP,Hostname",
	"kubelet-use-node-status-port":    "true",
}

// Carry turns the tuning of an earlier metrics-server into values.
func (recogniser) Carry(earlier addon.Earlier) addon.Carried {
	tuning := carry.New(charts.MetricsServer())
	d := earlier.Workloads[Name]
	if d == nil {
		return tuning.Carried()
	}
	container, ok := recognise.MetricsServer(&d.Spec.Template.Spec)
	if !ok {
		return tuning.Carried()
	}
	w := carry.Workload{
		Name: "metrics-server", Deployment: d, Container: container,
		Selector: map[string]string{"k8s-app": "metrics-server"}, Image: "metrics-server/metrics-server",
		Surroundings: earlier.Surroundings[Name],
	}
	tuning.Pods(w)
	tuning.Images(w)
	// Upstream's chart grants the first, and older versions needed the second.
	tuning.Surroundings([]carry.Workload{w}, carry.AnyVerb("", "namespaces", "nodes/stats"))

	flags := w.Flags()
	carryServing(tuning, w, flags)
	if flags.TakeBool("kubelet-insecure-tls") {
		tuning.Set(true, "kubeletInsecureTLS")
	}
	maps.DeleteFunc(flags, func(name, value string) bool { return value != "" && chartFlags[name] == value })
	tuning.ExtraArgs(w, flags, versions())
	return tuning.Carried()
}

// carryServing carries how metrics-server listens, and takes out the flags that our chart decides.
func carryServing(tuning *carry.Tuning, w carry.Workload, flags carry.Flags) {
	const kubeletPort = 10250
	hostNetwork, chartPort := w.Deployment.Spec.Template.Spec.HostNetwork, kubeletPort
	if hostNetwork {
		tuning.Set(true, "hostNetwork")
		chartPort = 4443
	}
	switch port, ok := tuning.TakeNumber(w, flags, "secure-port"); {
	case !ok, port == chartPort:
	case port == kubeletPort:
		tuning.LoseFlag(w, "secure-port", "the kubelet has that port on the host's network")
	default:
		tuning.Set(port, "port")
	}
	if address := flags.Take("bind-address"); address != "" && address != "0.0.0.0" && address != "::" {
		tuning.LoseFlag(w, "bind-address", "the API server and the probes need every address")
	}
	if flags.Take("tls-sni-cert-key") != "" {
		tuning.LoseFlag(w, "tls-sni-cert-key", "addonctl issues the certificate")
	}
	flags.Drop("cert-dir", "tls-cert-file", "tls-private-key-file")
}
