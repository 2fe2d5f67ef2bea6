package metricsserver

import (
	"context"
	"errors"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
)

const (
	readTimeout = 6 * time.Second
	// outagePatience covers a provider's restart and its first two scrapes at the slowest common interval.
	outagePatience = 150 * time.Second
	// missingPatience lets the API server notice an APIService that has just been created.
	missingPatience = 3 * time.Second
)

// Proof tests the metrics API, for a component that serves it or, with none, for an add-on that needs it.
func Proof(component string) addon.Proof {
	return addon.Proof{
		Name: "metrics", Component: component, Run: readMetrics,
		Rules:     []rbacv1.PolicyRule{{APIGroups: []string{"metrics.k8s.io"}, Resources: []string{"nodes"}, Verbs: []string{"list"}}},
		Causes:    []addon.Code{addon.MetricsAPIUnavailable},
		Incurable: []addon.Code{addon.AggregationNotConfigured, addon.KubeletCertUntrusted},
	}
}

// readMetrics goes through the API server. An Available APIService is no proof: that check skips TLS.
func readMetrics(ctx context.Context, c addon.Cluster, _ string) addon.ProofResult {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	finding := addon.Finding{Severity: addon.Error, Object: addon.ObjectRef{Kind: "APIService", Name: APIService}}

	nodes := &unstructured.UnstructuredList{}
	nodes.SetGroupVersionKind(schema.GroupVersionKind{Group: "metrics.k8s.io", Version: "v1beta1", Kind: "NodeMetricsList"})
	err := c.List(ctx, nodes)
	switch {
	case err == nil && len(nodes.Items) > 0:
		return addon.ProofResult{Verdict: addon.Passed}
	case err == nil:
		finding.Code, finding.Message = addon.NodeMetricsMissing, "the metrics API answers, but has metrics for no node"
		finding.Remedy = "check that the provider reaches the kubelets: addonctl doctor"
	case apierrors.IsForbidden(err):
		finding.Code, finding.Severity = addon.ProofSkipped, addon.Info
		finding.Message, finding.Remedy = "the metrics proof did not run", "grant list on nodes.metrics.k8s.io"
		return addon.ProofResult{Verdict: addon.NotPermitted, Finding: finding}
	case (apierrors.IsNotFound(err) || meta.IsNoMatchError(err)) && !registered(ctx, c):
		finding.Code, finding.Message = addon.MetricsAPIMissing, "nothing in the cluster serves metrics.k8s.io"
		finding.Remedy = "addonctl enable metrics-server"
		return addon.ProofResult{Verdict: addon.Failed, Finding: finding, Patience: missingPatience}
	default:
		finding.Code, finding.Message = addon.MetricsAPIUnavailable, "reading node metrics fails: "+cause(err)
		finding.Remedy = "check the pods behind the APIService, and the path from the API server to them: addonctl doctor"
	}
	return addon.ProofResult{Verdict: addon.Failed, Finding: finding, Patience: outagePatience}
}

func cause(err error) string {
	var status *apierrors.StatusError
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "no answer within " + readTimeout.String()
	case errors.As(err, &status):
		return status.Error()
	}
	return err.Error()
}

func registered(ctx context.Context, c client.Reader) bool {
	service := &unstructured.Unstructured{}
	service.SetGroupVersionKind(schema.GroupVersionKind{Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService"})
	return !apierrors.IsNotFound(c.Get(ctx, client.ObjectKey{Name: APIService}, service))
}
