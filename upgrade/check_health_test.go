package upgrade_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/upgrade"
)

const unwell = `
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.k8s.io}
spec: {group: metrics.k8s.io, service: {namespace: kube-system, name: metrics-server}}
status: {conditions: [{type: Available, status: "False", reason: MissingEndpoints}]}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.gone.example.com}
spec: {group: gone.example.com, service: {namespace: gone, name: api}}
status: {conditions: [{type: Available, status: "False", reason: ServiceNotFound}]}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.well.example.com}
spec: {group: well.example.com, service: {namespace: well, name: api}}
status: {conditions: [{type: Available, status: "True"}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: verticalpodautoscalers.autoscaling.k8s.io}
spec: {group: autoscaling.k8s.io, names: {kind: VerticalPodAutoscaler}, versions: [{name: v1beta1, served: true, storage: true}]}
status: {storedVersions: [v1beta1]}
`

func checkSnapshot(t *testing.T, manifests string) *upgrade.Result {
	t.Helper()
	s, err := snapshot.Read([]string{"-"}, strings.NewReader(manifests), "")
	require.NoError(t, err)
	return upgrade.Check(upgrade.Input{From: kubernetes(33), To: kubernetes(34), Snapshot: s})
}

func TestWhatDoctorFindsIsReportedOnceAndOnlyIfItBearsOnAnUpgrade(t *testing.T) {
	findings := checkSnapshot(t, unwell).Findings
	require.Equal(t, []string{
		"error APIServiceUnavailable", "error MetricsAPIUnavailable", "warning CRDOutdated", "warning StoredVersionStale",
	}, codes(findings))
	assert.Contains(t, findings[0].Remedy, "kubectl delete apiservice v1.gone.example.com")
}

func TestABrokenVPAWebhookBlocksOnlyIfItFailsClosed(t *testing.T) {
	for policy, want := range map[string]string{"Fail": "error WebhookCertInvalid", "Ignore": "warning WebhookCertInvalid"} {
		result := checkSnapshot(t,
			`{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: hook}, webhooks: [
{name: vpa.k8s.io, failurePolicy: `+policy+`, clientConfig: {caBundle: Cg==, service: {namespace: vpa, name: vpa-webhook}},
 rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]}]}`)
		assert.Equal(t, []string{want}, codes(result.Findings))
	}
}

func TestWhatTheSnapshotLacksIsSkipped(t *testing.T) {
	var skipped []addon.Code
	for _, s := range checkSnapshot(t, "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}").Skipped {
		skipped = append(skipped, s.Code)
	}
	assert.Subset(t, skipped, []addon.Code{addon.APIServiceUnavailable, addon.StaleWebhook, addon.HPAAccessDenied})
	assert.NotContains(t, skipped, addon.TooFewReplicas)
}
