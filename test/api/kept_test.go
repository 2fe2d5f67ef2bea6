package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
)

func TestATakeOverCarriesKeepsOrNamesAllAroundTheWorkloads(t *testing.T) {
	c := start(t)
	serveMonitors(c)
	serveKinds(c, "cert-manager.io", "Certificate")
	earlier := kit.Chart
	earlier.Extra = file(t, "testdata/takeover/companions.yaml")
	c.Install(earlier)
	c.Plant(`{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: users, namespace: autoscaling},
  spec: {podSelector: {matchLabels: {app: old-vpa-updater}}, policyTypes: [Egress]}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: all, namespace: autoscaling}, spec: {podSelector: {}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: old-vpa-prometheus-cert, namespace: autoscaling}}`)
	c.Kubectl("label", "-n", "autoscaling", "deployments", "--all", "team=a")
	c.Kubectl("annotate", "-n", "autoscaling", "serviceaccount/old-vpa-recommender", "eks.amazonaws.com/role-arn=reader")
	c.Edit("Deployment autoscaling/old-vpa-recommender", `[
		{"op": "add", "path": "/spec/template/spec/volumes", "value": [{"name": "ca", "secret": {"secretName": "old-vpa-prometheus-cert"}}]},
		{"op": "add", "path": "/spec/template/spec/containers/0/volumeMounts", "value": [{"name": "ca", "mountPath": "/ca"}]}]`)
	c.Edit("Deployment autoscaling/old-vpa-updater", `{"metadata": {"annotations": {"reloader.example/auto": "true"}}}`)
	c.Edit("Service autoscaling/vpa-webhook", `{"metadata": {"labels": {"scrape": "yes"}}}`)
	engine := connect(t, c.Config, vpaAlone())
	plan := func(namespace string) (lifecycle.Change, []addon.Finding, string) {
		change := lifecycle.Change{Name: "vpa", Enabled: on, TakeOver: true, Namespace: namespace}
		planned, err := engine.Apply(t.Context(), []lifecycle.Change{change}, lifecycle.RunOptions{DryRun: true})
		require.NoError(t, err)
		var said strings.Builder
		for _, f := range planned.Addons[0].Findings {
			fmt.Fprintf(&said, "%s %s: %s\n", f.Code, f.Object, f.Message)
		}
		return change, planned.Addons[0].Findings, said.String()
	}

	_, _, elsewhere := plan(kit.System)
	assert.Contains(t, elsewhere, "the Secret old-vpa-prometheus-cert in autoscaling, which our pods use too; copy it to kube-system")
	change, findings, said := plan("autoscaling")
	for _, want := range []string{
		"LeftRunning NetworkPolicy autoscaling/users:", "LeftRunning Secret autoscaling/mirror:", "LeftRunning ClusterRole vpa-view:",
		"annotation reloader.example/auto of Deployment autoscaling/old-vpa-updater", "label scrape of Service autoscaling/vpa-webhook",
		"the proxyUrl of the ServiceMonitor autoscaling/metrics", "eks.amazonaws.com/role-arn trust vpa-recommender too",
		"ClusterRole old-vpa-everything allows beyond our roles", "label metrics of Service autoscaling/metrics",
	} {
		assert.Contains(t, said, want)
	}
	assert.Equal(t, 6, strings.Count(said, string(addon.SettingNotCarried)), said)

	done := apply(t, engine, true, change)
	assert.Subset(t, done.Addons[0].Findings, findings)
	assert.JSONEq(t, file(t, "testdata/takeover/carried.json"), c.Kubectl("get", "addon", "vpa", "-o", "jsonpath={.spec.values}"))
	steps := kit.Steps(done)
	assert.Equal(t, []string{"grant " + kit.Evictions}, steps[slices.Index(steps, "prove Addon vpa")+1:], "nothing goes after the proof")
	c.Kubectl("get", "-n", "autoscaling", "networkpolicy/users", "secret/mirror", "secret/old-vpa-prometheus-cert", "clusterrole/vpa-view")
	assert.Empty(t, c.Kubectl("get", "-n", "autoscaling", "--ignore-not-found",
		"networkpolicy/admission", "service/metrics", "servicemonitor/metrics", "certificate/serving", "clusterrolebinding/rollouts"))
}

