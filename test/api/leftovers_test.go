package api

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
)

// TestLeftoversEndAsTheirHeadersSay runs each file of testdata/leftovers, whose header says "expect: ready" or "blocked".
func TestLeftoversEndAsTheirHeadersSay(t *testing.T) {
	c := start(t)
	wipe := reset(c)
	c.Change(0, "enable", "vpa", "--no-wait")
	clean := install(c)
	paths, err := filepath.Glob("testdata/leftovers/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		wipe(c, allCRDs[0])
		t.Run(filepath.Base(path), func(t *testing.T) {
			c, manifest := c.In(t), file(t, path)
			c.Plant(manifest)
			if strings.Contains(manifest, "# expect: blocked") {
				c.Quiet(func() {
					blocked := c.Change(1, "enable", "vpa", "--take-over")
					assert.NotEmpty(t, blocked.Addons[0].Findings[0].Remedy)
					assert.Contains(t, manifest, "name: "+blocked.Addons[0].Findings[0].Object.Name)
				})
				return
			}
			before := map[string]types.UID{}
			for _, o := range c.Parse(manifest) {
				before[kit.Ref(o)] = c.Object(kit.Ref(o)).GetUID()
			}
			var planned report.Result
			c.Quiet(func() { planned = c.Change(0, "enable", "vpa", "--no-wait", "--dry-run") })
			done := c.Change(0, "enable", "vpa", "--no-wait")
			assert.Equal(t, planned.Steps, done.Steps)
			assert.Equal(t, clean, install(c))
			assert.Len(t, c.All(client.MatchingLabels{}, "MutatingWebhookConfiguration"), 1+strings.Count(manifest, "# survives"))

			require.Len(t, done.Backups, 1)
			saved := c.Addonctl(0, "backup", "show", done.Backups[0]).Stdout
			for _, step := range done.Steps {
				if uid, planted := before[step.Object.String()]; planted && step.Action != report.Migrate {
					assert.Contains(t, saved, "name: "+step.Object.Name)
					assert.NotEmpty(t, step.Diff)
					now := c.Find(step.Object.String())
					assert.Equal(t, step.Action == report.Adopt || step.Action == report.Update, now != nil && now.GetUID() == uid, step)
				}
			}
			assert.NotContains(t, saved, "c2VjcmV0", "Secret data is hidden")
			c.Quiet(func() { c.Change(0, "enable", "vpa", "--no-wait") })
		})
	}
}

func TestObjectsInOldStoredVersionsAreRewritten(t *testing.T) {
	c := start(t)
	c.Plant(file(t, "testdata/leftovers/old-crd.yaml"))
	c.Kubectl("patch", "crd", allCRDs[1], "--subresource=status", "--type=merge",
		"-p", `{"status": {"storedVersions": ["v1beta1", "v1beta2"]}}`)
	old := c.Parse(strings.Replace(userVPA, "/v1\n", "/v1beta2\n", 1))[0]
	c.Eventually("the old CRD is served", func() bool { return c.Create(t.Context(), old) == nil })
	crd := c.Object(kit.VPACRD)

	c.Change(0, "enable", "vpa", "--no-wait")
	assert.Equal(t, crd.GetUID(), c.Object(kit.VPACRD).GetUID())
	assert.Contains(t, c.Text(kit.VPACRD), `"storedVersions":["v1"]`)
	assert.NotContains(t, c.Text(kit.VPACRD), "v1beta1")
	now := c.Object(userVPARef)
	assert.Equal(t, old.GetUID(), now.GetUID())
	assert.Equal(t, old.Object["spec"], now.Object["spec"])
	assert.NotEqual(t, old.GetResourceVersion(), now.GetResourceVersion(), "it was written again")
}

func TestANewerCRDIsNeverDowngraded(t *testing.T) {
	c := start(t)
	newest, _ := podless().Find("vpa").Version("1.8.1")
	c.Plant(strings.Join(newest.CRDs, "\n---\n"))
	c.Change(0, "enable", "vpa", "--no-wait")
	assert.Contains(t, c.Text(kit.VPACRD), "startupBoost")
}

func TestAllConflictsAreReportedAtOnceByEveryPass(t *testing.T) {
	c := start(t)
	c.Install(kit.Chart)
	c.Edit("Deployment autoscaling/old-vpa-updater",
		`{"metadata": {"labels": {"helm.toolkit.fluxcd.io/name": "vpa", "helm.toolkit.fluxcd.io/namespace": "flux"}}}`)
	c.Plant(file(t, "testdata/leftovers/same-name-other-product.yaml"))
	c.Quiet(func() {
		blocked := c.Addonctl(1, "enable", "vpa").Stdout
		for _, said := range []string{"NameTaken", "Helm release autoscaling/old", "flux suspend helmrelease vpa -n flux", "--take-over"} {
			assert.Contains(t, blocked, said)
		}
	})
	c.Change(0, "enable", "metrics-server", "--no-wait")
	c.Plant("{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: vpa}, spec: {enabled: true}}")
	assert.Subset(t, kit.Codes(c.Change(1, "reconcile", "--no-wait").Addons...), []addon.Code{addon.NameTaken, addon.TakeOverNeeded})
	assert.EqualValues(t, "Blocked", c.Addon("vpa").Status.Phase)
	assert.Empty(t, managed(c, "vpa"))
}
