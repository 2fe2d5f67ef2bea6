// Package platform tells from an object's metadata which Kubernetes platform manages it.
package platform

import (
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Name is a platform, as a message names it.
type Name string

// The platforms that run add-ons of their own.
const (
	AKS       Name = "AKS"
	EKS       Name = "EKS"
	Gardener  Name = "Gardener"
	GKE       Name = "GKE"
	K3s       Name = "k3s"
	OpenShift Name = "OpenShift"
	RKE2      Name = "RKE2"
	// AddonManager is whichever platform reverts edits through Kubernetes' addon-manager, and leaves no other mark.
	AddonManager Name = "the cluster's provider"
)

var gkeMetricsServer = regexp.MustCompile(`^metrics-server-v\d+\.\d+\.\d+$`)

// Of returns the platform that owns an object. Having edited it is not enough:
// AKS's admissionsenforcer and Gardener's remediator edit everyone's webhooks.
func Of(object metav1.Object) (Name, bool) {
	name, labels, annotations := object.GetName(), object.GetLabels(), object.GetAnnotations()
	managedBy := strings.ToLower(labels["app.kubernetes.io/managed-by"])
	reconciled := labels["addonmanager.kubernetes.io/mode"] == "Reconcile"
	switch {
	case managedBy == "aks", labels["kubernetes.azure.com/managedby"] == "aks", name == "overlay-vpa-webhook-generation",
		strings.HasPrefix(annotations["meta.helm.sh/release-name"], "aks-managed-"):
		return AKS, true
	case managedBy == "eks", labels["eks.amazonaws.com/component"] != "":
		return EKS, true
	case name == "gke-vpa-webhook-config", reconciled && gkeMetricsServer.MatchString(name),
		hasKeyUnder(labels, "components.gke.io/"), hasKeyUnder(annotations, "components.gke.io/"):
		return GKE, true
	case labels["resources.gardener.cloud/managed-by"] != "", annotations["resources.gardener.cloud/origin"] != "",
		strings.HasPrefix(name, "gardener.cloud:"), strings.TrimPrefix(name, "zzz-") == "vpa-webhook-config-target":
		return Gardener, true
	case managedBy == "cluster-monitoring-operator", object.GetNamespace() == "openshift-monitoring",
		slices.ContainsFunc(object.GetOwnerReferences(), isOpenShift):
		return OpenShift, true
	case name == "rke2-metrics-server", annotations["meta.helm.sh/release-name"] == "rke2-metrics-server":
		return RKE2, true
	case strings.HasPrefix(annotations["objectset.rio.cattle.io/owner-gvk"], "k3s.cattle.io/"):
		return K3s, true
	case reconciled:
		return AddonManager, true
	}
	return "", false
}

func hasKeyUnder(metadata map[string]string, prefix string) bool {
	for key := range metadata {
		if strings.HasPrefix(key, prefix) {
			return true
		}
	}
	return false
}

func isOpenShift(owner metav1.OwnerReference) bool {
	return owner.Kind == "VerticalPodAutoscalerController" || strings.HasPrefix(owner.APIVersion, "autoscaling.openshift.io/")
}
