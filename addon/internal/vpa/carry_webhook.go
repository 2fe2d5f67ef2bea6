package vpa

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/carry"
)

// carryServing carries how the admission controller listens. Its flags describe the webhook only while none is registered.
func carryServing(tuning *carry.Tuning, w carry.Workload, flags carry.Flags, registered bool) {
	hostNetwork := w.Deployment.Spec.Template.Spec.HostNetwork
	if hostNetwork {
		tuning.Set(true, "admissionController", "hostNetwork")
	}
	switch port, ok := tuning.TakeNumber(w, flags, "port"); {
	case !ok, port == 8000:
	case port == 8944, port == 10250 && hostNetwork:
		tuning.LoseFlag(w, "port", "the metrics or the kubelet have that port")
	default:
		tuning.Set(port, "webhook", "port")
	}
	if seconds, ok := tuning.TakeNumber(w, flags, "webhook-timeout-seconds"); ok && !registered {
		tuning.Set(seconds, "webhook", "timeoutSeconds")
	}
	if flags.TakeBool("webhook-failure-policy-fail") && !registered {
		tuning.Set(admissionv1.Fail, "webhook", "failurePolicy")
	}
	if flags.TakeBool("register-by-url") {
		tuning.LoseFlag(w, "register-by-url", "our webhook is called through its Service")
	}
	if flags.Take("webhook-labels") != "" {
		tuning.LoseFlag(w, "webhook-labels", "our chart labels the webhook")
	}
	flags.Drop("register-webhook", "webhook-service", "webhook-address", "webhook-port",
		"reload-cert", "client-ca-file", "tls-cert-file", "tls-private-key")
}

// carryWebhooks carries the first entry, since our chart has one. Where entries differ, ours must see what any of them saw.
func carryWebhooks(tuning *carry.Tuning, webhooks []admissionv1.MutatingWebhook) {
	if len(webhooks) == 0 {
		return
	}
	first := settingsOf(webhooks[0])
	for _, entry := range webhooks[1:] {
		other, same := settingsOf(entry), equality.Semantic.DeepEqual
		switch {
		case !same(first.NamespaceSelector, other.NamespaceSelector) || !same(first.ObjectSelector, other.ObjectSelector):
			tuning.Lose("the selectors and failure policies of webhook entries that select different pods, so ours sees every pod and fails open")
			first.NamespaceSelector, first.ObjectSelector, first.FailurePolicy = nil, nil, nil
		case !same(first, other):
			tuning.Lose("the settings of a further webhook entry, %s, since our chart has one", entry.Name)
		}
	}
	if first.NamespaceSelector != nil {
		tuning.Set(first.NamespaceSelector, "webhook", "namespaceSelector")
	}
	if first.ObjectSelector != nil {
		tuning.Set(first.ObjectSelector, "webhook", "objectSelector")
	}
	if first.TimeoutSeconds != nil {
		tuning.Set(*first.TimeoutSeconds, "webhook", "timeoutSeconds")
	}
	if first.FailurePolicy != nil && *first.FailurePolicy != admissionv1.Ignore {
		tuning.Set(*first.FailurePolicy, "webhook", "failurePolicy")
	}
	if len(webhooks[0].MatchConditions) > 0 {
		tuning.Lose("the webhook's matchConditions, so it will see the pods that they left out")
	}
	if policy := webhooks[0].ReinvocationPolicy; policy != nil && *policy != admissionv1.NeverReinvocationPolicy {
		tuning.Lose("the webhook's reinvocationPolicy")
	}
}

// settingsOf keeps the settings of an entry that a user chose and that our chart has values for.
func settingsOf(webhook admissionv1.MutatingWebhook) admissionv1.MutatingWebhook {
	return admissionv1.MutatingWebhook{
		NamespaceSelector: usersSelector(webhook.NamespaceSelector),
		ObjectSelector:    usersSelector(webhook.ObjectSelector),
		TimeoutSeconds:    webhook.TimeoutSeconds,
		FailurePolicy:     webhook.FailurePolicy,
	}
}

// usersSelector leaves out the terms that AKS or our chart will add again. It is nil when it selects everything.
func usersSelector(selector *metav1.LabelSelector) *metav1.LabelSelector {
	if selector == nil {
		return nil
	}
	selector = selector.DeepCopy()
	selector.MatchExpressions = slices.DeleteFunc(selector.MatchExpressions, func(term metav1.LabelSelectorRequirement) bool {
		excludes := func(key, value string) bool {
			return term.Key == key && term.Operator == metav1.LabelSelectorOpNotIn && slices.Equal(term.Values, []string{value})
		}
		return excludes("control-plane", "true") || excludes("kubernetes.azure.com/managedby", "aks") || term.Key == addon.AddonLabel
	})
	if len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		return nil
	}
	return selector
}
