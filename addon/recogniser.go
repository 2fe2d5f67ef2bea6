package addon

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Recogniser knows an add-on's software by content, under any name and from any installer.
type Recogniser interface {
	// Workload says which part of the add-on a Deployment runs, if any.
	Workload(*appsv1.Deployment) (Part, bool)
	// Webhook reports whether an entry of a webhook configuration is the add-on's. A validating entry has the same fields.
	Webhook(*admissionv1.MutatingWebhook) bool
	// Provider says which provider manages an object, if any.
	Provider(metav1.Object) (Provider, bool)
	// Carry turns the tuning of an earlier install into values.
	Carry(Earlier) Carried
}

// Part is one workload of an install.
type Part struct {
	Component string
	// Version is empty when the image does not tell.
	Version string
	// Extra marks a workload that coexists with ours, and is left running.
	Extra bool
	// Acts marks a workload that does what ours may do only after a proof. While it runs, ours may not.
	Acts bool
	// StopOrder is above zero for a workload that must be gone before ours starts. The lowest stops first.
	StopOrder int
}

// Provider is a platform that runs the add-on itself, and would undo any change.
type Provider struct {
	Name string
	// Remedy says how to turn the provider's add-on off without losing anything.
	Remedy string
}

// Earlier is an install that is being taken over.
type Earlier struct {
	// Workloads are by component.
	Workloads map[string]*appsv1.Deployment
	Webhooks  []admissionv1.MutatingWebhook
	// Further are the Deployments of a component after its first.
	Further []*appsv1.Deployment
	// Surroundings are by component too.
	Surroundings map[string]Surroundings
}

// Carried is the tuning of an earlier install.
type Carried struct {
	// Values are chart values, whose shape only the chart's schema knows.
	Values map[string]any
	// Lost describes each setting that no value can hold.
	Lost []string
	// Needless are rights that the earlier install may have had, and whose loss is none.
	Needless []rbacv1.PolicyRule
}
