package running

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/platform"
)

// OnGKE reports whether the cluster is one of GKE, whose control plane holds an autoscaler of its own.
func OnGKE(s *snapshot.Snapshot) bool {
	for _, node := range s.Nodes {
		if node.Labels["cloud.google.com/gke-nodepool"] != "" {
			return true
		}
	}
	crd := s.Definition(snapshot.KindVPA)
	return strings.Contains(s.KubernetesVersion, "-gke.") || crd != nil && crd.Provider == platform.GKE
}

// ProviderHasVPA reports whether the cluster's provider has a VPA, which may run where no snapshot sees it.
func ProviderHasVPA(s *snapshot.Snapshot) bool {
	for _, configuration := range s.Webhooks {
		if OfProvider(&configuration.Meta) {
			return true
		}
	}
	crd := s.Definition(snapshot.KindVPA)
	return crd != nil && crd.Provider != "" || OnGKE(s)
}

// OfProvider reports whether an object's name or labels show that the cluster's provider manages it.
func OfProvider(object *snapshot.Meta) bool {
	_, managed := platform.Of(&metav1.ObjectMeta{Name: object.Name, Namespace: object.Namespace, Labels: object.Labels})
	return managed
}
