package keda

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/denial"
)

const (
	apiPath     = "/apis/external.metrics.k8s.io/v1beta1"
	readTimeout = 6 * time.Second
	// adapterPatience covers the API server's check of an APIService, which it repeats every 30 seconds.
	adapterPatience = time.Minute
	// operatorPatience covers a change of leader, and the longest pause between two of the adapter's tries to connect.
	operatorPatience = 150 * time.Second
	// operatorRest limits the errors that the operator's proof leaves in the adapter's log.
	operatorRest = 5 * time.Minute
)

var apiRef = addon.ObjectRef{Kind: "APIService", Name: apiService}

// proofs raise none of KEDA's error counters, on which users alert.
func proofs() []addon.Proof {
	return []addon.Proof{
		{Name: "admission", Component: webhooks, Run: webhookProof.Run, Rules: webhookProof.Rules()},
		{Name: "adapter", Component: metricsAdapter, Run: proveAdapter},
		{
			Name: "operator", Component: operator, Run: proveOperator, Rest: operatorRest,
			Rules: []rbacv1.PolicyRule{
				{APIGroups: []string{"external.metrics.k8s.io"}, Resources: []string{denial.ProbeName}, Verbs: []string{"list"}},
			},
		},
	}
}

// webhookProof sends a TriggerAuthentication with an empty identity. The denial of a ScaledObject would count as an error.
var webhookProof = denial.Proof{
	Addon: name, Title: "KEDA",
	Configuration: addon.ObjectRef{Kind: "ValidatingWebhookConfiguration", Name: "keda-admission"},
	Entry: func(entry *admissionv1.MutatingWebhook) bool {
		return recogniser{}.Webhook(entry) && slices.Contains(entry.Rules[0].Resources, "triggerauthentications")
	},
	Kind:        schema.GroupVersionKind{Group: group, Version: "v1alpha1", Kind: "TriggerAuthentication"},
	Spec:        map[string]any{"podIdentity": map[string]any{"provider": "azure-workload", "identityId": ""}},
	Consequence: "invalid ScaledObjects are accepted",
	Unreachable: "let the API server reach the pods of keda-admission-webhooks (firewall, NetworkPolicy); " +
		"where it reaches no pod: addonctl update keda --set webhooks.hostNetwork=true",
}

// proveAdapter reads the API's list of resources through the API server. An Available APIService is no proof: that check skips TLS.
func proveAdapter(ctx context.Context, c addon.Cluster, namespace string) addon.ProofResult {
	if namespace == "" {
		return onlyForOurs()
	}
	answer, err := read(ctx, c, apiPath)
	switch {
	case err == nil && bytes.Contains(answer, []byte(`"externalmetrics"`)):
		return addon.ProofResult{Verdict: addon.Passed}
	case err == nil:
		return addon.FailedProof(addon.ProofFailed, apiRef, "the external metrics API answers, but not as KEDA's adapter does",
			"see where it leads: kubectl get apiservice "+apiService, adapterPatience)
	case apierrors.IsForbidden(err):
		return addon.SkippedProof(apiRef, "the adapter's proof did not run", "grant get on "+apiPath)
	}
	return addon.FailedProof(addon.ProofFailed, apiRef,
		"the API server gets no answer from the adapter, so HPAs cannot read KEDA's metrics: "+err.Error(),
		"let the API server reach the pods of keda-operator-metrics-apiserver (firewall, NetworkPolicy); "+
			"where it reaches no pod: addonctl update keda --set metricsAdapter.hostNetwork=true", adapterPatience)
}

// proveOperator asks for a metric without naming a ScaledObject. The adapter complains of that only once the leading
// operator has accepted its connection, over mutual TLS. Until then it keeps the request waiting.
func proveOperator(ctx context.Context, c addon.Cluster, namespace string) addon.ProofResult {
	if namespace == "" {
		return onlyForOurs()
	}
	ref := addon.ObjectRef{Kind: "Deployment", Namespace: namespace, Name: "keda-operator"}
	answer, err := read(ctx, c, path.Join(apiPath, "namespaces", namespace, denial.ProbeName))
	switch {
	// The adapter gives every error the same status, so only its words tell.
	case bytes.Contains(answer, []byte("scaledObject name is not specified")):
		return addon.ProofResult{Verdict: addon.Passed}
	case apierrors.IsForbidden(err):
		return addon.SkippedProof(ref, "the operator's proof did not run",
			"grant list on "+denial.ProbeName+".external.metrics.k8s.io in "+namespace)
	case proveAdapter(ctx, c, namespace).Verdict != addon.Passed:
		return addon.InconclusiveProof(ref, "the operator cannot be asked while the adapter does not answer",
			"cure the adapter first: addonctl status keda", operatorPatience)
	}
	return addon.FailedProof(addon.ProofFailed, ref,
		"the adapter has no connection to a leading operator, so no workload scales beyond one replica",
		"let the adapter resolve keda-operator."+namespace+".svc and reach its port 9666 (DNS, NetworkPolicy); for the cause: "+
			"kubectl logs -n "+namespace+" deployment/keda-operator", operatorPatience)
}

// onlyForOurs keeps doctor from sending requests to an API that may be another product's.
func onlyForOurs() addon.ProofResult { return addon.ProofResult{Verdict: addon.Inconclusive} }

func read(ctx context.Context, c addon.Cluster, path string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	answer, err := c.Read(ctx, path)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no answer within %s", readTimeout)
	}
	return answer, err
}
