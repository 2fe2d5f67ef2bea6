package api

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/test/internal/fault"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

var enableVPA = lifecycle.Change{Name: "vpa", Enabled: on}

const noServices = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-services}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [services]}]}
  validations: [{expression: "false"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-services}
spec: {policyName: no-services, validationActions: [Deny]}
`

// These use the binary and its real webhook proof, which fails here since no pod runs.
func TestEvictionsAreHeldWhateverElseIsWrong(t *testing.T) {
	for name, trouble := range map[string]func(kit.Cluster){
		"a repair that a policy refuses": func(c kit.Cluster) {
			c.Plant(noServices)
			c.Eventually("the policy holds", func() bool {
				return strings.Contains(c.TryKubectl("", "create", "service", "clusterip", "probe", "--tcp=1", "--dry-run=server").Stderr, "denied")
			})
			c.Remove("Service kube-system/vpa-webhook")
			c.StartManager()
			c.Eventually("the manager holds them", func() bool { return c.Find(kit.Evictions) == nil })
		},
		"a change that another install blocks": func(c kit.Cluster) {
			c.Plant(strings.Replace(file(c.T, "testdata/leftovers/provider-runs-vpa.yaml"), "kube-system", "default", 1))
			c.Edit("Addon vpa", `{"spec": {"values": {"updater": {"replicas": 2}}}}`)
			assert.Subset(c.T, kit.Codes(c.Change(1, "reconcile", "vpa", "--timeout=15s").Addons...),
				[]addon.Code{addon.ProviderManaged, addon.EvictionsHeld})
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t)
			apply(t, connect(t, c.Config, podless()), true, enableVPA)
			require.NotNil(t, c.Find(kit.Evictions))
			trouble(c)
			assert.Nil(t, c.Find(kit.Evictions))
		})
	}
}

func TestNothingGrantsEvictionsUnproven(t *testing.T) {
	c := start(t)
	apply(t, connect(t, c.Config, failingWebhook()), false, enableVPA)
	c.Change(0, "update", "vpa", "--no-wait", "--set", "updater.replicas=2")
	assert.Nil(t, c.Find(kit.Evictions))

	reconcile(t, connect(t, c.Config, podless()), true, lifecycle.RunOptions{})
	require.NotNil(t, c.Find(kit.Evictions))
	c.Change(0, "pause", "vpa", "--evictions", "--no-wait")
	since := time.Now()
	assert.Equal(t, "addonctl reconcile vpa", kit.Finding(t, addon.ChangePending, c.Change(0, "resume", "vpa", "--no-wait").Addons...).Remedy)
	c.Change(0, "pause", "vpa", "--evictions", "--no-wait")
	c.Change(1, "resume", "vpa", "--timeout=1s")
	assert.False(t, slices.ContainsFunc(c.Changes(since), func(w sandbox.Write) bool {
		return strings.Contains(w.URI, "clusterrolebindings")
	}))
}

func TestAnotherInstallStopsNoPauseAndNoResume(t *testing.T) {
	c := start(t)
	apply(t, connect(t, c.Config, podless()), true, enableVPA)
	c.Plant(strings.Replace(file(t, "testdata/leftovers/provider-runs-vpa.yaml"), "kube-system", "default", 1))
	c.Change(0, "pause", "vpa", "--evictions", "--no-wait")
	assert.Nil(t, c.Find(kit.Evictions))
	c.Change(0, "pause", "vpa", "--no-wait")
	assert.False(t, c.Change(1, "resume", "vpa", "--no-wait").Addons[0].Paused)
}

func TestDisableWithoutARecordStillRemovesEverything(t *testing.T) {
	c := start(t)
	apply(t, connect(t, c.Config, podless()), true, enableVPA)
	c.Remove(vpaRecord, vpaPublicRecord)
	assert.Contains(t, kit.Steps(c.Change(0, "disable", "vpa")), "withdraw "+kit.Evictions)
	assert.Empty(t, managed(c, "vpa"))
}

func TestASpecThatWasNeverValidIsNotThrownAway(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "metrics-server", "--no-wait")
	c.Plant("{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: vpa}, " +
		"spec: {enabled: true, values: {updater: {enabled: false, replica: 1}}}}")
	c.Quiet(func() { assert.Contains(t, c.Addonctl(2, "enable", "vpa").Stderr, "kubectl edit addon vpa") })
}

func TestNoPassFinishesATakeOverWithoutTheOldTuning(t *testing.T) {
	c := start(t)
	c.Install(kit.Script)
	c.Change(0, "enable", "metrics-server", "--no-wait")
	c.Plant("{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: vpa}, spec: {enabled: true}}")
	// The Lease, the backup and the consent are written, and the Addon is not.
	injector, config := fault.New(fault.Fault{Write: 3, Kind: fault.Killed, After: true}), rest.CopyConfig(c.Config)
	config.Wrap(injector.Wrap)
	ctx, kill := context.WithCancel(t.Context())
	go func() {
		<-injector.Dead()
		kill()
	}()
	_, err := change(takeOver)(ctx, connect(t, config, vpaAlone()))
	require.Error(t, err)
	require.Contains(t, storedRecord(c, "vpa"), "takeOver")
	c.Remove(vpaLease)

	engine := connect(t, c.Config, vpaAlone())
	kit.Finding(t, addon.TakeOverNeeded, reconcile(t, engine, false, lifecycle.RunOptions{}).Addons...)
	apply(t, engine, true, takeOver)
	assert.Contains(t, c.Text(recommender), "--recommendation-margin-fraction=0.3")
}

func TestAPauseOutlivesTheRecord(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, podless())
	apply(t, engine, true, enableVPA)
	c.Change(0, "pause", "vpa", "--evictions", "--no-wait")
	c.Remove(vpaRecord, vpaPublicRecord)
	assert.True(t, reconcile(t, engine, true, lifecycle.RunOptions{}).Addons[1].EvictionsPaused)
	assert.Nil(t, c.Find(kit.Evictions))
}

func TestAPauseOfAllRepairOpensNoWayForEvictions(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, podless())
	apply(t, engine, true, enableVPA)
	assert.Contains(t, c.Addonctl(0, "enable", "vpa", "--no-wait").Stdout, "No manager is watching")
	pause := func(evictionsOnly bool) {
		result, err := engine.Pause(t.Context(), "vpa", evictionsOnly, lifecycle.RunOptions{})
		require.NoError(t, err)
		require.True(t, result.Succeeded, "%+v", result.Addons)
	}
	c.Plant(strings.Replace(kit.Deployment("other-updater", ""), node.IdleImage, "registry.k8s.io/autoscaling/vpa-updater:1.3.0", 1))
	_, err := engine.Reconcile(t.Context(), []string{"vpa"}, lifecycle.RunOptions{})
	require.NoError(t, err)
	require.Nil(t, c.Find(kit.Evictions))
	pause(false)
	assert.Nil(t, c.Find(kit.Evictions), "another updater still runs")

	c.Kubectl("create", "clusterrolebinding", "bypass", "--clusterrole=cluster-admin", "--serviceaccount=kube-system:vpa-updater")
	pause(true)
	assert.Nil(t, c.Find("ClusterRoleBinding bypass"))
}