func TestAnAccountThatAnotherWorkloadRunsAsOutlivesTheAddon(t *testing.T) {
	c := start(t)
	earlier := kit.Script
	earlier.Extra = strings.NewReplacer("vpa-updater", "vpa-recommender", "spec: {", "spec: {serviceAccountName: vpa-recommender, ").
		Replace(otherUpdater("frugal", "--recommender-name=frugal"))
	c.Install(earlier)
	const account = "ServiceAccount kube-system/vpa-recommender"
	uid, engine := c.Object(account).GetUID(), connect(t, c.Config, vpaAlone())

	for _, change := range []lifecycle.Change{
		{Name: "vpa", Enabled: off},
		{Name: "vpa", Values: map[string]any{"recommender": map[string]any{"enabled": false}}},
	} {
		apply(t, engine, true, takeOver)
		left := kit.Finding(t, addon.LeftRunning, apply(t, engine, true, change).Addons...)
		assert.Equal(t, "frugal", left.Object.Name)
		assert.Equal(t, uid, c.Object(account).GetUID())
		assert.Nil(t, c.Find(recommender))
		assert.Empty(t, c.Object(account).GetLabels()[addon.AddonLabel])
		c.Object("ClusterRoleBinding vpa-recommender-binding")
	}
}

func TestNoBindingGetsPastTheGateUnnamed(t *testing.T) {
	c := start(t)
	c.Plant(file(t, "testdata/takeover/bindings.yaml"))
	may := func(user string, right ...string) bool {
		return c.TryKubectl("", append([]string{"auth", "can-i", "-n", "default", "--as", user}, right...)...).Code == 0
	}
	const updater = "system:serviceaccount:kube-system:vpa-updater"
	engine := connect(t, c.Config, vpaAlone())
	apply(t, engine, true, enableVPA)
	c.Remove(kit.Evictions)
	c.Eventually("only the gate lets the updater act", func() bool {
		return !may(updater, "patch", "pods", "--subresource=resize") && !may(updater, "create", "pods", "--subresource=eviction")
	})
	assert.True(t, may("ann", "patch", "pods", "--subresource=resize"), "others keep their rights")
	c.Object("RoleBinding default/harmless")

	c.Kubectl("create", "clusterrolebinding", "permissive", "--clusterrole=resizer", "--group=system:serviceaccounts")
	named := kit.Finding(t, addon.GateBypassed, apply(t, engine, true, enableVPA).Addons...)
	assert.Equal(t, "ClusterRoleBinding permissive", named.Object.String())
	paused, err := engine.Pause(t.Context(), "vpa", true, lifecycle.RunOptions{})
	require.NoError(t, err)
	assert.Equal(t, addon.Error, kit.Finding(t, addon.GateBypassed, paused.Addons...).Severity)
	assert.False(t, paused.Succeeded)
	c.Object("ClusterRoleBinding permissive")
}

func TestThePlanSaysWhyACRDIsNotThatOfTheVersion(t *testing.T) {
	c := start(t)
	earlier := kit.Script
	earlier.Version = "1.6.0"
	c.Install(earlier)
	c.Edit(kit.VPACRD, `[{"op": "add", "value": {"type": "object"},
		"path": "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/startupBoost"}]`)
	spec := c.Object(kit.VPACRD).Object["spec"]

	done := apply(t, connect(t, c.Config, vpaAlone()), true, takeOver)
	i := slices.IndexFunc(done.Steps, func(s report.Step) bool { return s.Object.String() == kit.VPACRD })
	assert.Contains(t, done.Steps[i].Reason, "1.6.0 would drop spec.startupBoost")
	assert.Equal(t, spec, c.Object(kit.VPACRD).Object["spec"])
}
