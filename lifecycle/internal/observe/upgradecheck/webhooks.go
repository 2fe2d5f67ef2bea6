package upgradecheck

import (
	"context"
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/upgrade"
)

func (r *reader) readWebhooks(ctx context.Context) error {
	api := r.cluster.Clientset().AdmissionregistrationV1()
	mutating, err := api.MutatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	if err := r.tolerate(err, addon.WebhookBlocksRequests); err != nil {
		return fmt.Errorf("list the mutating webhooks: %w", err)
	}
	validating, err := api.ValidatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	if err := r.tolerate(err, addon.WebhookBlocksRequests); err != nil {
		return fmt.Errorf("list the validating webhooks: %w", err)
	}
	backends := map[addon.ObjectRef]upgrade.Backend{}
	for _, webhook := range failingClosed(mutating.Items, validating.Items) {
		if _, read := backends[webhook.Service]; !read {
			backends[webhook.Service], err = r.backend(ctx, webhook.Service)
			if err := r.tolerate(err, addon.WebhookBlocksRequests); err != nil {
				return fmt.Errorf("read what is behind %s: %w", webhook.Service, err)
			}
		}
		webhook.Backend = backends[webhook.Service]
		r.input.Webhooks = append(r.input.Webhooks, webhook)
	}
	return nil
}

// failingClosed leaves out an entry without rules, which is never called, and one with a URL, which we never call.
func failingClosed(
	mutating []admissionv1.MutatingWebhookConfiguration, validating []admissionv1.ValidatingWebhookConfiguration,
) []upgrade.Webhook {
	var webhooks []upgrade.Webhook
	add := func(in addon.ObjectRef, name string, policy *admissionv1.FailurePolicyType, service *admissionv1.ServiceReference, rules int) {
		if service != nil && rules > 0 && ptr.Deref(policy, admissionv1.Fail) == admissionv1.Fail {
			webhooks = append(webhooks, upgrade.Webhook{
				Configuration: in, Name: name,
				Service: addon.ObjectRef{Kind: "Service", Namespace: service.Namespace, Name: service.Name},
			})
		}
	}
	for _, c := range mutating {
		for _, w := range c.Webhooks {
			add(addon.ObjectRef{Kind: "MutatingWebhookConfiguration", Name: c.Name}, w.Name, w.FailurePolicy, w.ClientConfig.Service, len(w.Rules))
		}
	}
	for _, c := range validating {
		for _, w := range c.Webhooks {
			add(addon.ObjectRef{Kind: "ValidatingWebhookConfiguration", Name: c.Name}, w.Name, w.FailurePolicy, w.ClientConfig.Service, len(w.Rules))
		}
	}
	return webhooks
}

// backend counts what it cannot read as serving, so that it raises no finding.
func (r *reader) backend(ctx context.Context, ref addon.ObjectRef) (upgrade.Backend, error) {
	var service corev1.Service
	switch err := r.cluster.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, &service); {
	case apierrors.IsNotFound(err):
		return upgrade.NoService, nil
	case err != nil, service.Spec.Type == corev1.ServiceTypeExternalName:
		return upgrade.Serving, err
	}
	if ready, err := kube.HasEndpoint(ctx, r.cluster, ref); ready || err != nil {
		return upgrade.Serving, err
	}
	return upgrade.NoReadyPod, nil
}
