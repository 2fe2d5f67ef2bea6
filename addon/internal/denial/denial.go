// Package denial proves that a webhook works, with a dry run of an object that only it denies.
// The request crosses the same path as a real one: API server, Service, TLS, webhook.
package denial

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
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
)

const (
	// ProbeName names the object of a proof, which is never stored.
	ProbeName = "addonctl-proof"
	// probeTimeout is just above the webhook's default timeout, and lets two lost probes fit in half a minute.
	probeTimeout = 6 * time.Second
	patience     = 30 * time.Second
)

// Proof describes one add-on's webhook, and what it denies.
type Proof struct {
	Addon, Title string
	// Configuration is the add-on's own webhook configuration.
	Configuration addon.ObjectRef
	// Entry recognises the webhook that must answer, in any configuration of that kind.
	Entry func(*admissionv1.MutatingWebhook) bool
	// Flaw says what is wrong with the entry that the probe would not show, or is empty. It may be nil.
	Flaw func(*admissionv1.MutatingWebhook) string
	// Kind and Spec make the probe.
	Kind schema.GroupVersionKind
	Spec map[string]any
	// Consequence says what happens without the webhook.
	Consequence string
	// Unreachable is the remedy for a webhook that the API server cannot call.
	Unreachable string
}

func (p Proof) resource() schema.GroupResource {
	resource, _ := meta.UnsafeGuessKindToResource(p.Kind)
	return resource.GroupResource()
}

// Rules are the permissions that the dry run needs.
func (p Proof) Rules() []rbacv1.PolicyRule {
	return []rbacv1.PolicyRule{{APIGroups: []string{p.Kind.Group}, Resources: []string{p.resource().Resource}, Verbs: []string{"create"}}}
}

func (p Proof) enable() string { return "addonctl enable " + p.Addon }

// Run is the Run of an addon.Proof.
func (p Proof) Run(ctx context.Context, c addon.Cluster, namespace string) addon.ProofResult {
	ref := p.Configuration
	configuration, entry, err := p.findWebhook(ctx, c, namespace != "")
	ref.Name = cmp.Or(configuration, ref.Name)
	switch {
	case apierrors.IsForbidden(err):
		return addon.SkippedProof(ref, "the webhook proof did not run", "grant get and list on "+strings.ToLower(ref.Kind)+"s")
	case err != nil:
		return inconclusive(ref, "the webhook's configuration cannot be read: "+err.Error(), "try again")
	case entry == nil:
		return broken(addon.WebhookMissing, ref, "no "+p.Title+" webhook is registered, so "+p.Consequence, p.enable())
	case p.Flaw != nil && p.Flaw(entry) != "":
		return broken(addon.WebhookMissing, ref, p.Flaw(entry), p.enable())
	}
	probe, err := p.probeFor(ctx, c, entry, cmp.Or(namespace, addon.DefaultNamespace))
	switch {
	case apierrors.IsForbidden(err):
		return addon.SkippedProof(ref, "the webhook proof did not run", "grant list on namespaces")
	case err != nil:
		return inconclusive(ref, "the webhook cannot be tested: "+err.Error(), "label a namespace to match, or change the webhook's selectors")
	}
	probeCtx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	err = c.Create(probeCtx, probe, client.DryRunAll)
	if apierrors.IsForbidden(err) && !deniedBy(entry, err) && !p.mayProbe(ctx, c, probe.GetNamespace()) {
		return addon.SkippedProof(ref, "the webhook proof did not run: it is a dry run of a "+p.Kind.Kind,
			fmt.Sprintf("grant create on %s in %s", p.resource(), probe.GetNamespace()))
	}
	if ctx.Err() != nil {
		return inconclusive(ref, "the webhook proof was interrupted", "try again")
	}
	return p.judge(ref, entry, err)
}

