package pass

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/lease"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/preflight"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	contactTimeout = 10 * time.Second
	// maxFailures bounds the tries of a write that the cluster answers and refuses. Helm hides which kind of refusal it was.
	maxFailures = 6
)

// Reach fails at once, with the cause and the cure, when the cluster does not answer.
func (e *Env) Reach(ctx context.Context) error {
	bounded, cancel := context.WithTimeout(ctx, contactTimeout)
	defer cancel()
	_, err := observe.ServerVersion(bounded, e.Cluster)
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return e.Explain(err, true)
}

// Explain gives a failed request its finding, where it has one. Any failure of the first contact has.
func (e *Env) Explain(err error, firstContact bool) error {
	finding := addon.Finding{Code: addon.ClusterUnreachable, Severity: addon.Error, Object: addon.ObjectRef{Kind: "Cluster", Name: e.Cluster.Config.Host}}
	var explained *report.FindingError
	var untrusted *tls.CertificateVerificationError
	var request *url.Error
	switch {
	case err == nil, errors.As(err, &explained), errors.Is(err, context.Canceled):
		return err
	case apierrors.IsUnauthorized(err):
		finding.Code, finding.Message, finding.Remedy = addon.PermissionDenied, "the cluster does not accept your credentials", "log in again, or choose another context with --context"
	case apierrors.IsForbidden(err):
		finding.Code, finding.Message, finding.Remedy = addon.PermissionDenied, err.Error(), "use a cluster administrator's credentials, or have this granted"
	case errors.As(err, &untrusted):
		finding.Message, finding.Remedy = "the cluster's certificate is not trusted: "+untrusted.Err.Error(), "fetch a fresh kubeconfig for this cluster"
	case firstContact || away(err):
		if errors.As(err, &request) {
			err = request.Err
		}
		finding.Message = fmt.Sprintf("the cluster at %s does not answer: %v", e.Cluster.Config.Host, err)
		finding.Remedy = "check that it runs and that the kubeconfig's context is right: kubectl cluster-info"
	default:
		return err
	}
	return &report.FindingError{Finding: finding, Cause: err}
}

// refusal tells a write that a policy or a quota refuses from one that the caller has no right to. Both are a 403.
func (e *Env) refusal(ctx context.Context, def *addon.Definition, step plan.Step, err error) error {
	if !apierrors.IsForbidden(err) || lostRace(err) {
		return err
	}
	var needs preflight.Needs
	needs.AddPass(def)
	needs.AddSteps(true, []plan.Step{step})
	if denied, reviewErr := needs.Missing(ctx, e.Cluster); len(denied) > 0 || reviewErr != nil {
		return err
	}
	return &report.FindingError{Cause: err, Finding: addon.Finding{
		Code: addon.ChangeRejected, Severity: addon.Error, Object: step.Object, Message: err.Error(),
		Remedy: "change the add-on's values, or the quota or the policy that the message names",
	}}
}

// away reports whether the API server did not answer, or asked for a later try.
func away(err error) bool {
	var network net.Error
	return errors.As(err, &network) || apierrors.IsServiceUnavailable(err) || apierrors.IsTooManyRequests(err)
}

// lostRace reports whether someone else merely wrote first.
func lostRace(err error) bool {
	return apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) || apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || errors.Is(err, errOutdated) || errors.Is(err, lease.ErrLost)
}

// hopeless reports whether the same request would fail in the same way.
func hopeless(err error) bool {
	var input *report.InputError
	var busy *lease.BusyError
	return errors.As(err, &input) || errors.As(err, &busy) ||
		apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)
}

// patience counts the failures in a row, and says whether to try again.
type patience struct{ failures, answered int }

// again sleeps before the next try, and reports false when there is none.
func (p *patience) again(ctx context.Context, err error, deadline time.Time) bool {
	if p.failures++; !away(err) && !lostRace(err) {
		p.answered++
	}
	if hopeless(err) && !lostRace(err) || p.answered >= maxFailures || p.failures > 1 && time.Now().After(deadline) {
		return false
	}
	return sleep(ctx, min(25*time.Millisecond<<min(p.failures, 8), 2*time.Second))
}

// retry repeats what may work the next time.
func retry(ctx context.Context, deadline time.Time, try func() error) error {
	var p patience
	for {
		if err := try(); err == nil || !p.again(ctx, err, deadline) {
			return err
		}
	}
}

// sleep reports false when the context ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return ctx.Err() == nil
	}
}
