package engine

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/util/wait"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	contactTimeout = 10 * time.Second
	// maxFailures bounds the tries of a write that the cluster answers and refuses.
	maxFailures = 6
)

// errOutdated makes a pass start again.
var errOutdated = errors.New("another writer has changed the add-on meanwhile")

// Reach fails at once, with the cause and the cure, when the cluster does not answer.
func (e *Engine) Reach(ctx context.Context) error {
	_, err := e.ServerVersion(ctx)
	return err
}

// ServerVersion is Reach for a caller who needs the cluster's version too.
func (e *Engine) ServerVersion(ctx context.Context) (*version.Version, error) {
	bounded, cancel := context.WithTimeout(ctx, contactTimeout)
	defer cancel()
	kubernetes, err := observe.ServerVersion(bounded, e.Cluster)
	if err == nil || ctx.Err() != nil {
		return kubernetes, ctx.Err()
	}
	if explained := e.Explain(err); errors.As(explained, new(*report.FindingError)) {
		return nil, explained
	}
	return nil, e.unreachable(err)
}

// Explain gives a failed request its finding, where it has one.
func (e *Engine) Explain(err error) error {
	var untrusted *tls.CertificateVerificationError
	switch {
	case err == nil, errors.As(err, new(*report.FindingError)), errors.Is(err, context.Canceled):
		return err
	case apierrors.IsUnauthorized(err):
		return e.failure(err, addon.PermissionDenied, "the cluster does not accept your credentials",
			"log in again, or choose another context with --context")
	case apierrors.IsForbidden(err):
		return e.failure(err, addon.PermissionDenied, err.Error(), "use a cluster administrator's credentials, or have this granted")
	case errors.As(err, &untrusted):
		return e.failure(err, addon.ClusterUnreachable, "the cluster's certificate is not trusted: "+untrusted.Err.Error(),
			"fetch a fresh kubeconfig for this cluster")
	case unavailable(err):
		return e.unreachable(err)
	}
	return err
}

func (e *Engine) unreachable(err error) error {
	var request *url.Error
	if errors.As(err, &request) {
		err = request.Err
	}
	return e.failure(err, addon.ClusterUnreachable, fmt.Sprintf("the cluster at %s does not answer: %v", e.Cluster.Config.Host, err),
		"check that it runs and that the kubeconfig's context is right: kubectl cluster-info")
}

func (e *Engine) failure(cause error, code addon.Code, message, remedy string) error {
	ref := addon.ObjectRef{Kind: "Cluster", Name: e.Cluster.Config.Host}
	finding := addon.Finding{Code: code, Severity: addon.Error, Object: ref, Message: message, Remedy: remedy}
	return &report.FindingError{Finding: finding, Cause: cause}
}

// unavailable reports whether the API server did not answer, or asked for a later try.
func unavailable(err error) bool {
	var network net.Error
	return errors.As(err, &network) || apierrors.IsServiceUnavailable(err) || apierrors.IsTooManyRequests(err)
}

// lostRace reports whether someone else merely wrote first.
func lostRace(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) ||
		errors.Is(err, errOutdated) || errors.Is(err, kube.ErrLeaseLost)
}

// permanent reports whether the same request would fail in the same way.
func permanent(err error) bool {
	return errors.As(err, new(*report.InputError)) || errors.As(err, new(*kube.BusyError)) ||
		apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)
}

// retry repeats what may work the next time, until the deadline. What the cluster answers and refuses gets few tries.
func retry(ctx context.Context, deadline time.Time, try func() error) (err error) {
	tries, refusals := 0, 0
	backoff := wait.Backoff{Duration: 50 * time.Millisecond, Factor: 2, Steps: 8, Cap: 2 * time.Second}
	ended := backoff.DelayFunc().Until(ctx, true, true, func(context.Context) (bool, error) {
		err = try()
		tries++
		if !unavailable(err) && !lostRace(err) {
			refusals++
		}
		return err == nil || permanent(err) && !lostRace(err) || refusals >= maxFailures || tries > 1 && time.Now().After(deadline), nil
	})
	return cmp.Or(ended, err)
}

func ignoreForbidden(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}
