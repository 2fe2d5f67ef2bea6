package vpa

import (
	"cmp"
	"context"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
)

// statusLeaseLife is the age at which the updater stops trusting the admission controller.
const statusLeaseLife = time.Minute

// proveStatusLease checks what the updater checks before it does anything.
func proveStatusLease(ctx context.Context, c addon.Cluster, namespace string) addon.ProofResult {
	ref := addon.ObjectRef{Kind: "Lease", Namespace: cmp.Or(namespace, addon.DefaultNamespace), Name: statusLeaseName}
	var lease coordinationv1.Lease
	err := c.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, &lease)
	message := "the admission controller has not renewed its status Lease for a minute, so the updater does nothing"
	switch {
	case apierrors.IsForbidden(err):
		return addon.SkippedProof(ref, "the status Lease was not checked", "grant get on leases in "+ref.Namespace)
	case apierrors.IsNotFound(err):
		message = "the admission controller has not written its status Lease yet, so the updater does nothing"
	case err != nil:
		return addon.InconclusiveProof(ref, "the status Lease cannot be read: "+err.Error(), "try again", statusLeaseLife/2)
	case c.Now().Sub(lease.CreationTimestamp.Time) < statusLeaseLife,
		lease.Spec.RenewTime != nil && c.Now().Sub(lease.Spec.RenewTime.Time) < statusLeaseLife:
		return addon.ProofResult{Verdict: addon.Passed}
	}
	return addon.ProofResult{Verdict: addon.Failed, Patience: statusLeaseLife, Finding: addon.Finding{
		Code: addon.StatusLeaseStale, Severity: addon.Error, Object: ref, Message: message,
		Remedy: "kubectl logs -n " + ref.Namespace + " deployment/vpa-admission-controller",
	}}
}
