package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

const briskAddon = `
apiVersion: addonctl.dev/v1alpha1
kind: Addon
metadata: {name: vpa}
spec:
  enabled: true
  values: {recommender: {extraArgs: {recommender-interval: 1s}}, updater: {extraArgs: {updater-interval: 2s}}}
`

func TestTheManagerInAPodUnderItsOwnRights(t *testing.T) {
	needLoader(t)
	c := start(t)
	if onRealNodes() {
		load(c, managerArchive(c))
	}
	c.Plant(staleWebhook)
	c.Change(0, "manager", "install", "--image", node.ManagerImage)
	assert.Empty(t, c.Change(0, "manager", "install", "--image", node.ManagerImage).Steps)
	c.Pipe(briskAddon, "apply", "-f", "-")
	c.Kubectl("wait", "addon/vpa", "--for=condition=Ready", "--timeout=8m")
	c.Workload("shop")
	c.AwaitResized("shop")
	assert.True(t, kit.JSON[report.Status](c, 0, "status").Manager.Watching)

	step(t, c, "it puts a deleted webhook back", func(_ *testing.T, c kit.Cluster) {
		c.Remove(kit.Webhook)
		c.Eventually("the webhook answers again", func() bool { return c.Find(kit.Webhook) != nil && askWebhook(c) == nil })
		c.AwaitPhase("vpa", v1alpha1.PhaseReady)
	})
	step(t, c, "it holds evictions behind a firewall", holdEvictionsBehindAFirewall)

	c.Edit("Addon vpa", `{"spec": {"enabled": false}}`)
	c.AwaitPhase("vpa", v1alpha1.PhaseDisabled)
	c.Change(0, "manager", "uninstall")
	c.Addonctl(0, "status")
	require.NoError(t, readMetrics(c))
}

func holdEvictionsBehindAFirewall(t *testing.T, c kit.Cluster) {
	needSandbox(t, "firewall")
	c.Firewall("8000")
	c.Eventually("evictions are held", func() bool { return c.Find(kit.Evictions) == nil })
	since := time.Now()
	c.AwaitPhase("vpa", v1alpha1.PhaseDegraded)
	c.Plant(kit.VPA("queue", "apps/v1", "Deployment") + kit.Deployment("queue", ""))
	c.Kubectl("delete", "pods", "-n", kit.System, "-l", "app=addonctl-manager")
	c.Eventually("the updater has tried to evict", func() bool {
		_, forbidden := c.EvictionsSince(since)
		return forbidden > 0
	})
	granted, _ := c.EvictionsSince(since)
	assert.Zero(t, granted)
	assert.Subset(t, kit.Codes(c.State(1, "vpa")), []addon.Code{addon.WebhookUnreachable, addon.EvictionsHeld})
	c.Firewall("")
	c.AwaitResized("queue")
}

func TestTheManagerRestsAndOutlastsTheAPIServer(t *testing.T) {
	c := startSandbox(t, "audit log and stoppable API server", sandbox.Options{})
	manager := c.StartManager()
	c.Plant(briskAddon)
	c.AwaitPhase("vpa", v1alpha1.PhaseReady)
	c.AwaitPhase("metrics-server", v1alpha1.PhaseReady)
	// The gauges are set after the status, when the pass is over.
	proven := func() bool {
		metrics := manager.Metrics()
		return strings.Contains(metrics, `addonctl_addon_ready{addon="vpa",cluster=""} 1`) &&
			strings.Contains(metrics, `addonctl_addon_ready{addon="metrics-server",cluster=""} 1`)
	}
	c.Eventually("its metrics say so", proven)

	since := time.Now()
	var proofs []sandbox.Write
	c.Eventually("it has proven four more times", func() bool {
		proofs = slices.DeleteFunc(c.Requests(since), func(w sandbox.Write) bool { return !w.DryRun() })
		return len(proofs) >= 4 && time.Since(since) > 40*time.Second
	})
	assert.GreaterOrEqual(t, proofs[len(proofs)-1].Time.Sub(proofs[len(proofs)-2].Time), 15*time.Second)
	for _, w := range c.Changes(since) {
		assert.Equal(t, "leases addonctl-manager", w.Object.Resource+" "+w.Object.Name)
	}

	uids := func() string {
		return c.Kubectl("get", "deployments,mutatingwebhookconfigurations,crds,secrets", "-A", "-o", "jsonpath={.items[*].metadata.uid}")
	}
	before, away := uids(), time.Now()
	c.StopPlane()
	c.Eventually("it has lost its Lease, and a minute has passed", func() bool {
		return strings.Contains(manager.Tail(1<<20), "no longer leading") && time.Since(away) > time.Minute
	})
	require.NoError(t, c.StartPlane(t.Context(), "1.34"))
	c.Eventually("it leads and proves again", proven)
	assert.Equal(t, before, uids())
}

