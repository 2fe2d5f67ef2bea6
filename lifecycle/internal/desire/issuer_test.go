package desire

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

func TestWhatCertManagerLeavesUndoneIsNamed(t *testing.T) {
	values := map[string]any{"certificates": map[string]any{"issuerRef": map[string]any{"name": "corporate"}}}
	set, err := Render(catalog.Default().Find("metrics-server"),
		record.Target{Spec: record.Spec{Namespace: "a", Values: values}, Version: "0.8.1", Kubernetes: "1.34.0"})
	require.NoError(t, err)
	assert.Zero(t, set.Lifetime, "addonctl issues nothing")
	live, created := Objects{}, time.Now()
	for _, o := range set.Released {
		live[kube.Ref(o)] = o.DeepCopy()
	}
	certificate := live[kube.Ref(set.issued())]
	certificate.SetCreationTimestamp(metav1.NewTime(created))
	trouble := func(ready, message string) string {
		if ready != "" {
			certificate.Object["status"] = map[string]any{"conditions": []any{map[string]any{"type": "Ready", "status": ready, "message": message}}}
		}
		for _, finding := range set.IssuerTrouble(live, created.Add(time.Minute)) {
			return finding.Message
		}
		return ""
	}

	assert.Empty(t, set.IssuerTrouble(live, created), "it has had no time yet")
	assert.Contains(t, trouble("", ""), "cert-manager may not be running")
	assert.Contains(t, trouble("False", "no such issuer"), "no such issuer")
	assert.Contains(t, trouble("True", ""), "the APIService v1beta1.metrics.k8s.io has no caBundle")
	clients(live[kube.Named(kube.APIService, "", "v1beta1.metrics.k8s.io").ObjectRef])[0]["caBundle"] = "YQ=="
	assert.Empty(t, trouble("True", ""))
}
