package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Apply is a server-side apply that takes fields from other managers. It leaves the answer in the object.
func Apply(ctx context.Context, c client.Client, o *Object, manager string, options ...client.ApplyOption) error {
	return c.Apply(ctx, client.ApplyConfigurationFromUnstructured(o), append(options, client.FieldOwner(manager), client.ForceOwnership)...)
}

// Refused reports whether the API server has judged a write, and would judge it so again.
func Refused(err error) bool {
	// An apply with a field that the schema lacks gets a 500 without a reason.
	var status apierrors.APIStatus
	unreadable := errors.As(err, &status) && status.Status().Code == http.StatusInternalServerError && status.Status().Reason == ""
	return apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || unreadable
}

// WebhookFailed reports whether the API server could not call a fail-closed webhook. Only the message says so.
func WebhookFailed(err error) bool {
	return apierrors.IsInternalError(err) && strings.Contains(err.Error(), "failed calling webhook")
}

// WithoutData keeps the API server from quoting a Secret's data in its refusal of it.
func WithoutData(o *Object, err error) error {
	var refusal apierrors.APIStatus
	if !Is(o, Secret) || !Refused(err) || apierrors.IsForbidden(err) || !errors.As(err, &refusal) {
		return err
	}
	status := refusal.Status()
	status.Message = "the " + Ref(o).String() + " is invalid"
	for _, cause := range cmp.Or(status.Details, &metav1.StatusDetails{}).Causes {
		problem := string(cause.Type)
		if cause.Type == metav1.CauseTypeForbidden || cause.Type == metav1.CauseTypeFieldValueRequired {
			problem = cause.Message // These quote no value.
		}
		status.Message += fmt.Sprintf("; %s: %s", cause.Field, problem)
	}
	status.Details = nil
	return &apierrors.StatusError{ErrStatus: status}
}