func TestCertificatesRotateWithoutAFailedCall(t *testing.T) {
	c := start(t)
	// At this resolution metrics-server is never ready before its second scrape, however slowly it starts.
	c.Change(0, "enable", "metrics-server", "--no-wait",
		"--set", "certificates.lifetime=150s,extraArgs.metric-resolution=10s,extraArgs.kubelet-request-timeout=9s")
	enable(c, 0, "--set", "certificates.lifetime=150s")
	bundle := func(name string) string {
		secret, err := c.Clientset.CoreV1().Secrets(kit.System).Get(t.Context(), name, metav1.GetOptions{})
		require.NoError(t, err)
		return string(secret.Data["ca.crt"])
	}
	secrets := []string{"vpa-tls-certs", "metrics-server-tls"}
	old := []string{bundle(secrets[0]), bundle(secrets[1])}
	c.StartManager()
	throughout(c, func() {
		for i, secret := range secrets {
			c.Eventually("the old CA of "+secret+" is dropped", func() bool { return !strings.Contains(bundle(secret), old[i]) })
		}
		c.AwaitPhase("vpa", v1alpha1.PhaseReady)
	}, askWebhook, readMetrics)
	assert.Len(t, c.All(client.MatchingLabels{"owner": "helm"}, "Secret"), 2, "a rotation makes no revision")
}

func TestVPAFollowsAClusterUpgradeByItself(t *testing.T) {
	c := startSandbox(t, "cluster upgrade", sandbox.Options{Kubernetes: "1.33"})
	assert.Equal(t, "1.5.1", enable(c, 0, "--set", "recommender.extraArgs.recommendation-margin-fraction=0.25").Addons[1].Version)
	c.StartManager()
	c.Workload("before")
	c.AwaitResized("before")
	const checkpoint = "VerticalPodAutoscalerCheckpoint default/before-main"
	users := func() string {
		return fmt.Sprint(c.Object("VerticalPodAutoscaler default/before").GetUID(), c.Object(checkpoint).GetUID())
	}
	c.Eventually("there is a checkpoint", func() bool { return c.Find(checkpoint) != nil })
	before := users()

	c.Pipe("{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: vpa}, spec: {}}", "replace", "-f", "-")
	c.Pipe(staleWebhook, "replace", "-f", "-")
	c.Plant(strings.Replace(staleWebhook, "{name: vpa-webhook}\n", "{name: vpa-webhook-config}\n", 1))
	c.StopPlane()
	require.NoError(t, c.StartPlane(t.Context(), "1.34"))

	c.Eventually("VPA 1.6.0 is proven", func() bool {
		status := c.Addon("vpa").Status
		return status.Version == "1.6.0" && status.Phase == v1alpha1.PhaseReady
	})
	assert.Contains(t, c.Text("Deployment kube-system/vpa-recommender"), "--recommendation-margin-fraction=0.25")
	assert.Equal(t, before, users())
	assert.Len(t, c.All(client.MatchingLabels{}, "MutatingWebhookConfiguration"), 1)
	c.Workload("after")
	c.AwaitResized("after")
}