// deniedBy reads the message, since the API server names the webhook that answered nowhere else.
func deniedBy(entry *admissionv1.MutatingWebhook, answer error) bool {
	return strings.Contains(answer.Error(), "admission webhook "+strconv.Quote(entry.Name)+" denied the request")
}

// judge reads the answer to the probe.
func (p Proof) judge(ref addon.ObjectRef, entry *admissionv1.MutatingWebhook, answer error) addon.ProofResult {
	switch {
	case answer == nil && len(entry.MatchConditions) > 0:
		return inconclusive(ref, "the webhook's matchConditions may exclude the probe", "remove the matchConditions")
	case answer == nil:
		return broken(addon.WebhookUnreachable, ref,
			"the API server gets no answer from the webhook and ignores it, so "+p.Consequence, p.Unreachable)
	case errors.Is(answer, context.DeadlineExceeded):
		return broken(addon.WebhookUnreachable, ref, "the webhook does not answer within "+probeTimeout.String(), p.Unreachable)
	case deniedBy(entry, answer):
		return addon.ProofResult{Verdict: addon.Passed}
	case apierrors.IsInternalError(answer) && strings.Contains(answer.Error(), "failed calling webhook "+strconv.Quote(entry.Name)):
		if strings.Contains(answer.Error(), "x509") {
			return broken(addon.WebhookCertInvalid, ref, "the API server does not trust the webhook: "+answer.Error(), p.enable())
		}
		return broken(addon.WebhookUnreachable, ref, "the API server cannot call the webhook: "+answer.Error(), p.Unreachable)
	case meta.IsNoMatchError(answer), apierrors.IsNotFound(answer):
		return inconclusive(ref, "the cluster does not serve "+p.Kind.Kind+"s", p.enable())
	}
	return inconclusive(ref, "something else answered the webhook proof first: "+answer.Error(),
		fmt.Sprintf("let a dry run of the %s %q through that policy", p.Kind.Kind, ProbeName))
}

func broken(code addon.Code, ref addon.ObjectRef, message, remedy string) addon.ProofResult {
	return addon.FailedProof(code, ref, message, remedy, patience)
}

func inconclusive(ref addon.ObjectRef, message, remedy string) addon.ProofResult {
	return addon.InconclusiveProof(ref, message, remedy, patience)
}

func (p Proof) findWebhook(ctx context.Context, c client.Reader, onlyOurs bool) (string, *admissionv1.MutatingWebhook, error) {
	listed := &unstructured.UnstructuredList{}
	listed.SetGroupVersionKind(admissionv1.SchemeGroupVersion.WithKind(p.Configuration.Kind + "List"))
	var options []client.ListOption
	if onlyOurs {
		options = append(options, client.MatchingFields{"metadata.name": p.Configuration.Name})
	}
	if err := c.List(ctx, listed, options...); err != nil {
		return "", nil, err
	}
	for _, item := range listed.Items {
		// A validating entry's fields are among those of a mutating one.
		var configuration admissionv1.MutatingWebhookConfiguration
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, &configuration); err != nil {
			return "", nil, err
		}
		for i := range configuration.Webhooks {
			if entry := &configuration.Webhooks[i]; p.Entry(entry) {
				return configuration.Name, entry, nil
			}
		}
	}
	return "", nil, nil
}

// mayProbe tells the caller's lack of rights from a policy's refusal, which has the same status.
func (p Proof) mayProbe(ctx context.Context, c client.Client, namespace string) bool {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: namespace, Verb: "create", Group: p.Kind.Group, Resource: p.resource().Resource,
		},
	}}
	return c.Create(ctx, review) == nil && review.Status.Allowed
}

// probeFor builds the probe where the webhook's selectors match.
func (p Proof) probeFor(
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
	probe := &unstructured.Unstructured{Object: map[string]any{"spec": runtime.DeepCopyJSON(p.Spec)}}
	probe.SetGroupVersionKind(p.Kind)
	probe.SetName(ProbeName)
	probe.SetNamespace(namespace)
	probe.SetLabels(labels)
	return probe, nil
}
