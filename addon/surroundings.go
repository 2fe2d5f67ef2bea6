package addon

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
)

// Surroundings are what a take-over knows of an earlier Deployment beside the Deployment itself. Any field may be empty.
type Surroundings struct {
	// Ours is the Deployment that replaces it, with the default values.
	Ours    *appsv1.Deployment
	Account *corev1.ServiceAccount
	// Rules are the account's rights in the whole cluster, except those that must wait for a proof.
	Rules []rbacv1.PolicyRule
	// LocalRules are its rights in single namespaces.
	LocalRules []rbacv1.PolicyRule
	// ChartRules allow every verb on each resource that our chart's roles name.
	ChartRules []rbacv1.PolicyRule
	// Budgets, Policies and Monitors apply to the earlier install alone.
	Budgets  []policyv1.PodDisruptionBudget
	Policies []networkingv1.NetworkPolicy
	Monitors []Monitor
	// Issuers holds, by the name of each Secret, the cert-manager issuer that fills it and outlives the install.
	Issuers map[string]IssuerRef
}

// Monitor is a ServiceMonitor or a PodMonitor.
type Monitor struct {
	ObjectRef
	Labels map[string]string
	// Endpoints have the fields that the Prometheus Operator defines.
	Endpoints []map[string]any
}

// IssuerRef names an issuer of cert-manager.
type IssuerRef struct {
	Name  string `json:"name"`
	Kind  string `json:"kind,omitempty"`
	Group string `json:"group,omitempty"`
}
