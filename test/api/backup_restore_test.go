package api

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/fault"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
)

const recommendation = `{"recommendation":{"containerRecommendations":[{"containerName":"app","target":{"cpu":"123m"}}]}}`

func recommend(c kit.Cluster, ref string) {
	patch := client.RawPatch("application/merge-patch+json", []byte(`{"status": `+recommendation+`}`))
	require.NoError(c.T, c.Status().Patch(c.T.Context(), kit.Named(ref), patch))
}

// backupOf is a payload for plantBackup.
func backupOf(objects ...string) string {
	return `{"id": "vpa-0123456789", "addon": "vpa", "class": "routine", "reason": "a test", "objects": [` + strings.Join(objects, ",") + `]}`
}

func savedVPA(version, namespace string) string {
	return fmt.Sprintf(`{"apiVersion": "autoscaling.k8s.io/%s", "kind": "VerticalPodAutoscaler",
		"metadata": {"name": "shop", "namespace": %q}, "spec": {"targetRef": {"kind": "Deployment", "name": "shop"}}, "status": %s}`,
		version, namespace, recommendation)
}

// restoreAsPlanned restores after a dry run that must say the same, and returns the causes of what was left, by object.
func restoreAsPlanned(c kit.Cluster, status int, args ...string) map[string]string {
	args = append([]string{"backup", "restore"}, args...)
	var planned report.Result
	c.Quiet(func() { planned = c.Change(status, append(slices.Clone(args), "--dry-run")...) })
	done := c.Change(status, args...)
	assert.Equal(c.T, planned.Steps, done.Steps)
	assert.Equal(c.T, planned.Addons, done.Addons)
	causes := map[string]string{}
	for _, a := range done.Addons {
		for _, finding := range a.Findings {
			assert.Equal(c.T, addon.RestoreIncomplete, finding.Code)
			causes[finding.Object.String()] = finding.Message
		}
	}
	return causes
}

func requireCauses(t testing.TB, want, got map[string]string) {
	t.Helper()
	require.Len(t, got, len(want), got)
	for ref, cause := range want {
		require.Contains(t, got[ref], cause, ref)
	}
}

func TestRestorePutsBackAllThatItCanAndItsDryRunSaysTheSame(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "vpa", "--no-wait")
	for _, namespace := range []string{"a-gone", "b-ending", "default", "z-last"} {
		c.Plant("{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}}")
		c.Plant(strings.Replace(userVPA, "default", namespace, 1))
		recommend(c, "VerticalPodAutoscaler "+namespace+"/shop")
	}
	id := c.Change(0, "disable", "vpa", "--purge", "--yes").Backups[0]
	c.Remove("Namespace a-gone", "Namespace b-ending")
	// No controller runs here, so the test ends the deletion.
	ended := c.Object("Namespace a-gone")
	delete(ended.Object, "spec")
	require.NoError(t, c.SubResource("finalize").Update(t.Context(), ended))

	left := map[string]string{"VerticalPodAutoscaler a-gone/shop": "is gone", "VerticalPodAutoscaler b-ending/shop": "is being deleted"}
	requireCauses(t, left, restoreAsPlanned(c, 1, id))
	assert.Contains(t, c.Text("VerticalPodAutoscaler z-last/shop"), recommendation)
	c.Kubectl("create", "namespace", "a-gone")
	delete(left, "VerticalPodAutoscaler a-gone/shop")
	requireCauses(t, left, restoreAsPlanned(c, 1, id))
	assert.Contains(t, c.Text("VerticalPodAutoscaler a-gone/shop"), recommendation)

	c.Plant(`{apiVersion: v1, kind: Secret, metadata: {name: typed, namespace: default}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: held, namespace: default, finalizers: [example.test/hold]}}`)
	c.Remove("ConfigMap default/held")
	plantBackup(c, "vpa-mixed", backupOf(
		`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "Bad"}}`,
		`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "new"}}`,
		`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "typed", "namespace": "default"}, "type": "kubernetes.io/tls"}`,
		`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "held", "namespace": "default"}}`,
		`{"apiVersion": "example.test/v1", "kind": "Monitor", "metadata": {"name": "vpa", "namespace": "default"}}`,
		strings.Replace(savedVPA("v1", "kube-public"), `"spec": {`, `"spec": {"updatePolicy": {"updateMode": "Never"}, `, 1),
		savedVPA("v1", "Bad"), savedVPA("v1", "new"),
	))
	requireCauses(t, map[string]string{
		"Namespace Bad": "invalid", "VerticalPodAutoscaler Bad/shop": "needs Namespace Bad", "Secret default/typed": "tls.crt",
		"ConfigMap default/held": "example.test/hold", "Monitor default/vpa": "does not serve",
		"VerticalPodAutoscaler kube-public/shop": "updateMode",
	}, restoreAsPlanned(c, 1, "vpa-mixed", "--overwrite"))
	assert.Contains(t, c.Text("VerticalPodAutoscaler new/shop"), recommendation)
	assert.NotNil(t, c.Find("Secret default/typed"), "an object is not deleted for one that the API server refuses")

	c.Edit(userVPARef, `{"metadata": {"finalizers": ["example.test/hold"]}}`)
	c.Kubectl("delete", "crd", allCRDs[1], "--wait=false")
	causes := restoreAsPlanned(c, 1, id)
	assert.Contains(t, causes[kit.VPACRD], "it is being deleted")
	assert.Contains(t, causes["VerticalPodAutoscaler z-last/shop"], "its CRD is being deleted")
}

