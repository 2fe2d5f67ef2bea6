package vpa

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/denial"
	"addonctl.dev/addonctl/doctor/recognise"
)

// webhookProof sends a VPA whose minimum exceeds its maximum. Only a working admission controller denies that.
var webhookProof = denial.Proof{
	Addon: "vpa", Title: "VPA",
	Configuration: addon.ObjectRef{Kind: "MutatingWebhookConfiguration", Name: webhookName},
	Entry:         recognise.VPAWebhook,
	Flaw: func(entry *admissionv1.MutatingWebhook) string {
		if recognise.SeesNewPods(entry) {
			return ""
		}
		return "the webhook has no rule for new pods, so they keep their requests"
	},
	Kind: schema.GroupVersionKind{Group: "autoscaling.k8s.io", Version: "v1", Kind: "VerticalPodAutoscaler"},
	Spec: map[string]any{
		"targetRef":    map[string]any{"apiVersion": "apps/v1", "kind": "Deployment", "name": denial.ProbeName},
		"updatePolicy": map[string]any{"updateMode": "Off"},
		"resourcePolicy": map[string]any{"containerPolicies": []any{map[string]any{
			"containerName": "*", "minAllowed": map[string]any{"cpu": "2"}, "maxAllowed": map[string]any{"cpu": "1"},
		}}},
	},
	Consequence: "new pods keep their requests",
	Unreachable: "let the API server reach the admission controller's port (firewall, NetworkPolicy), " +
		"or use a port that it does reach: addonctl update vpa --set webhook.port=10250",
}
