package api

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
)

var takeOver = lifecycle.Change{Name: "vpa", Enabled: on, TakeOver: true, Namespace: kit.System}

// remains lists the objects of a manifest that are still there and not ours.
func remains(c kit.Cluster, manifest string) []string {
	var refs []string
	for _, o := range c.Parse(manifest) {
		if live := c.Find(kit.Ref(o)); live != nil && live.GetLabels()[addon.AddonLabel] == "" {
			refs = append(refs, kit.Ref(o))
		}
	}
	return refs
}

func TestTakeOverCarriesTheTuningAndRetiresTheRest(t *testing.T) {
	for name, earlier := range map[string]kit.Earlier{"script": kit.Script, "chart": kit.Chart} {
		t.Run(name, func(t *testing.T) {
			c := start(t)
			c.Install(earlier)
			c.Plant(userVPA)
			object, engine := c.Object(userVPARef), connect(t, c.Config, podless())

			var planned *report.Result
			c.Quiet(func() {
				kit.Finding(t, addon.TakeOverNeeded, apply(t, engine, false, lifecycle.Change{Name: "vpa", Enabled: on}).Addons...)
				c.Addonctl(2, "enable", "vpa", "--take-over", "--no-wait")
				assert.Contains(t, c.Addonctl(0, "enable", "vpa", "--take-over", "--print-addon").Stdout, "recommendation-margin-fraction")
				var err error
				planned, err = engine.Apply(t.Context(), []lifecycle.Change{takeOver}, lifecycle.RunOptions{DryRun: true})
				require.NoError(t, err)
			})
			done := apply(t, engine, true, takeOver)
			assert.Equal(t, planned.Steps, done.Steps)
			at := func(step string) int { return slices.Index(kit.Steps(done), step) }
			old := "Deployment " + earlier.Namespace + "/" + earlier.Prefix
			assert.IsIncreasing(t, []int{-1, at("wait " + old + "-updater"), at("stop " + old + "-admission-controller"),
				at("install Release kube-system/addonctl-vpa"), at("prove Addon vpa"), at("grant " + kit.Evictions)})

			assert.Contains(t, c.Text(recommender), "--recommendation-margin-fraction=0.3")
			assert.Empty(t, remains(c, c.Manifest(earlier)))
			assert.Equal(t, "addonctl-metrics-server\naddonctl-vpa\n", c.Helm(programs.Helm3, "list", "--all", "-A", "--short"))
			assert.Equal(t, object, c.Object(userVPARef))
			assert.NotContains(t, c.Text(kit.VPACRD), `"meta.helm.sh/release-name"`)
			assert.Contains(t, c.Object(kit.VPACRD).GetAnnotations(), "kustomize.toolkit.fluxcd.io/prune")
			c.Quiet(func() { apply(t, engine, true, takeOver) })
		})
	}
}

func TestTakeOverLeavesWhatElseAReleaseRuns(t *testing.T) {
	c := start(t)
	earlier := kit.Chart
	earlier.Extra = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: frugal, namespace: autoscaling}
