package api

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
)

// What testdata/released/capture.sh asked of 0.1.0, and the backup that it made.
const (
	releasedToken  = "s3cr3t"
	releasedBackup = "vpa-8ee2666640"
)

var (
	releasedFirstValues = map[string]any{"recommender": map[string]any{"podAnnotations": map[string]any{"token": releasedToken}}}
	releasedValues      = map[string]any{"recommender": releasedFirstValues["recommender"], "webhook": map[string]any{"timeoutSeconds": 7.0}}
)

// startReleased gives the test a cluster as 0.1.0 left it.
func startReleased(t *testing.T) (kit.Cluster, *lifecycle.Client) {
	c := start(t)
	plantCapture(c, file(t, "testdata/released/0.1.0.yaml"))
	return c, connect(t, c.Config, podless())
}

func vpaIn(t *testing.T, addons []report.Addon) report.Addon {
	i := slices.IndexFunc(addons, func(a report.Addon) bool { return a.Name == "vpa" })
	require.GreaterOrEqual(t, i, 0, "%+v", addons)
	return addons[i]
}

// podTemplates changes whenever a pod would be replaced.
func podTemplates(c kit.Cluster) map[string]map[string]any {
	templates := map[string]map[string]any{}
	for _, d := range c.All(client.HasLabels{addon.AddonLabel}, "Deployment") {
		templates[d.GetName()+" "+string(d.GetUID())], _, _ = unstructured.NestedMap(d.Object, "spec", "template")
	}
	require.Len(c.T, templates, 4)
	return templates
}

func TestReleasedObjectsAreReadWithoutAWrite(t *testing.T) {
	c, engine := startReleased(t)
	c.Quiet(func() {
		status, err := engine.Status(t.Context(), nil)
		require.NoError(t, err)
		metrics, vpa := status.Addons[0], status.Addons[1]
		assert.Equal(t, "0.8.1", metrics.Version)
		assert.Equal(t, "1.6.0", vpa.Version)
		assert.Equal(t, releasedValues, vpa.Values)
		assert.True(t, status.Working(), "%+v", status.Addons)
		assert.Equal(t, []addon.Code{addon.EvictionsPaused}, kit.Codes(status.Addons...))
		assert.Contains(t, kit.Finding(t, addon.EvictionsPaused, vpa).Message, "by admin since 2026-12-29T12:17:29Z")

		history, err := engine.History(t.Context(), "vpa")
		require.NoError(t, err)
		for i := range history {
			history[i].Time = history[i].Time.UTC().Truncate(time.Minute)
		}
		at := time.Date(2026, 12, 29, 12, 17, 0, 0, time.UTC)
		assert.Equal(t, []report.Revision{{
			Revision: 1, Time: at, By: "admin", Reason: "enable VPA 1.6.0", Status: "superseded",
			Version: "1.6.0", KubernetesVersion: "1.34.3", Changed: []string{"recommender.podAnnotations.token"},
		}, {
			Revision: 2, Time: at, By: "admin", Reason: "change webhook.timeoutSeconds", Status: "deployed",
			Version: "1.6.0", KubernetesVersion: "1.34.3", Changed: []string{"webhook.timeoutSeconds"},
		}}, history)
	})
}

