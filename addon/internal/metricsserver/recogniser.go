package metricsserver

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/internal/platform"
)

// recogniser knows a metrics-server from any installer.
type recogniser struct{}

// Workload reports whether a Deployment runs metrics-server. Two can run side by side, so the old one may serve until ours does.
// One with a kubeconfig serves another cluster.
func (recogniser) Workload(d *appsv1.Deployment) (addon.Part, bool) {
	container, ok := recognise.MetricsServer(&d.Spec.Template.Spec)
	if !ok {
		return addon.Part{}, false
	}
	return addon.Part{Component: Name, Version: recognise.Version(container), Extra: recognise.Flags(container)["kubeconfig"] != ""}, true
}

// Webhook is always false, since metrics-server has none.
func (recogniser) Webhook(*admissionv1.MutatingWebhook) bool { return false }

var switchOff = map[platform.Name]string{
	platform.EKS:  "run: aws eks delete-addon --cluster-name CLUSTER --addon-name metrics-server",
	platform.K3s:  "restart each server with --disable=metrics-server",
	platform.RKE2: "restart each server with --disable=rke2-metrics-server",

	platform.AddonManager: "disable it in the cluster's settings, if the provider allows that",
}

// Provider says which platform runs this metrics-server.
func (recogniser) Provider(object metav1.Object) (addon.Provider, bool) {
	name, ok := platform.Of(object)
	if !ok {
		return addon.Provider{}, false
	}
	remedy := "keep the metrics-server of " + string(name) + ", which VPA and HPA use as it is; "
	if how, ok := switchOff[name]; ok {
		remedy += "or, to turn it off, " + how + "; then run: addonctl enable metrics-server"
	} else {
		remedy += "it is part of the platform, and cannot be turned off"
	}
	return addon.Provider{Name: string(name), Remedy: remedy}, true
}