spec:
  selector: {matchLabels: {app: frugal}}
  template:
    metadata: {labels: {app: frugal}}
    spec:
      serviceAccountName: old-vpa-recommender
      containers: [{name: r, image: "registry.k8s.io/autoscaling/vpa-recommender:1.5.1", args: [--recommender-name=frugal]}]`
	c.Install(earlier)
	c.Plant(userVPA)
	kit.Finding(t, addon.LeftRunning, apply(t, connect(t, c.Config, podless()), true, takeOver).Addons...)
	assert.ElementsMatch(t, []string{
		"Deployment autoscaling/frugal", "ServiceAccount autoscaling/old-vpa-recommender",
		"ClusterRoleBinding old-vpa-recommender-binding", "ClusterRole old-vpa-everything",
	}, remains(c, c.Manifest(earlier)))

	ours := install(c)
	c.Helm(programs.Helm3, "uninstall", "old", "-n", "autoscaling")
	assert.Equal(t, ours, install(c))
	assert.NotNil(t, c.Find(userVPARef))
	assert.Nil(t, c.Object(kit.VPACRD).GetDeletionTimestamp())
}

func TestTakeOverOfRecommendationsOnlyNeverEvictsAndNeverLowersTheVersion(t *testing.T) {
	c := start(t)
	earlier := kit.Script
	earlier.Version = "1.7.3"
	c.Install(earlier)
	c.Remove("Deployment kube-system/vpa-updater", "Deployment kube-system/vpa-admission-controller")
	result := apply(t, connect(t, c.Config, podless()), true, takeOver)
	assert.Equal(t, "1.7.3", result.Addons[1].Version)
	assert.Nil(t, c.Find(kit.Evictions))
	assert.Nil(t, c.Find("Deployment kube-system/vpa-updater"))
}

// failingWebhook is the catalogue with a webhook proof that no waiting cures.
func failingWebhook() addon.Catalog {
	defs := podless()
	defs.Find("vpa").Proofs[0].Run = func(context.Context, addon.Cluster, string) addon.ProofResult {
		return addon.ProofResult{Verdict: addon.Failed, Finding: addon.Finding{
			Code: addon.WebhookUnreachable, Severity: addon.Error, Message: "no answer",
		}}
	}
	return defs
}

func earlierState(c kit.Cluster, manifest string) map[string]map[string]any {
	state := map[string]map[string]any{}
	for _, o := range c.Parse(manifest) {
		if o.GetKind() != "CustomResourceDefinition" {
			state[kit.Ref(o)] = essence(c.Object(kit.Ref(o)))
		}
	}
	return state
}

func TestATakeOverThatFailsPutsTheOldInstallBack(t *testing.T) {
	for name, earlier := range map[string]kit.Earlier{"script": kit.Script, "chart": kit.Chart} {
		t.Run(name, func(t *testing.T) {
			c := start(t)
			c.Install(earlier)
			before := earlierState(c, c.Manifest(earlier))
			failed := apply(t, connect(t, c.Config, failingWebhook()), false, takeOver)
			assert.Contains(t, kit.Finding(t, addon.TakeOverUndone, failed.Addons...).Message, "no answer")
			assert.Equal(t, before, earlierState(c, c.Manifest(earlier)))
			assert.Empty(t, managed(c, "vpa"))
			assert.Equal(t, earlier.Release != "", strings.Contains(c.Helm(programs.Helm3, "list", "-A", "--short"), "old"))

			apply(t, connect(t, c.Config, podless()), true, takeOver)
		})
	}
}

func TestTakeOverOfMetricsServerFromItsYAML(t *testing.T) {
	c := start(t)
	manifest := strings.NewReplacer("adapter, image: example.test/adapter:1",
		`metrics-server, image: "registry.k8s.io/metrics-server/metrics-server:v0.7.2", args: [--kubelet-insecure-tls]`,
		"app: adapter", "k8s-app: metrics-server", "adapter", "metrics-server", "default", kit.System).Replace(adapter)
	c.Plant(manifest)
	uid := c.Object("Deployment kube-system/metrics-server").GetUID()
	result := apply(t, connect(t, c.Config, podless()), true, lifecycle.Change{Name: "metrics-server", Enabled: on, TakeOver: true})
	assert.Equal(t, map[string]any{"kubeletInsecureTLS": true}, result.Addons[0].Values)
	assert.Equal(t, uid, c.Object("Deployment kube-system/metrics-server").GetUID())
	assert.Empty(t, remains(c, manifest))
}

func TestAReleaseThatHoldsOnlyTheCRDsCannotDeleteThemAfterwards(t *testing.T) {
	c := start(t)
	version, _ := podless().Find("vpa").Version("1.5.1")
	c.InstallRelease("crds", "default", strings.Join(version.CRDs, "\n---\n"))
	c.Plant(userVPA)
	engine := connect(t, c.Config, podless())
	c.Quiet(func() {
		assert.Contains(t, kit.Finding(t, addon.TakeOverNeeded, apply(t, engine, false, enableVPA).Addons...).Message,
			"default/crds owns the CRDs")
	})
	apply(t, engine, true, takeOver)
	assert.Empty(t, c.Helm(programs.Helm3, "list", "--all", "--short", "-n", "default"))
	assert.NotNil(t, c.Find(userVPARef))
	assert.NotNil(t, c.Find(kit.Evictions))
}

func TestTakeOverCarriesWhatWorkedAndListsTheRest(t *testing.T) {
	c := start(t)
	earlier := kit.Chart
	earlier.Namespace, earlier.Prefix = kit.System, "working"
	c.Install(earlier)
	// This one comes first, and names the same Service.
	c.Plant(file(t, "testdata/leftovers/unannotated-webhook.yaml"))
	c.Edit("ServiceAccount kube-system/working-updater",
		`{"imagePullSecrets": [{"name": "mirror"}], "metadata": {"annotations": {"iam.example/role": "vpa"}}}`)
	c.Plant(otherUpdater("zone-b", "--vpa-object-namespace=b") + otherUpdater("hosted", "--kubeconfig=/hosted/kubeconfig"))

	done := apply(t, connect(t, c.Config, podless()), true, takeOver)
	assert.NotContains(t, c.Text(kit.Webhook), "legacy")
	assert.Contains(t, c.Text("Deployment kube-system/vpa-updater"), `"imagePullSecrets":[{"name":"mirror"}]`)
	assert.Equal(t, "vpa", c.Object("ServiceAccount kube-system/vpa-updater").GetAnnotations()["iam.example/role"])
	assert.Contains(t, fmt.Sprint(done.Addons), "kube-system/zone-b, a second updater")
	assert.Nil(t, c.Find("Deployment kube-system/zone-b"))
	assert.NotNil(t, c.Find("Deployment kube-system/hosted"))
}

func otherUpdater(name, flag string) string {
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s, namespace: kube-system}
spec:
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec: {containers: [{name: u, image: "registry.k8s.io/autoscaling/vpa-updater:1.5.1", args: [%[2]s]}]}
---`, name, flag)
}

