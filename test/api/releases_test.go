package api

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
)

const otherProduct = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: dashboard}
spec:
  selector: {matchLabels: {app: dashboard}}
  template:
    metadata: {labels: {app: dashboard}}
    spec: {containers: [{name: d, image: "example.test/dashboard:1"}]}
`

func vpaCRDs() string {
	version, _ := podless().Find("vpa").Version("1.5.1")
	return strings.Join(version.CRDs, "\n---\n")
}

func releaseRecords(c kit.Cluster, name string) []*unstructured.Unstructured {
	return c.All(client.MatchingLabels{"owner": "helm", "name": name}, "Secret", "ConfigMap")
}

// releaseJSON unpacks a release's Secret.
func releaseJSON(c kit.Cluster, secret *unstructured.Unstructured) string {
	text, _, _ := unstructured.NestedString(secret.Object, "data", "release")
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, base64.NewDecoder(base64.StdEncoding, strings.NewReader(text))))
	require.NoError(c.T, err)
	var out bytes.Buffer
	_, err = io.Copy(&out, unpacked)
	require.NoError(c.T, err)
	return out.String()
}

// moveRecord stores a release's Secret as Flux's storageNamespace does, or as Helm's ConfigMap driver.
func moveRecord(c kit.Cluster, secret *unstructured.Unstructured, kind, namespace string) {
	moved := kit.Named(kind + " " + namespace + "/" + secret.GetName())
	moved.SetLabels(secret.GetLabels())
	text, _, _ := unstructured.NestedString(secret.Object, "data", "release")
	if kind == "ConfigMap" {
		raw, err := base64.StdEncoding.DecodeString(text)
		require.NoError(c.T, err)
		text = string(raw)
	}
	moved.Object["data"] = map[string]any{"release": text}
	c.Remove(kit.Ref(secret))
	require.NoError(c.T, c.Create(c.T.Context(), moved))
}

func TestAReleaseIsFoundWhereverItIsStored(t *testing.T) {
	c := start(t)
	wipe, engine := reset(c), connect(t, c.Config, vpaAlone())
	for _, place := range []struct{ kind, namespace string }{{"Secret", "kube-public"}, {"ConfigMap", "default"}} {
		wipe(c, allCRDs[0])
		c.InstallRelease("crds", "default", vpaCRDs())
		moveRecord(c, releaseRecords(c, "crds")[0], place.kind, place.namespace)
		c.InstallRelease("crds", "unrelated", "")
		c.Quiet(func() {
			blocked := apply(t, engine, false, enableVPA)
			assert.Contains(t, kit.Finding(t, addon.TakeOverNeeded, blocked.Addons...).Message, "default/crds owns the CRDs")
		})
		apply(t, engine, true, takeOver)
		left := releaseRecords(c, "crds")
		require.Len(t, left, 1, place)
		assert.Equal(t, "unrelated", left[0].GetNamespace(), "a release of the same name is another one")
	}
}

func TestAReleaseThatCannotBeReadNeedsConsentAndIsNamed(t *testing.T) {
	c := start(t)
	wipe, engine := reset(c), connect(t, c.Config, vpaAlone())
	const secret = "Secret default/sh.helm.release.v1.crds.v1"
	for why, hide := range map[string]func(){
		"damaged":    func() { c.Edit(secret, `{"data": {"release": "c2VjcmV0"}}`) },
		"SQL driver": func() { c.Remove(secret) },
	} {
		wipe(c, allCRDs[0])
		c.InstallRelease("crds", "default", vpaCRDs()+"\n---\n"+otherProduct)
		c.Plant(userVPA)
		hide()
		before := releaseRecords(c, "crds")
		c.Quiet(func() { kit.Finding(t, addon.TakeOverNeeded, apply(t, engine, false, enableVPA).Addons...) })

		done := apply(t, engine, true, takeOver)
		left := kit.Finding(t, addon.LeftRunning, done.Addons...)
		assert.Contains(t, left.Message, why)
		assert.Contains(t, left.Remedy, "never uninstall it")
		assert.Equal(t, before, releaseRecords(c, "crds"))
		backups, err := engine.Backups(t.Context())
		require.NoError(t, err)
		assert.True(t, slices.ContainsFunc(backups, func(b report.Backup) bool {
			return slices.ContainsFunc(b.Objects, func(ref addon.ObjectRef) bool { return ref.String() == userVPARef })
		}), "the objects that its uninstall would delete are saved")
		c.Quiet(func() { apply(t, engine, true, enableVPA) })
	}
}

// installWithHelm4 installs a release whose objects have our names, and returns a function that upgrades it with a change.
func installWithHelm4(c kit.Cluster, extra string) (upgrade func(margin string)) {
	manifest := c.Manifest(kit.Earlier{Namespace: kit.System, Prefix: "vpa", Release: "old", Version: "1.5.1", Extra: extra})
	c.Helm(programs.Helm4, "install", "old", c.ChartOf(manifest), "-n", kit.System)
	return func(margin string) {
		changed := strings.NewReplacer("fraction=0.3", "fraction="+margin, "sideEffects: None", "sideEffects: NoneOnDryRun")
		c.Helm(programs.Helm4, "upgrade", "old", c.ChartOf(changed.Replace(manifest)), "-n", kit.System)
		assert.Contains(c.T, c.Text(recommender), "fraction="+margin)
	}
}

func TestHelm4UpgradesAReleaseThatWasPutBack(t *testing.T) {
	c := start(t)
	upgrade := installWithHelm4(c, "")
	c.Edit(recommender, `{"metadata": {"annotations": {"team": "shop"}}}`)
	engine := connect(t, c.Config, vpaAlone())

	failing := failingWebhook().Find("vpa")
	failing.Needs = nil
	kit.Finding(t, addon.TakeOverUndone, apply(t, connect(t, c.Config, addon.Catalog{failing}), false, takeOver).Addons...)
	assert.Equal(t, "old", c.Object(kit.VPACRD).GetAnnotations()["meta.helm.sh/release-name"], "the next pass must see who can delete it")
	upgrade("0.4")
	assert.Equal(t, "shop", c.Object(recommender).GetAnnotations()["team"], "what Helm never set is not Helm's to remove")

	done := apply(t, engine, true, takeOver)
	apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: off})
	c.Change(0, "backup", "restore", done.Backups[0])
	upgrade("0.5")
}

func TestARewrittenReleaseKeepsWhatHelm4Stored(t *testing.T) {
	c := start(t)
	installWithHelm4(c, otherProduct)
	apply(t, connect(t, c.Config, vpaAlone()), true, takeOver)
	rewritten := releaseJSON(c, releaseRecords(c, "old")[0])
	assert.NotContains(t, rewritten, `name: vpa-updater\n`)
	assert.Contains(t, rewritten, `"apply_method":"ssa"`)

	ours := install(c)
	c.Helm(programs.Helm4, "upgrade", "old", c.ChartOf(strings.Replace(otherProduct, "dashboard:1", "dashboard:2", 1)), "-n", kit.System)
	assert.Equal(t, ours, install(c))
}
