package act

import (
	"context"
	"fmt"
	"strings"
	"sync"

	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Reviewer asks the API server about someone's rights, once for each.
type Reviewer struct {
	Client client.Client
	// Account is a ServiceAccount, or nil for the caller.
	Account *client.ObjectKey

	answers sync.Map
}

func (v *Reviewer) allowed(ctx context.Context, r right) (bool, error) {
	// Few roles name objects, so one answer mostly serves for all objects of a kind.
	if unnamed := (right{r.verb, r.group, r.resource, r.namespace, ""}); r != unnamed {
		if ok, err := v.allowed(ctx, unnamed); ok || err != nil {
			return ok, err
		}
	}
	answer, _ := v.answers.LoadOrStore(r, sync.OnceValues(func() (bool, error) { return v.ask(ctx, r) }))
	ok, err := answer.(func() (bool, error))()
	if kube.WebhookFailed(err) {
		// A dead webhook on every resource blocks the question too. The write finds out, and may be that webhook's cure.
		return true, nil
	}
	if err != nil {
		return false, fmt.Errorf("check the permissions: %w", err)
	}
	return ok, nil
}

func (v *Reviewer) ask(ctx context.Context, r right) (bool, error) {
	resource, subresource, _ := strings.Cut(r.resource, "/")
	attributes := &authorizationv1.ResourceAttributes{
		Verb: r.verb, Group: r.group, Resource: resource, Subresource: subresource, Namespace: r.namespace, Name: r.name,
	}
	if v.Account == nil {
		review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: attributes}}
		err := v.Client.Create(ctx, review)
		return review.Status.Allowed, err
	}
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		ResourceAttributes: attributes,
		User:               "system:serviceaccount:" + v.Account.Namespace + ":" + v.Account.Name,
		Groups:             []string{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + v.Account.Namespace},
	}}
	err := v.Client.Create(ctx, review)
	return review.Status.Allowed, err
}
