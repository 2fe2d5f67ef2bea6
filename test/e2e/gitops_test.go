package e2e

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
)

// applyManager gives the cluster a manager from manifests that were made without it.
func applyManager(c kit.Cluster, flags ...string) {
	c.T.Helper()
	if onRealNodes() {
		load(c, managerArchive(c))
	}
	args := append([]string{"manager", "manifests", "--kubeconfig=/nowhere", "--image", node.ManagerImage, "-n", "platform"}, flags...)
	c.Pipe(c.Addonctl(0, args...).Stdout, "apply", "-f", "-")
	c.Kubectl("wait", "crd/addons.addonctl.dev", "--for=condition=Established")
}

func TestFromAnEmptyClusterToAProvenVPAWithKubectlAlone(t *testing.T) {
	needLoader(t)
	c := start(t)
	applyManager(c)
	c.Pipe(briskAddon, "apply", "-f", "-")
	c.Kubectl("wait", "addon/vpa", "--for=condition=Ready", "--timeout=4m")
	assert.NoError(t, askWebhook(c))
	assert.NotNil(t, c.Find(kit.Evictions))

	// A pause that the user asked for is no fault.
	c.Workload("shop")
	c.AwaitResized("shop")
	c.Change(0, "pause", "vpa", "--evictions")
	assert.Contains(t, c.Addonctl(0, "doctor").Stdout, "addonctl resume vpa")
}

func TestTakeOversWithKubectlAlone(t *testing.T) {
	needLoader(t)
	c := start(t)
	c.Install(kit.Chart)
	// As with upstream's chart, the Deployment has our name and another selector.
	c.InstallRelease("metrics", kit.System, kit.EarlierMetricsServer(kit.System, "app.kubernetes.io/name: metrics-server"))
	applyManager(c, "--set", "rbac.clusterAdmin=true")
	takeOver := func(name string) {
		c.Commit(name, v1alpha1.TakeOver{})
		c.Commit(name, c.AwaitOffer(name))
		c.AwaitPhase(name, v1alpha1.PhaseReady)
	}
	c.Eventually("the old metrics-server answers", func() bool { return readMetrics(c) == nil })

	throughout(c, func() {
		// With this flag the stand-in crashes, and the old install never notices.
		c.Commit("metrics-server", v1alpha1.TakeOver{})
		doomed := c.AwaitOffer("metrics-server")
		doomed.Values.Raw = bytes.Replace(doomed.Values.Raw, []byte(`"9s"`), []byte(`"soon"`), 1)
		c.Commit("metrics-server", doomed)
		c.Eventually("it is undone", func() bool { return strings.Contains(c.Text("Addon metrics-server"), `"TakeOverUndone"`) })
		takeOver("metrics-server")
	}, readMetrics)
	assert.Contains(t, c.Text("APIService v1beta1.metrics.k8s.io"), `"name":"metrics-server",`)
	assert.Nil(t, c.Find("Deployment kube-system/metrics-server-take-over"))

	throughout(c, func() { takeOver("vpa") }, atMostOneUpdater)
	assert.NoError(t, askWebhook(c))
	assert.Contains(t, c.Text("Deployment autoscaling/vpa-recommender"), "--recommendation-margin-fraction=0.3")
	assert.Empty(t, c.All(client.MatchingLabels{"owner": "helm", "name": "old"}, "Secret"))
}
