package vpa

import (
	"cmp"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/internal/platform"
)

// recogniser knows a VPA from any installer.
type recogniser struct{}

// stopOrder ends evictions first, so that no pod is evicted while no webhook works.
var stopOrder = map[string]int{recognise.Updater: 1, recognise.AdmissionController: 2, recognise.Recommender: 3}

// Workload says which component a Deployment runs. A recommender with a name of its own serves other VPA objects than
// ours, and so does any component with a kubeconfig, which leads to another cluster.
func (recogniser) Workload(d *appsv1.Deployment) (addon.Part, bool) {
	component, container, ok := recognise.VPAComponent(&d.Spec.Template.Spec)
	if !ok {
		return addon.Part{}, false
	}
	part := addon.Part{Component: component, Version: recognise.Version(container)}
	flags := recognise.Flags(container)
	named := component == recognise.Recommender && cmp.Or(flags["recommender-name"], "default") != "default"
	if named || flags["kubeconfig"] != "" {
		part.Extra = true
	} else {
		part.StopOrder, part.Acts = stopOrder[component], component == recognise.Updater
	}
	return part, true
}

// Webhook reports whether an entry is the admission controller's.
func (recogniser) Webhook(webhook *admissionv1.MutatingWebhook) bool {
	return recognise.VPAWebhook(webhook)
}

var switchOff = map[platform.Name]string{
	platform.AKS: "run: az aks update --resource-group GROUP --name CLUSTER --disable-vpa",
	platform.EKS: "run: aws eks delete-addon --cluster-name CLUSTER --addon-name ADDON",
	platform.GKE: "run: gcloud container clusters update CLUSTER --no-enable-vertical-pod-autoscaling (Autopilot does not allow it)",

	platform.Gardener:  "set spec.kubernetes.verticalPodAutoscaler.enabled to false in the Shoot",
	platform.K3s:       "restart each server with --disable=NAME, where NAME.yaml is VPA's file in its server/manifests folder",
	platform.OpenShift: "uninstall the Vertical Pod Autoscaler Operator, and delete its VerticalPodAutoscalerController",
}

// Provider says which platform runs this VPA. Turning one off may delete the CRDs, so the remedy saves the objects first.
func (recogniser) Provider(object metav1.Object) (addon.Provider, bool) {
	name, ok := platform.Of(object)
	if !ok {
		return addon.Provider{}, false
	}
	return addon.Provider{
		Name: string(name),
		Remedy: "export your VPA objects first: kubectl get verticalpodautoscalers --all-namespaces -o yaml > vpas.yaml; " +
			"then, to turn off the VPA of " + string(name) + ", " + cmp.Or(switchOff[name], "disable it in the cluster's settings") + "; " +
			"then run: addonctl enable vpa; if the objects are gone, run: kubectl create -f vpas.yaml",
	}, true
}
