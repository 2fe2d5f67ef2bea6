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

func TestATakeOverKeepsOrNamesAllThatItDoesNotReplace(t *testing.T) {
	c := start(t)
	c.Plant(file(t, "testdata/takeover/monitor-crd.yaml"))
	c.Kubectl("wait", "--for=condition=Established", "crd/servicemonitors.monitoring.coreos.com")
	earlier := kit.Chart
	earlier.Extra = file(t, "testdata/takeover/companions.yaml")
	c.Install(earlier)
	c.Edit("Deployment autoscaling/old-vpa-updater", `{"metadata": {"annotations": {"reloader.example/auto": "true"}}}`)
	c.Edit("Service autoscaling/vpa-webhook", `{"metadata": {"labels": {"scrape": "yes"}}}`)
	engine := connect(t, c.Config, vpaAlone())

	planned, err := engine.Apply(t.Context(), []lifecycle.Change{takeOver}, lifecycle.RunOptions{DryRun: true})
	require.NoError(t, err)
	var said []string
	for _, f := range planned.Addons[0].Findings {
		said = append(said, fmt.Sprintf("%s %s: %s", f.Code, f.Object, f.Message))
	}
	for _, want := range []string{
		"SettingNotCarried NetworkPolicy autoscaling/admission:", "SettingNotCarried Service autoscaling/metrics:",
		"SettingNotCarried ServiceMonitor autoscaling/metrics:",
		"LeftRunning Secret autoscaling/mirror:", "LeftRunning ClusterRole vpa-view:",
		"annotation reloader.example/auto of Deployment autoscaling/old-vpa-updater", "label scrape of Service autoscaling/vpa-webhook",
		"ClusterRole rollouts allows beyond our roles: get, list on rollouts.argoproj.io\n",
	} {
		assert.Contains(t, strings.Join(said, "\n")+"\n", want)
	}

	done := apply(t, engine, true, takeOver)
	assert.Equal(t, planned.Addons[0].Findings, done.Addons[0].Findings)
	steps := kit.Steps(done)
	assert.Equal(t, []string{"grant " + kit.Evictions}, steps[slices.Index(steps, "prove Addon vpa")+1:], "nothing goes after the proof")
	c.Kubectl("get", "-n", "autoscaling",
		"networkpolicy/admission", "service/metrics", "servicemonitor/metrics", "secret/mirror", "clusterrole/vpa-view")
	assert.Nil(t, c.Find("Service autoscaling/vpa-webhook"))
	assert.Nil(t, c.Find("ClusterRoleBinding rollouts"))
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