func TestTheBackupOfAMigrationRestoresInTheVersionThatIsServed(t *testing.T) {
	c := start(t)
	c.Plant(file(t, "testdata/leftovers/old-crd.yaml"))
	old := c.Parse(savedVPA("v1beta2", "default"))[0]
	old.Object["spec"].(map[string]any)["unknownToV1"] = true
	c.Eventually("the old CRD is served", func() bool { return c.Create(t.Context(), old) == nil })
	id := c.Change(0, "enable", "vpa", "--no-wait").Backups[0]
	c.Quiet(func() { c.Change(0, "backup", "restore", id) })

	c.Remove(userVPARef)
	restoreAsPlanned(c, 0, id)
	assert.Contains(t, c.Text(userVPARef), recommendation)

	c.Edit(userVPARef, `{"spec": {"targetRef": {"name": "edited"}}}`)
	kit.Finding(t, addon.NameTaken, c.Change(1, "backup", "restore", id).Addons...)
	edited := c.Change(0, "backup", "restore", id, "--overwrite").Backups[0]
	assert.NotContains(t, c.Text(userVPARef), "edited")
	c.Remove(userVPARef)
	restoreAsPlanned(c, 0, edited)
	assert.Regexp(t, `edited.*123m`, c.Text(userVPARef))

	// Clusters hold such backups: in the old version, and without a CRD.
	plantBackup(c, "vpa-released", backupOf(savedVPA("v1beta2", "kube-public")))
	restoreAsPlanned(c, 0, "vpa-released")
	assert.Contains(t, c.Text("VerticalPodAutoscaler kube-public/shop"), recommendation)

	c.Remove(kit.VPACRD)
	restoreAsPlanned(c, 0, id)
	assert.Contains(t, c.Kubectl("get", "--raw", "/apis/autoscaling.k8s.io/v1beta2/namespaces/default/verticalpodautoscalers"), recommendation)
}

func TestARestoreEndsWholeWhicheverWriteFails(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "vpa", "--no-wait")
	plantBackup(c, "vpa-one", backupOf(savedVPA("v1", "default")))
	// The writes are the object and then its status.
	for _, f := range fault.Each(2, fault.Kinds...) {
		injector, config := fault.New(f), rest.CopyConfig(c.Config)
		injector.Ignore = func(w fault.Write) bool { return !strings.Contains(w.Path, "/verticalpodautoscalers") }
		config.Wrap(injector.Wrap)
		result, err := connect(t, config, podless()).RestoreBackup(untilKilled(t, injector), "vpa-one", false, lifecycle.RunOptions{})
		if f.Kind == fault.Killed {
			require.Error(t, err)
			c.Remove("Lease kube-system/addonctl-vpa")
			result, err = connect(t, c.Config, podless()).RestoreBackup(t.Context(), "vpa-one", false, lifecycle.RunOptions{})
		}
		require.NoError(t, err, f)
		require.True(t, result.Succeeded, f)
		require.Contains(t, c.Text(userVPARef), recommendation, f)
		c.Remove(userVPARef)
	}
}

func untilKilled(t *testing.T, injector *fault.Injector) context.Context {
	ctx, kill := context.WithCancel(t.Context())
	go func() {
		defer kill()
		select {
		case <-injector.Dead():
		case <-ctx.Done():
		}
	}()
	return ctx
}

func TestTheBackupOfATakeOverBringsTheOldInstallBack(t *testing.T) {
	c := start(t)
	c.Install(kit.Chart)
	c.Plant(userVPA)
	recommend(c, userVPARef)
	before := earlierState(c, c.Manifest(kit.Chart))

	// The take-over is stopped in its proof, when only the backup can put the old install back.
	ctx, stop := context.WithCancel(t.Context())
	defs := podless()
	defs.Find("vpa").Proofs[0].Run = func(context.Context, addon.Cluster, string) addon.ProofResult {
		stop()
		return addon.ProofResult{Verdict: addon.Passed}
	}
	stopped, err := connect(t, c.Config, defs).Apply(ctx, []lifecycle.Change{takeOver}, lifecycle.RunOptions{})
	require.Error(t, err)
	id := stopped.Backups[0]
	c.Quiet(func() { kit.Finding(t, addon.StillNeeded, c.Change(1, "backup", "delete", id, "--yes").Addons...) })
	reconcile(t, connect(t, c.Config, podless()), true, lifecycle.RunOptions{})

	c.Change(0, "disable", "vpa")
	restoreAsPlanned(c, 0, id)
	assert.Equal(t, before, earlierState(c, c.Manifest(kit.Chart)))
	assert.Contains(t, c.Helm(programs.Helm3, "list", "-A", "--short"), "old")
	assert.Contains(t, c.Text(userVPARef), recommendation)
	c.Change(0, "backup", "delete", id, "--yes")
}

func TestTheBackupOfARewrittenReleaseBringsItsRecordsBack(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "metrics-server", "--no-wait")
	const release = "Secret kube-system/sh.helm.release.v1.addonctl-metrics-server.v1"
	addToManifest(c, "addonctl-metrics-server", "\n{apiVersion: example.test/v1, kind: Monitor, metadata: {name: gone}}")
	before := essence(c.Object(release))
	id := c.Change(0, "disable", "metrics-server").Backups[0]
	require.Nil(t, c.Find(release))
	restoreAsPlanned(c, 0, id)
	assert.Equal(t, before, essence(c.Object(release)))
}
