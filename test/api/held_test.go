package api

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

const finalizer = "example.test/hold"

func hold(c kit.Cluster, refs ...string) {
	for _, ref := range refs {
		c.Edit(ref, `{"metadata": {"finalizers": ["`+finalizer+`"]}}`)
	}
}

func release(c kit.Cluster, refs ...string) {
	for _, ref := range refs {
		c.Edit(ref, `{"metadata": {"finalizers": null}}`)
	}
}

func updaterMayEvict(c kit.Cluster) bool {
	const updater = "--as=system:serviceaccount:kube-system:vpa-updater"
	return c.TryKubectl("", "auth", "can-i", "create", "pods", "--subresource=eviction", updater).Code == 0
}

func TestDisableDisarmsWhatAFinalizerHoldsAndWaitsForIt(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, podless())
	apply(t, engine, true, lifecycle.Change{
		Name: "vpa", Enabled: on, Values: map[string]any{"webhook": map[string]any{"failurePolicy": "Fail"}},
	})
	held := []string{kit.Webhook, kit.Evictions, "Deployment kube-system/vpa-updater", "Secret kube-system/sh.helm.release.v1.addonctl-vpa.v1"}
	hold(c, held...)

	result := c.Change(1, "disable", "vpa", "--timeout=1s")
	for _, ref := range held {
		assert.True(t, slices.ContainsFunc(result.Addons[0].Findings, func(f addon.Finding) bool {
			return f.Code == addon.DeletionHeld && f.Object.String() == ref && strings.Contains(f.Message, finalizer)
		}), "%s in %+v", ref, result.Addons)
	}
	c.Eventually("pods can be created", func() bool {
		return c.TryKubectl("", "run", "probe", "-n", kit.System, "--image=probe", "--dry-run=server").Code == 0
	})
	c.Eventually("the updater may not evict", func() bool { return !updaterMayEvict(c) })
	assert.Contains(t, c.Text(held[2]), `"replicas":0`)
	assert.Nil(t, c.Find(recommender), "the rest is removed")
	assert.NotEqual(t, v1alpha1.PhaseDisabled, c.State(1, "vpa").Phase)
	c.Quiet(func() { c.Change(1, "reconcile", "vpa", "--timeout=1s") })

	release(c, held...)
	assert.Equal(t, v1alpha1.PhaseDisabled, c.Change(0, "reconcile", "vpa").Addons[0].Phase)

	const api = "APIService v1beta1.metrics.k8s.io"
	hold(c, api)
	c.Change(1, "disable", "metrics-server", "--timeout=1s")
	assert.NotContains(t, c.Text(api), `"service":{`)
}

func TestAHeldBindingGrantsNothingAndStopsNoRepair(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, podless())
	apply(t, engine, true, enableVPA)
	c.Eventually("the updater may evict", func() bool { return updaterMayEvict(c) })
	hold(c, kit.Evictions)
	paused := c.Change(0, "pause", "vpa", "--evictions", "--no-wait")
	assert.Contains(t, kit.Finding(t, addon.DeletionHeld, paused.Addons...).Message, finalizer)
	c.Eventually("the updater may not evict", func() bool { return !updaterMayEvict(c) })

	c.Remove(kit.Webhook)
	reconcile(t, engine, true, lifecycle.RunOptions{})
	assert.NotNil(t, c.Find(kit.Webhook))
	assert.False(t, updaterMayEvict(c))
}

var purgeVPA = lifecycle.Change{Name: "vpa", Enabled: off, Purge: true}