func TestTheFirstPassMigratesAReleasedRecordAndRestartsNoPod(t *testing.T) {
	c, engine := startReleased(t)
	require.Contains(t, c.Text(vpaPublicRecord), releasedToken)
	pods, objects := podTemplates(c), install(c)

	result := reconcile(t, engine, true, lifecycle.RunOptions{})
	assert.Equal(t, releasedValues, vpaIn(t, result.Addons).Values)
	assert.Equal(t, []addon.Code{addon.EvictionsPaused}, kit.Codes(result.Addons...))
	assert.Equal(t, pods, podTemplates(c))
	assert.Equal(t, objects, install(c))

	assert.NotContains(t, c.Kubectl("get", "configmaps,events", "-A", "-o", "yaml"), releasedToken)
	assert.NotContains(t, c.Text(vpaPublicRecord), "timeoutSeconds")
	assert.Contains(t, storedRecord(c, "vpa"), releasedToken)
	for _, name := range []string{"vpa", "metrics-server"} {
		assert.Contains(t, storedRecord(c, name), `"format":2`)
		// This is how 0.1.0 knows to leave the add-on alone.
		assert.Contains(t, c.Text("ConfigMap kube-system/addonctl-"+name), `\"format\":2`)
	}
	c.Quiet(func() { reconcile(t, engine, true, lifecycle.RunOptions{}) })

	assert.Nil(t, c.Find(kit.Evictions), "the pause holds")
	resumed, err := engine.Resume(t.Context(), "vpa", lifecycle.RunOptions{})
	require.NoError(t, err)
	assert.Contains(t, kit.Steps(*resumed), "grant "+kit.Evictions)
	assert.Equal(t, pods, podTemplates(c))
}

func TestAReleasedRecordAloneKeepsTheSettings(t *testing.T) {
	c, engine := startReleased(t)
	pods := podTemplates(c)
	c.Remove("Addon vpa", "Secret kube-system/sh.helm.release.v1.addonctl-vpa.v1", "Secret kube-system/sh.helm.release.v1.addonctl-vpa.v2")
	vpa := vpaIn(t, apply(t, engine, true, enableVPA).Addons)
	assert.Equal(t, releasedValues, vpa.Values)
	assert.True(t, vpa.EvictionsPaused)
	assert.Equal(t, pods, podTemplates(c))
}

func TestAReleasedRevisionCanBeRolledBackToAndRemoved(t *testing.T) {
	c, engine := startReleased(t)
	pods := podTemplates(c)
	result, err := engine.Rollback(t.Context(), "vpa", 0, lifecycle.RunOptions{})
	require.NoError(t, err)
	require.True(t, result.Succeeded, "%+v", result.Addons)
	assert.Equal(t, releasedFirstValues, vpaIn(t, result.Addons).Values)
	assert.Contains(t, c.Text(kit.Webhook), `"timeoutSeconds":5`)
	assert.Equal(t, pods, podTemplates(c), "the two revisions differ only in the webhook")
	history := c.Helm(programs.Helm4, "history", "addonctl-vpa", "-n", kit.System, "-o", "yaml")
	assert.Equal(t, 2, strings.Count(history, "status: superseded"), history)
	assert.Contains(t, history, "roll back to revision 1")

	apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: off})
	assert.Equal(t, v1alpha1.PhaseDisabled, c.Addon("vpa").Status.Phase)
	assert.Empty(t, c.All(client.MatchingLabels{addon.AddonLabel: "vpa"}, kit.ChartKinds...))
}

func TestAReleasedBackupCanBeShownAndRestored(t *testing.T) {
	c, engine := startReleased(t)
	backups, err := engine.Backups(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []report.Backup{{
		ID: releasedBackup, Addon: "vpa", Time: time.Date(2026, 12, 29, 12, 17, 7, 205258340, time.UTC),
		Reason:  "what is adopted, changed or deleted",
		Objects: []addon.ObjectRef{{Kind: "MutatingWebhookConfiguration", Name: "vpa-webhook"}},
	}}, backups)
	assert.Contains(t, c.Addonctl(0, "backup", "show", releasedBackup).Stdout, "name: old.vpa.k8s.io")

	apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: off})
	c.Change(0, "backup", "restore", releasedBackup)
	restored := c.Object(kit.Webhook).Object["webhooks"]
	c.Remove(kit.Webhook)
	c.Plant(file(t, "testdata/leftovers/unannotated-webhook.yaml"))
	assert.Equal(t, c.Object(kit.Webhook).Object["webhooks"], restored)
}
