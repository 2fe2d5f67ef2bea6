package vpa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/recognise"
)

const (
	// probeTimeout is just above the webhook's default timeout, and lets two lost probes fit in half a minute.
	probeTimeout    = 6 * time.Second
	webhookPatience = 30 * time.Second
)

// proveWebhook sends a dry run of a VPA that only a working admission controller denies.
// It crosses the same path as a pod does: API server, Service, TLS, admission controller.
func proveWebhook(ctx context.Context, c addon.Cluster, namespace string) addon.ProofResult {
	ref := addon.ObjectRef{Kind: "MutatingWebhookConfiguration", Name: webhookName}
	configuration, entry, err := findWebhook(ctx, c, namespace != "")
	ref.Name = cmp.Or(configuration, ref.Name)
	switch {
	case apierrors.IsForbidden(err):
		return notPermitted(ref, "the webhook proof did not run", "grant get and list on mutatingwebhookconfigurations")
	case err != nil:
		return inconclusive(ref, "the webhook's configuration cannot be read: "+err.Error(), "try again")
	case entry == nil:
		return broken(addon.WebhookMissing, ref, "no VPA webhook is registered, so new pods keep their requests", "addonctl enable vpa")
	case !recognise.SeesNewPods(entry):
		return broken(addon.WebhookMissing, ref, "the webhook has no rule for new pods, so they keep their requests", "addonctl enable vpa")
	}
	probe, err := probeFor(ctx, c, entry, cmp.Or(namespace, addon.DefaultNamespace))
	switch {
	case apierrors.IsForbidden(err):
		return notPermitted(ref, "the webhook proof did not run", "grant list on namespaces")
	case err != nil:
		return inconclusive(ref, "the webhook cannot be tested: "+err.Error(), "label a namespace to match, or change the webhook's selectors")
	}
	probeCtx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	err = c.Create(probeCtx, probe, client.DryRunAll)
	if apierrors.IsForbidden(err) && !mayProbe(ctx, c, probe.GetNamespace()) {
		return notPermitted(ref, "the webhook proof did not run: it is a dry run of a VerticalPodAutoscaler",
			"grant create on verticalpodautoscalers.autoscaling.k8s.io in "+probe.GetNamespace())
	}
	if ctx.Err() != nil {
		return inconclusive(ref, "the webhook proof was interrupted", "try again")
	}
	return judge(ref, entry, err)
}

// judge reads the answer to the probe. The API server names the webhook that answered only in the message.
func judge(ref addon.ObjectRef, entry *admissionv1.MutatingWebhook, answer error) addon.ProofResult {
	const remedy = "let the API server reach the admission controller's port (firewall, NetworkPolicy), " +
		"or use a port that it does reach: addonctl update vpa --set webhook.port=10250"
	quoted := strconv.Quote(entry.Name)
	switch {
	case answer == nil && len(entry.MatchConditions) > 0:
		return inconclusive(ref, "the webhook's matchConditions may exclude the probe", "remove the matchConditions")
	case answer == nil:
		return broken(addon.WebhookUnreachable, ref,
			"the API server gets no answer from the webhook and ignores it, so new pods keep their requests", remedy)
	case errors.Is(answer, context.DeadlineExceeded):
		return broken(addon.WebhookUnreachable, ref, "the webhook does not answer within "+probeTimeout.String(), remedy)
	case strings.Contains(answer.Error(), "admission webhook "+quoted+" denied the request"):
		return addon.ProofResult{Verdict: addon.Passed}
	case apierrors.IsInternalError(answer) && strings.Contains(answer.Error(), "failed calling webhook "+quoted):
		if strings.Contains(answer.Error(), "x509") {
			return broken(addon.WebhookCertInvalid, ref, "the API server does not trust the webhook: "+answer.Error(), "addonctl enable vpa")
		}
		return broken(addon.WebhookUnreachable, ref, "the API server cannot call the webhook: "+answer.Error(), remedy)
	case meta.IsNoMatchError(answer), apierrors.IsNotFound(answer):
		return inconclusive(ref, "the cluster does not serve VerticalPodAutoscalers", "addonctl enable vpa")
	}
	return inconclusive(ref, "something else answered the webhook proof first: "+answer.Error(),
		fmt.Sprintf("let a dry run of the VerticalPodAutoscaler %q through that policy", probeName))
}

func broken(code addon.Code, ref addon.ObjectRef, message, remedy string) addon.ProofResult {
	return addon.ProofResult{Verdict: addon.Failed, Patience: webhookPatience, Finding: addon.Finding{
		Code: code, Severity: addon.Error, Object: ref, Message: message, Remedy: remedy,
	}}
}

func findWebhook(ctx context.Context, c client.Reader, onlyOurs bool) (string, *admissionv1.MutatingWebhook, error) {
	var all admissionv1.MutatingWebhookConfigurationList
	var options []client.ListOption
	if onlyOurs {
		options = append(options, client.MatchingFields{"metadata.name": webhookName})
	}
	if err := c.List(ctx, &all, options...); err != nil {
		return "", nil, err
	}
	for _, configuration := range all.Items {
		for i := range configuration.Webhooks {
			if entry := &configuration.Webhooks[i]; recognise.VPAWebhook(entry) {
				return configuration.Name, entry, nil
			}
		}
	}
	return "", nil, nil
}

// mayProbe tells the caller's lack of rights from a policy's refusal, which has the same status.
func mayProbe(ctx context.Context, c client.Client, namespace string) bool {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: namespace, Verb: "create", Group: "autoscaling.k8s.io", Resource: "verticalpodautoscalers",
		},
	}}
	return c.Create(ctx, review) == nil && review.Status.Allowed
}

const probeName = "addonctl-proof"

// probeFor builds a VPA whose minimum exceeds its maximum, where the webhook's selectors match.
func probeFor(
	ctx context.Context, c client.Reader, entry *admissionv1.MutatingWebhook, preferred string,
) (*unstructured.Unstructured, error) {
	namespace, err := selectedNamespace(ctx, c, entry.NamespaceSelector, preferred)
	if err != nil {
		return nil, err
	}
	labels, err := selectedLabels(entry.ObjectSelector)
	if err != nil {
		return nil, err
	}
	probe := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "autoscaling.k8s.io/v1", "kind": "VerticalPodAutoscaler",
		"spec": map[string]any{
			"targetRef":    map[string]any{"apiVersion": "apps/v1", "kind": "Deployment", "name": probeName},
			"updatePolicy": map[string]any{"updateMode": "Off"},
			"resourcePolicy": map[string]any{"containerPolicies": []any{map[string]any{
				"containerName": "*", "minAllowed": map[string]any{"cpu": "2"}, "maxAllowed": map[string]any{"cpu": "1"},
			}}},
		},
	}}
	probe.SetName(probeName)
	probe.SetNamespace(namespace)
	probe.SetLabels(labels)
	return probe, nil
}