func TestAPurgeIsFinishedByAnyPassAndLosesNoObject(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, vpaAlone())
	apply(t, engine, true, enableVPA)
	c.Plant(userVPA)
	hold(c, userVPARef)

	// The command dies as soon as the Addon says false.
	ctx, kill := context.WithCancel(t.Context())
	dying, err := lifecycle.New(c.Config, lifecycle.Options{Catalog: vpaAlone(), Progress: func(p report.Progress) {
		if p.Step != nil && p.Step.Object.Kind == "Addon" {
			kill()
		}
	}})
	require.NoError(t, err)
	_, err = change(purgeVPA)(ctx, dying)
	require.ErrorIs(t, err, context.Canceled)

	var created []string
	var creating sync.WaitGroup
	busy, stop := context.WithCancel(t.Context())
	late := c.Parse(userVPA)[0]
	creating.Go(func() {
		for i := 0; busy.Err() == nil; i++ {
			o := late.DeepCopy()
			o.SetName(fmt.Sprint("late-", i))
			if c.Create(t.Context(), o) == nil {
				created = append(created, o.GetName())
			}
			time.Sleep(20 * time.Millisecond) // This paces the load, and waits for nothing.
		}
	})
	var result report.Result
	c.Eventually("the CRD is being deleted", func() bool {
		pass := reconcile(t, engine, false, lifecycle.RunOptions{Timeout: time.Second})
		result.Addons, result.Backups = pass.Addons, append(result.Backups, pass.Backups...)
		return c.Object(kit.VPACRD).GetDeletionTimestamp() != nil
	})
	stop()
	creating.Wait()
	// The CRD of the checkpoints may not be gone yet, and then has a finding too.
	assert.True(t, slices.ContainsFunc(result.Addons[0].Findings, func(f addon.Finding) bool {
		return f.Code == addon.DeletionHeld && f.Object.String() == kit.VPACRD && strings.Contains(f.Message, finalizer+" on "+userVPARef)
	}), "%+v", result.Addons)
	require.Len(t, result.Backups, 1)
	require.NotEmpty(t, created)

	release(c, userVPARef)
	reconcile(t, engine, true, lifecycle.RunOptions{})
	assert.Nil(t, c.Find(kit.VPACRD))
	c.Change(0, "backup", "restore", result.Backups[0])
	reconcile(t, engine, true, lifecycle.RunOptions{})
	restored := strings.Fields(c.Kubectl("get", "vpa", "-n", "default", "-o", "jsonpath={.items[*].metadata.name}"))
	assert.Subset(t, restored, append(created, "shop"))
}

func TestAPurgeThatIsGivenUpOpensTheCRDsAgain(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, vpaAlone())
	apply(t, engine, true, enableVPA)
	before := essence(c.Object(kit.VPACRD))
	ctx, kill := context.WithCancel(t.Context())
	dying, err := lifecycle.New(c.Config, lifecycle.Options{Catalog: vpaAlone(), Progress: func(p report.Progress) {
		if p.Step != nil && p.Step.Object.Kind == "CustomResourceDefinition" {
			kill()
		}
	}})
	require.NoError(t, err)
	_, err = change(purgeVPA)(ctx, dying)
	require.ErrorIs(t, err, context.Canceled)

	apply(t, engine, true, enableVPA)
	assert.Equal(t, before, essence(c.Object(kit.VPACRD)))
	apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: off})
	assert.NotNil(t, c.Find(kit.VPACRD))
}

func TestADeletedNamespaceIsLetGoAndTheAddonInstalledAgain(t *testing.T) {
	t.Parallel()
	c := kit.Start(t, sandbox.Options{Workloads: sandbox.RealControllers})
	c.Change(0, "enable", "metrics-server", "--namespace", "metrics", "--no-wait")
	old := c.Object("Namespace metrics").GetUID()
	c.Kubectl("delete", "namespace", "metrics", "--wait=false")
	steps := kit.Steps(c.Change(0, "reconcile", "--no-wait", "--timeout=4m"))
	assert.Subset(t, steps, []string{"delete APIService v1beta1.metrics.k8s.io", "install Release metrics/addonctl-metrics-server"})
	assert.NotEqual(t, old, c.Object("Namespace metrics").GetUID())
	assert.NotNil(t, c.Find("Deployment metrics/metrics-server"))
}
