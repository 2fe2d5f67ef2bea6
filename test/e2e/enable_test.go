package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/sandbox"
	"addonctl.dev/addonctl/upgrade"
)

func TestTheLifeOfAVPA(t *testing.T) {
	cluster := start(t)
	step(t, cluster, "enable proves it, and a pod is resized", func(t *testing.T, c kit.Cluster) {
		planned := enable(c, 0, "--dry-run")
		assert.Equal(t, planned.Steps, enable(c, 0).Steps)
		require.NoError(t, askWebhook(c))
		require.NoError(t, readMetrics(c))
		c.Workload("shop")
		c.AwaitResized("shop")
		assert.Empty(t, enable(c, 0).Steps)
		assert.Empty(t, kit.Codes(kit.JSON[report.Status](c, 0, "status").Addons...))
		assert.Empty(t, problems(c, 0, "-A"))
	})
	step(t, cluster, "at rest no command writes", func(t *testing.T, c kit.Cluster) {
		needSandbox(t, "audit log")
		c.Quiet(func() {
			enable(c, 0)
			c.Addonctl(0, "status")
			problems(c, 0, "-A")
			assert.Equal(t, "1.7.3", kit.JSON[upgrade.Result](c, 0, "upgrade", "check", "--to", "1.35").Addons[1].Then)
		})
	})
	step(t, cluster, "a wrong caBundle is named and repaired", func(t *testing.T, c kit.Cluster) {
		otherCA := c.Kubectl("get", "apiservice/v1beta1.metrics.k8s.io", "-o", "jsonpath={.spec.caBundle}")
		c.Edit(kit.Webhook, `[{"op": "replace", "path": "/webhooks/0/clientConfig/caBundle", "value": "`+otherCA+`"}]`)
		c.Eventually("the API server has seen it", func() bool { return askWebhook(c) != nil })
		state := c.State(1, "vpa")
		assert.Equal(t, v1alpha1.PhaseDegraded, state.Phase)
		assert.Contains(t, kit.Finding(t, addon.WebhookCertInvalid, state).Message, "caBundle")
		for _, component := range state.Components {
			assert.Equal(t, component.Desired, component.Ready)
		}
		enable(c, 0)
		require.NoError(t, askWebhook(c))
	})
	step(t, cluster, "a flag that crashes the program is rolled back while the webhook answers", func(t *testing.T, c kit.Cluster) {
		throughout(c, func() {
			failed := c.Change(1, "update", "vpa", "--set", "admissionController.extraArgs.v=two")
			assert.Contains(t, kit.Finding(t, addon.ChangeRolledBack, failed.Addons...).Message, `invalid argument "two"`)
			assert.NotContains(t, c.Text("Deployment kube-system/vpa-admission-controller"), "--v=two")
			c.Change(0, "update", "vpa", "--unset", "admissionController.extraArgs.v", "--set", "admissionController.replicas=2")
		}, askWebhook)
	})
	step(t, cluster, "the pods of a deleted ServiceAccount work again", func(_ *testing.T, c kit.Cluster) {
		c.Remove("ServiceAccount kube-system/vpa-recommender", "ServiceAccount kube-system/vpa-updater")
		// The API server remembers a good token for some seconds.
		c.Eventually("the old token is refused", func() bool {
			return strings.Contains(c.Kubectl("logs", "-n", kit.System, "deployment/vpa-recommender"), "Unauthorized")
		})
		c.Change(0, "reconcile")
		c.Workload("queue")
		c.AwaitResized("queue")
	})
	step(t, cluster, "disable and enable leave users' objects alone", func(t *testing.T, c kit.Cluster) {
		before := c.Object("VerticalPodAutoscaler default/shop")
		c.Change(0, "disable", "vpa")
		c.Eventually("the pods have had their grace", func() bool {
			return c.Kubectl("get", "pods,replicasets,leases", "-n", kit.System, "-o", "name", "-l", addon.AddonLabel+"=vpa") == ""
		})
		assert.Nil(t, c.Find("Lease kube-system/vpa-admission-controller"))
		assert.Len(t, c.Change(0, "enable", "vpa").Addons[1].Values, 3)
		after := c.Object("VerticalPodAutoscaler default/shop")
		assert.Equal(t, []any{before.GetUID(), before.Object["spec"]}, []any{after.GetUID(), after.Object["spec"]})
	})
}

func TestNoPodIsEvictedWhileTheWebhookCannotBeReached(t *testing.T) {
	c := startSandbox(t, "firewall", sandbox.Options{})
	c.Firewall("8000")
	since := time.Now()
	failed := enable(c, 1, "--set", "webhook.timeoutSeconds=1")
	assert.Contains(t, kit.Finding(t, addon.WebhookUnreachable, failed.Addons...).Remedy, "webhook.port=10250")
	c.Workload("shop")
	c.Eventually("the updater has tried to evict", func() bool {
		_, forbidden := c.EvictionsSince(since)
		return forbidden > 0
	})
	granted, _ := c.EvictionsSince(since)
	assert.Zero(t, granted)

	c.Change(0, "update", "vpa", "--set", "webhook.port=10250")
	c.AwaitResized("shop")
}

func TestWithNoNodeEnableSaysSo(t *testing.T) {
	c := startSandbox(t, "control plane without a node", sandbox.Options{Workloads: sandbox.RealControllers})
	assert.Contains(t, kit.Finding(t, addon.Unschedulable, enable(c, 1).Addons...).Message, "no nodes available")
}

func TestWithAnImageThatCannotBePulledEnableSaysSo(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "metrics-server")
	enable(c, 0, "--no-wait", "--set", "recommender.image.repository="+absentRepository+",recommender.image.tag=0.0.0")
	c.Eventually("status names the pull", func() bool {
		return slices.Contains(kit.Codes(c.State(1, "vpa")), addon.ImagePullFailed)
	})
	// A pull may yet work, so only the timeout ends the wait.
	failed := enable(c, 1, "--timeout=30s")
	assert.Contains(t, kit.Finding(t, addon.ImagePullFailed, failed.Addons...).Message, "vpa-recommender:0.0.0")
}

func TestWithSelfSignedKubeletsThePrintedOptOutLeadsToReady(t *testing.T) {
	c := startSandbox(t, "choice of the kubelet's certificate", sandbox.Options{SelfSignedKubelet: true})
	remedy := kit.Finding(t, addon.KubeletCertUntrusted, enable(c, 1).Addons...).Remedy
	assert.NotContains(t, c.Text("Deployment kube-system/metrics-server"), "insecure")
	c.Shell(remedy[strings.LastIndex(remedy, "addonctl enable"):])
	c.Addonctl(0, "status")
	assert.Equal(t, v1alpha1.PhaseReady, c.Addon("vpa").Status.Phase)
	assert.NotNil(t, c.Find(kit.Evictions))
}
