package api

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"encoding/pem"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/cert"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/test/internal/kit"
)

// plantCapture makes the objects of a capture, with their field managers. Only what no other cluster can share differs:
// the UIDs, and the certificates, whose keys were not captured. Releases and backups keep every byte.
func plantCapture(c kit.Cluster, capture string) {
	var objects []*unstructured.Unstructured
	for _, document := range c.Parse(capture) {
		list, err := document.ToList()
		require.NoError(c.T, err)
		for i := range list.Items {
			objects = append(objects, &list.Items[i])
		}
	}
	certificates := map[string]servingCertificate{
		"vpa":            plantCertificate(c, "vpa", "vpa-tls-certs", "vpa-webhook"),
		"metrics-server": plantCertificate(c, "metrics-server", "metrics-server-tls", "metrics-server"),
	}
	// A record names its CRDs by UID, and a capture has the CRDs first.
	var uids []string
	for _, o := range objects {
		if record, found, _ := unstructured.NestedString(o.Object, "data", "record.json"); found {
			o.Object["data"] = map[string]any{"record.json": strings.NewReplacer(uids...).Replace(record)}
		}
		certificates[o.GetLabels()[addon.AddonLabel]].putInto(c, o)
		uids = append(uids, string(o.GetUID()), string(plantObject(c, o).GetUID()))
	}
	c.Kubectl("wait", "deployments", "--all", "-n", kit.System, "--for=jsonpath={.status.readyReplicas}=1", "--timeout=4m")
}

func plantObject(c kit.Cluster, captured *unstructured.Unstructured) *unstructured.Unstructured {
	o := captured.DeepCopy()
	o.SetResourceVersion("")
	o.SetUID("")
	delete(o.Object, "status")
	c.Plant(asJSON(c, o))
	if o.GetKind() == "Addon" {
		live := c.Object(kit.Ref(o))
		live.Object["status"] = captured.Object["status"]
		require.NoError(c.T, unstructured.SetNestedField(live.Object, live.GetGeneration(), "status", "observedGeneration"))
		require.NoError(c.T, c.Status().Update(c.T.Context(), live))
	}
	// Creating has made the test the manager of every field.
	c.Edit(kit.Ref(o), `{"metadata": {"managedFields": `+asJSON(c, captured.GetManagedFields())+`}}`)
	return c.Object(kit.Ref(o))
}

func asJSON[T any](c kit.Cluster, value T) string {
	text, err := json.Marshal(value)
	require.NoError(c.T, err)
	return string(text)
}

// servingCertificate is what an add-on's other objects know of its certificate.
type servingCertificate struct{ fingerprint, caBundle string }

// plantCertificate makes the Secret as 0.1.0 did.
func plantCertificate(c kit.Cluster, name, secret, service string) servingCertificate {
	chain, key, err := cert.GenerateSelfSignedCertKey(service+"."+kit.System+".svc", nil, nil)
	require.NoError(c.T, err)
	block, ca := pem.Decode(chain)
	leaf := pem.EncodeToMemory(block)
	require.NoError(c.T, c.Create(c.T.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: kit.System, Name: secret,
			Labels: map[string]string{"addonctl.dev/addon": name, "app.kubernetes.io/managed-by": "addonctl"},
		},
		Data: map[string][]byte{"tls.crt": leaf, "tls.key": key, "ca.crt": ca},
	}))
	sum := sha256.Sum256(leaf)
	return servingCertificate{fingerprint: hex.EncodeToString(sum[:8]), caBundle: base64.StdEncoding.EncodeToString(ca)}
}

// putInto replaces the captured certificate, where an object has it.
func (s servingCertificate) putInto(c kit.Cluster, o *unstructured.Unstructured) {
	replace := func(fields map[string]any, value string, path ...string) {
		if _, found, _ := unstructured.NestedString(fields, path...); found {
			require.NoError(c.T, unstructured.SetNestedField(fields, value, path...))
		}
	}
	replace(o.Object, s.fingerprint, "spec", "template", "metadata", "annotations", "addonctl.dev/certificate")
	replace(o.Object, s.caBundle, "spec", "caBundle")
	webhooks, _ := o.Object["webhooks"].([]any)
	for _, webhook := range webhooks {
		replace(webhook.(map[string]any), s.caBundle, "clientConfig", "caBundle")
	}
}