func TestTakeOverOfAStoppedInstallRunsAllThatItHad(t *testing.T) {
	c := start(t)
	c.Install(kit.Script)
	c.Kubectl("scale", "deployments", "--all", "--replicas=0", "-n", kit.System)
	apply(t, connect(t, c.Config, podless()), true, takeOver)
	assert.Contains(t, c.Text(recommender), "--recommendation-margin-fraction=0.3")
	assert.NotNil(t, c.Find(kit.Evictions))
}

func TestOurUpdaterWaitsWhileArgoCDBringsTheOldOneBack(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, podless())
	apply(t, engine, true, enableVPA)
	old := c.Parse(otherUpdater("old", "--v=1"))[0]
	old.SetLabels(map[string]string{"app.kubernetes.io/instance": "autoscaler"})
	require.NoError(t, c.Create(t.Context(), old, client.FieldOwner("argocd-controller")))

	blocked := reconcile(t, engine, false, lifecycle.RunOptions{})
	assert.Contains(t, kit.Finding(t, addon.TakeOverNeeded, blocked.Addons...).Remedy, "argocd app set autoscaler")
	assert.Contains(t, kit.Finding(t, addon.EvictionsHeld, blocked.Addons...).Message, "kube-system/old runs another updater")
	assert.Nil(t, c.Find(kit.Evictions))
	c.Remove(kit.Ref(old))
	reconcile(t, engine, true, lifecycle.RunOptions{})
	assert.NotNil(t, c.Find(kit.Evictions))
}
