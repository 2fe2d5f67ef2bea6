package running

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/platform"
)

// GKELease is that of GKE's autoscaler, which serves HPAs too. It is also the default of VPA's recommender before 1.2.2.
var GKELease = snapshot.Key{Kind: snapshot.KindLease, Namespace: metav1.NamespaceSystem, Name: "vpa-recommender"}

// LockOutGKE reports whether one of the components holds the Lease of GKE's autoscaler.
func (all Components) LockOutGKE(s *snapshot.Snapshot) bool {
	lease := s.Leases[GKELease]
	return lease != nil && OnGKE(s) && slices.ContainsFunc(all.VPA(), func(c *Component) bool {
		return c.Enabled("leader-elect") && c.ElectionLease() == GKELease && strings.HasPrefix(lease.Holder, c.Name)
	})
}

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
