package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/upgrade"
)

const flowControl = "flowcontrol.apiserver.k8s.io/v1beta3"

func TestValidateTarget(t *testing.T) {
	from := kubernetes(34).WithPatch(3)
	assert.NoError(t, upgrade.ValidateTarget(from, kubernetes(34)))
	assert.NoError(t, upgrade.ValidateTarget(from, kubernetes(37)))
	assert.ErrorContains(t, upgrade.ValidateTarget(from, kubernetes(4)), "such as 1.35")
	assert.ErrorContains(t, upgrade.ValidateTarget(from, kubernetes(35).WithMajor(2)), "such as 1.35")
}

func TestRemovedAPIsInReleases(t *testing.T) {
	for _, c := range []struct {
		from, to     uint
		ours         bool
		want, remedy string
	}{
		{from: 30, to: 31},
		{31, 32, false, "error", "a chart that uses flowcontrol.apiserver.k8s.io/v1"},
		{29, 34, false, "error", "a chart that uses flowcontrol.apiserver.k8s.io/v1"},
		{31, 32, true, "warning", "the next pass repairs"},
		{32, 33, false, "warning", "helm mapkubeapis queue --namespace shop"},
	} {
		findings := upgrade.Check(upgrade.Input{From: kubernetes(c.from), To: kubernetes(c.to), Releases: []upgrade.Release{{
			Namespace: "shop", Name: "queue", Revision: 3, Ours: c.ours,
			Objects: []upgrade.ReleaseObject{
				{APIVersion: "apps/v1", Kind: "Deployment"}, {APIVersion: flowControl, Kind: "FlowSchema", Name: "fast"},
			},
		}}}).Findings
		if c.want == "" {
			assert.Empty(t, findings)
			continue
		}
		require.Equal(t, []string{c.want + " RemovedAPIInRelease"}, codes(findings), c)
		assert.Equal(t, "Release shop/queue", findings[0].Object.String())
		assert.Contains(t, findings[0].Message, "FlowSchema fast as "+flowControl+", which Kubernetes 1.32 removes")
		assert.Contains(t, findings[0].Remedy, c.remedy)
	}
}

func TestARemovedAPIInAHookOnlyWarns(t *testing.T) {
	findings := upgrade.Check(upgrade.Input{From: kubernetes(31), To: kubernetes(32), Releases: []upgrade.Release{{
		Namespace: "shop", Name: "queue",
		Objects: []upgrade.ReleaseObject{{APIVersion: flowControl, Kind: "FlowSchema", Name: "fast", Hook: true}},
	}}}).Findings
	require.Equal(t, []string{"warning RemovedAPIInRelease"}, codes(findings))
	assert.Contains(t, findings[0].Remedy, "--no-hooks")
}

func TestRemovedAPIsThatAreRequested(t *testing.T) {
	findings := upgrade.Check(upgrade.Input{From: kubernetes(31), To: kubernetes(32), Requests: []upgrade.Request{
		{APIVersion: flowControl, Resource: "flowschemas"},
		{APIVersion: flowControl, Resource: "flowschemas", RemovedIn: "1.32"},
		{APIVersion: "example.k8s.io/v1beta1", Resource: "soon", RemovedIn: "1.32"},
		{APIVersion: "example.k8s.io/v1beta1", Resource: "later", RemovedIn: "1.33"},
		{APIVersion: "v1", Resource: "componentstatuses"},
	}}).Findings
	require.Equal(t, []string{"warning RemovedAPIRequested", "warning RemovedAPIRequested"}, codes(findings))
	assert.Equal(t, "example.k8s.io/v1beta1/soon", findings[0].Object.Name)
	assert.Contains(t, findings[1].Remedy, "move it to flowcontrol.apiserver.k8s.io/v1")
}

func TestWebhooksWithNothingBehindThem(t *testing.T) {
	for backend, want := range map[upgrade.Backend]string{
		upgrade.Serving: "", upgrade.NoService: "does not exist", upgrade.NoReadyPod: "has no ready pod",
	} {
		result := upgrade.Check(upgrade.Input{From: kubernetes(33), To: kubernetes(34), Webhooks: []upgrade.Webhook{{
			Configuration: addon.ObjectRef{Kind: "ValidatingWebhookConfiguration", Name: "policy"},
			Service:       addon.ObjectRef{Kind: "Service", Namespace: "policy", Name: "hook"}, Backend: backend,
		}}})
		require.Equal(t, want != "", result.Blocked())
		for _, f := range result.Findings {
			assert.Contains(t, f.Message, "Service policy/hook "+want)
			assert.Contains(t, f.Remedy, "kubectl delete validatingwebhookconfiguration policy")
		}
	}
}

func TestBudgetsThatBlockADrain(t *testing.T) {
	for text, want := range map[string]string{
		`{spec: {maxUnavailable: 1}, status: {expectedPods: 2, currentHealthy: 2, disruptionsAllowed: 1}}`: "",
		`{spec: {maxUnavailable: 1}, status: {expectedPods: 2, currentHealthy: 0}}`:                        "",
		`{spec: {maxUnavailable: 1}, status: {expectedPods: 2, currentHealthy: 1}}`:                        "only 1 of its 2 pods",
		`{spec: {minAvailable: 2}, status: {expectedPods: 2, currentHealthy: 2}}`:                          "it was edited",
		`{spec: {maxUnavailable: "0%"}}`:                                                                   "it was edited",
		`{spec: {maxUnavailable: "1%"}}`:                                                                   "",
	} {
		var budget policyv1.PodDisruptionBudget
		require.NoError(t, yaml.UnmarshalStrict([]byte(text), &budget))
		result := upgrade.Check(upgrade.Input{From: kubernetes(33), To: kubernetes(34), Budgets: []policyv1.PodDisruptionBudget{budget}})
		require.Equal(t, want != "", result.Blocked(), text)
		for _, f := range result.Findings {
			assert.Contains(t, f.Message, want)
		}
	}
}
