package carry

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
)

// Webhooks carries the first entry into the values under key. Where entries differ, ours must see each object that any of them saw.
// The noun is what the entries admit, such as "pod".
func (t *Tuning) Webhooks(webhooks []admissionv1.MutatingWebhook, key, noun string) {
	if len(webhooks) == 0 {
		return
	}
	first := settingsOf(webhooks[0])
	for _, entry := range webhooks[1:] {
		other, same := settingsOf(entry), equality.Semantic.DeepEqual
		switch {
		case !same(first.NamespaceSelector, other.NamespaceSelector) || !same(first.ObjectSelector, other.ObjectSelector):
			t.Lose("the selectors and failure policies of webhook entries that select different %[1]ss, "+
				"so ours sees every %[1]s and fails open", noun)
			first.NamespaceSelector, first.ObjectSelector, first.FailurePolicy = nil, nil, nil
		case !same(first, other):
			t.Lose("the settings of a further webhook entry, %s, since our chart has one", entry.Name)
		}
	}
	if first.NamespaceSelector != nil {
		t.Set(first.NamespaceSelector, key, "namespaceSelector")
	}
	if first.ObjectSelector != nil {
		t.Set(first.ObjectSelector, key, "objectSelector")
	}
	if first.TimeoutSeconds != nil {
		t.Set(*first.TimeoutSeconds, key, "timeoutSeconds")
	}
	if first.FailurePolicy != nil && *first.FailurePolicy != admissionv1.Ignore {
		t.Set(*first.FailurePolicy, key, "failurePolicy")
	}
	if len(webhooks[0].MatchConditions) > 0 {
		t.Lose("the webhook's matchConditions, so it will see the %ss that they left out", noun)
	}
	if policy := webhooks[0].ReinvocationPolicy; policy != nil && *policy != admissionv1.NeverReinvocationPolicy {
		t.Lose("the webhook's reinvocationPolicy")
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
