package vpa

import (
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/carry"
	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/doctor/recognise"
)

// chartComponents gives each component's key in the values, and the port of its probes and metrics.
var chartComponents = []struct{ name, key, metricsPort string }{
	{recognise.Recommender, "recommender", "8942"},
	{recognise.Updater, "updater", "8943"},
	{recognise.AdmissionController, "admissionController", "8944"},
}

// needlessRights are granted by upstream's script and by the usual charts. No version reads those resources, or ours does
// not need to: addonctl registers the webhook, and the chart grants external metrics with the flag that uses them.
var needlessRights = []rbacv1.PolicyRule{
	carry.AnyVerb("", "nodes", "configmaps"),
	carry.AnyVerb("events.k8s.io", "events"),
	carry.AnyVerb("extensions", "replicasets"),
	carry.AnyVerb("poc.autoscaling.k8s.io", "verticalpodautoscalers", "verticalpodautoscalercheckpoints"),
	carry.AnyVerb("admissionregistration.k8s.io", "mutatingwebhookconfigurations"),
	carry.AnyVerb("external.metrics.k8s.io", "*"),
}

// Carry turns the tuning of an earlier VPA into values. A Deployment with no replicas counts as turned off, unless all have none.
func (r recogniser) Carry(earlier addon.Earlier) addon.Carried {
	tuning, table := carry.New(charts.VPA()), versions()
	var workloads []carry.Workload
	ran := map[string]bool{}
	for _, c := range chartComponents {
		d := earlier.Workloads[c.name]
		if d == nil {
			continue
		}
		if part, _ := r.Workload(d); part.Component != c.name || part.Extra {
			continue
		}
		_, container, _ := recognise.VPAComponent(&d.Spec.Template.Spec)
		w := carry.Workload{
			Name: "the " + strings.ReplaceAll(c.name, "-", " "), Deployment: d, Container: container,
			Values: []string{c.key}, Selector: map[string]string{"app": "vpa-" + c.name}, Image: "autoscaling/vpa-" + c.name,
			Surroundings: earlier.Surroundings[c.name],
		}
		workloads = append(workloads, w)
		ran[c.name] = d.Spec.Replicas == nil || *d.Spec.Replicas > 0

		tuning.Pods(w)
		flags := w.Flags()
		dropChartFlags(tuning, w, flags, c.metricsPort)
		if c.name == recognise.AdmissionController {
			carryServing(tuning, w, flags, len(earlier.Webhooks) > 0)
		} else if d.Spec.Template.Spec.HostNetwork {
			tuning.Lose("%s's hostNetwork, which only the admission controller can have", w.Name)
		}
		tuning.ExtraArgs(w, flags, table)
	}
	tuning.Images(workloads...)
	tuning.Surroundings(workloads, needlessRights...)
	tuning.Webhooks(earlier.Webhooks, "webhook", "pod")
	if len(workloads) > 0 {
		carryEnabled(tuning, ran)
	}
	return tuning.Carried()
}

// carryEnabled turns off what did not run. Where our chart refuses the mix, it picks one that changes no pod.
func carryEnabled(tuning *carry.Tuning, ran map[string]bool) {
	if !slices.Contains(slices.Collect(maps.Values(ran)), true) {
		for component := range ran {
			ran[component] = true
		}
		if !ran[recognise.Updater] {
			tuning.Lose("whether the stopped install evicted: no updater is left of it, so ours is off until you " +
				"--set updater.enabled=true,admissionController.enabled=true")
		}
	}
	if !ran[recognise.AdmissionController] {
		if ran[recognise.Updater] {
			tuning.Lose("the updater, since it had no admission controller and evicted pods would come back unchanged")
		}
		if !ran[recognise.Recommender] {
			tuning.Lose("that the recommender was off, since our chart needs one component that runs")
		}
		ran = map[string]bool{recognise.Recommender: true}
	}
	for _, c := range chartComponents {
		if !ran[c.name] {
			tuning.Set(false, c.key, "enabled")
		}
	}
}

// dropChartFlags takes out the flags that our chart decides.
func dropChartFlags(tuning *carry.Tuning, w carry.Workload, flags carry.Flags, metricsPort string) {
	flags.Drop("leader-elect", "leader-elect-resource-name", "leader-elect-resource-namespace", "recommender-name",
		"status-lease-name", "status-lease-namespace",
		"admission-controller-status-lease-name", "admission-controller-status-lease-namespace")
	if address := flags.Take("address"); address != "" && !strings.HasSuffix(address, ":"+metricsPort) {
		tuning.LoseFlag(w, "address", "our chart serves metrics on port "+metricsPort+"; change any policy or annotation with the old port")
	}
}
