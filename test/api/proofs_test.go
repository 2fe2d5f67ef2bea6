package api

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/addon/v1alpha1"
)

// prover is one user's access to a cluster, as a proof wants it.
type prover struct {
	client.Client
	raw rest.Interface
}

func newProver(t *testing.T, kubeconfig string) prover {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	require.NoError(t, err)
	config.QPS = -1
	c, err := client.New(config, client.Options{})
	require.NoError(t, err)
	return prover{c, kubernetes.NewForConfigOrDie(config).Discovery().RESTClient()}
}

func (prover) Now() time.Time { return time.Now() }

func (p prover) Read(ctx context.Context, path string) ([]byte, error) {
	return p.raw.Get().RequestURI(path).Do(ctx).Raw()
}

func (p prover) prove(t *testing.T, proof string) addon.ProofResult {
	var spec v1alpha1.AddonDefinitionSpec
	require.NoError(t, yaml.UnmarshalStrict([]byte("{versions: [{version: 1.0.0, chart: c}], proofs: [{name: p, "+proof+"}]}"), &spec))
	def, err := catalog.Declare("guard", spec)
	require.NoError(t, err)
	return def.Proofs[0].Run(t.Context(), p, "kube-system")
}

func denyAll(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	if json.NewDecoder(r.Body).Decode(&review) == nil {
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Result: &metav1.Status{Code: 403, Message: "hunter2"}}
		_ = json.NewEncoder(w).Encode(review)
	}
}

// Each webhook, and the policy, sees the ConfigMaps that have its name as their label "for".
const admission = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard, annotations: {meta.helm.sh/release-name: guard}}
webhooks:
- name: live.guard.test
  clientConfig: {url: "%[1]s", caBundle: %[2]s}
  objectSelector: {matchLabels: {for: live}}
  rules: &rules [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
  sideEffects: None
  admissionReviewVersions: [v1]
- name: dead.guard.test
  clientConfig: {service: {namespace: kube-system, name: nothing}}
  objectSelector: {matchLabels: {for: dead}}
  rules: *rules
  sideEffects: None
  admissionReviewVersions: [v1]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: other}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {for: other}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
  validations: [{expression: "false", reason: Forbidden}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: other-binding}
spec: {policyName: other, validationActions: [Deny]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: taken, namespace: kube-system}
data: {key: hunter2}
`

func TestDeclaredProofs(t *testing.T) {
	c := start(t)
	server := httptest.NewTLSServer(http.HandlerFunc(denyAll))
	t.Cleanup(server.Close)
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	c.Plant(fmt.Sprintf(admission, server.URL, base64.StdEncoding.EncodeToString(ca)))
	kubeconfig, err := c.KubeconfigOf("nobody")
	require.NoError(t, err)
	admin, nobody := newProver(t, c.Kubeconfig), newProver(t, kubeconfig)

	object := func(metadata string) string {
		return "object: {apiVersion: v1, kind: ConfigMap, metadata: {" + metadata + "}}"
	}
	denied := func(by, metadata string) string { return "denied: {by: " + by + ", " + object(metadata) + "}" }
	admitted := func(metadata string) string { return "admitted: {" + object(metadata) + "}" }
	get := func(expect string) string {
		return `get: {path: /api/v1/namespaces/kube-system/configmaps/taken, expect: "` + expect + `"}`
	}
	const live, dead, other = "labels: {for: live}", "labels: {for: dead}", "labels: {for: other}"
	const ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]"
	costly := "true"
	for range 7 {
		costly = ten + ".all(x, " + costly + ")"
	}
	c.Eventually("the webhook and the policy deny", func() bool {
		return admin.prove(t, denied("live.guard.test", live)).Verdict == addon.Passed &&
			admin.prove(t, denied("other", other)).Verdict == addon.Passed
	})

	for _, want := range []struct {
		as      prover
		proof   string
		verdict addon.Verdict
		says    string
	}{
		{admin, denied("live.guard.test", ""), addon.Failed, "is admitted"},
		{admin, denied("live.guard.test", "name: taken"), addon.Failed, "is admitted"},
		{admin, denied("live.guard.test", other), addon.Inconclusive, "the policy other denied"},
		{admin, denied("other", live), addon.Inconclusive, "the webhook live.guard.test denied"},
		{admin, denied("dead.guard.test", dead), addon.Failed, "failed calling webhook"},
		{admin, denied("live.guard.test", "name: Upper"), addon.Inconclusive, "invalid in metadata.name"},
		{admin, denied("live.guard.test", "namespace: nowhere"), addon.Inconclusive, "no namespace nowhere"},
		{nobody, denied("live.guard.test", live), addon.NotPermitted, "dry run of a ConfigMap"},

		{admin, "admitted: {" + object("") + `, expect: "self.metadata.namespace == 'kube-system' && has(self.metadata.uid)"}`, addon.Passed, ""},
		{admin, "admitted: {" + object("") + ", expect: has(self.data)}", addon.Failed, "does not meet has(self.data)"},
		{admin, "admitted: {object: {apiVersion: v1, kind: Namespace}}", addon.Passed, ""},
		{admin, "admitted: {object: {apiVersion: guard.test/v1, kind: Rule}}", addon.Failed, "does not serve Rule"},
		{admin, admitted(live), addon.Failed, "the webhook live.guard.test denies"},
		{admin, admitted(other), addon.Inconclusive, "the policy other denied"},
		{admin, admitted("name: taken"), addon.Inconclusive, "exists"},
		{admin, "admitted: {object: {apiVersion: v1, kind: Pod, spec: {serviceAccountName: none}}}", addon.Inconclusive, "403"},

		{admin, get("size(self.data) == 1"), addon.Passed, ""},
		{admin, get("self.data[self.data.key] == ''"), addon.Failed, "lacks a field"},
		{admin, get("self.data.key"), addon.Failed, "another type"},
		{admin, get(costly), addon.Inconclusive, "costs too much"},
		{admin, `get: {path: /livez, expect: "self == 'ok'"}`, addon.Passed, ""},
		{admin, "get: {path: /apis/guard.test/v1/rules}", addon.Failed, "404"},
		{nobody, get("true"), addon.NotPermitted, "it reads"},
	} {
		got := want.as.prove(t, want.proof)
		assert.Equal(t, want.verdict, got.Verdict, "%s: %s", want.proof, got.Finding.Message)
		assert.Contains(t, got.Finding.Message, want.says, want.proof)
		assert.NotContains(t, fmt.Sprint(got), "hunter2", want.proof)
		assert.Equal(t, want.verdict == addon.Failed, got.Finding.Code == addon.ProofFailed, want.proof)
	}
	assert.Nil(t, c.Find("ConfigMap kube-system/addonctl-proof"))
	assert.Nil(t, c.Find("Namespace addonctl-proof"))
}
