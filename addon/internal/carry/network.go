package carry

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"addonctl.dev/addonctl/internal/ordered"
)

// networkPolicy joins the workload's policies into one that allows the same, as Kubernetes adds them up.
func (t *Tuning) networkPolicy(w Workload, all []Workload) {
	if len(w.Policies) == 0 {
		return
	}
	// An empty list allows nothing, and an absent one would be the chart's default.
	ingress, egress := []networkingv1.NetworkPolicyIngressRule{}, []networkingv1.NetworkPolicyEgressRule{}
	var types []networkingv1.PolicyType
	for _, policy := range w.Policies {
		spec := policy.Spec.DeepCopy()
		types = append(types, spec.PolicyTypes...)
		if slices.Contains(spec.PolicyTypes, networkingv1.PolicyTypeIngress) {
			ingress = append(ingress, spec.Ingress...)
		}
		if slices.Contains(spec.PolicyTypes, networkingv1.PolicyTypeEgress) {
			egress = append(egress, spec.Egress...)
		}
	}
	for i := range ingress {
		ingress[i].From = withOurPods(ingress[i].From, all)
		w.numberPorts(ingress[i].Ports)
	}
	for i := range egress {
		egress[i].To = withOurPods(egress[i].To, all)
	}
	policy := map[string]any{"enabled": true, "policyTypes": ordered.Distinct(types)}
	if slices.Contains(types, networkingv1.PolicyTypeIngress) {
		policy["ingress"] = ingress
	}
	if slices.Contains(types, networkingv1.PolicyTypeEgress) {
		policy["egress"] = egress
	}
	t.Set(policy, w.path("networkPolicy")...)
}

// numberPorts replaces the names of the container's ports, since ours has other names for the same numbers.
func (w Workload) numberPorts(ports []networkingv1.NetworkPolicyPort) {
	for i, port := range ports {
		if port.Port == nil || port.Port.Type != intstr.String {
			continue
		}
		if at := slices.IndexFunc(w.Container.Ports, func(p corev1.ContainerPort) bool { return p.Name == port.Port.StrVal }); at >= 0 {
			ports[i].Port = new(intstr.FromInt32(w.Container.Ports[at].ContainerPort))
		}
	}
}

// withOurPods adds a peer for each of our components whose predecessor a peer selects.
func withOurPods(peers []networkingv1.NetworkPolicyPeer, all []Workload) []networkingv1.NetworkPolicyPeer {
	for _, peer := range slices.Clone(peers) {
		selector, err := metav1.LabelSelectorAsSelector(peer.PodSelector)
		if err != nil {
			continue
		}
		for _, w := range all {
			if selector.Matches(labels.Set(w.Deployment.Spec.Template.Labels)) && !selector.Matches(labels.Set(w.Selector)) {
				peer.PodSelector = &metav1.LabelSelector{MatchLabels: w.Selector}
				peers = append(peers, peer)
			}
		}
	}
	return peers
}
