package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/test/internal/disposable"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// likeKind is what a new kind cluster runs.
const likeKind = `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: default}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: coredns, namespace: kube-system}
spec: {selector: {matchLabels: {app: dns}}, template: {metadata: {labels: {app: dns}}, spec: ` + kit.PodSpec + `}}
---
apiVersion: v1
kind: Pod
metadata:
  name: etcd-control-plane
  namespace: kube-system
  ownerReferences: [{apiVersion: v1, kind: Node, name: control-plane, uid: "1", controller: true}]
spec: ` + kit.PodSpec

// startBare gives an API server without controllers that stands in for a contributor's cluster.
func startBare(t *testing.T) kit.Cluster {
	t.Helper()
	needSandbox(t, "second cluster")
	t.Parallel()
	c := kit.Start(t, sandbox.Options{})
	c.Plant(likeKind)
	return c
}

func TestTheSuiteRefusesAClusterThatItWasNotMeantFor(t *testing.T) {
	c := startBare(t)
	// The user's default is this cluster, by each of the usual ways.
	home := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(home, ".kube"), 0o700))
	require.NoError(t, os.Symlink(c.Kubeconfig, filepath.Join(home, ".kube", "config")))
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	run := func(program string, args ...string) programs.Result {
		cmd := programs.Command(t.Context(), c.Kubeconfig, program, args...)
		cmd.Env = append(cmd.Env, "HOME="+home, "XDG_CACHE_HOME="+cache, "MAKEFLAGS=")
		result, err := programs.Run(cmd)
		require.NoError(t, err)
		return result
	}
	suite := func(file string) programs.Result { return run(os.Args[0], "-cluster="+file, "-test.run=^$") }
	refused := func(result programs.Result, cause string) {
		t.Helper()
		assert.NotZero(t, result.Code)
		assert.Contains(t, result.Stderr, cause)
	}

	accepted := suite(c.Kubeconfig)
	require.Zero(t, accepted.Code, accepted)

	refused(run("make", "-C", "../..", "--dry-run", "test-cluster"), "make test-cluster KUBECONFIG=FILE")
	refused(run("make", "-C", "../..", "--dry-run", "test-cluster", "KUBECONFIG="), "make test-cluster KUBECONFIG=FILE")
	refused(suite(filepath.Join(home, "missing")), "names no cluster")
	refused(suite(os.DevNull), "names no cluster")

	c.Plant(kit.Deployment("shop", "") + staleWebhook + `
---
{apiVersion: v1, kind: Namespace, metadata: {name: team}}
---
{apiVersion: v1, kind: Pod, metadata: {name: coredns-debug, namespace: kube-system}, spec: ` + kit.PodSpec + `}`)
	since := time.Now()
	inUse := suite(c.Kubeconfig)
	refused(inUse, "holds other workloads")
	_, named, _ := strings.Cut(strings.TrimSpace(inUse.Stderr), "It holds:\n  ")
	others := []string{"Namespace team", "Pod kube-system/coredns-debug", "Deployment default/shop", kit.Webhook}
	assert.ElementsMatch(t, others, strings.Split(named, "\n  "))
	writes, err := c.Writes(since)
	require.NoError(t, err)
	for _, w := range writes {
		assert.Contains(t, w.UserAgent, "kube-apiserver", w)
	}
}

func TestCleaningUpRemovesOnlyWhatATestAdded(t *testing.T) {
	c := startBare(t)
	c.Plant(`{apiVersion: v1, kind: Secret, metadata: {name: mine, namespace: default}}`)
	t.Run("a test", func(t *testing.T) {
		attached := kit.Attach(t, c.Kubeconfig)
		attached.Change(0, "enable", "vpa", "--no-wait")
		attached.Plant(kit.Deployment("shop", "") + `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: job-controller, namespace: kube-system}}`)
		var inUse *disposable.InUseError
		require.ErrorAs(t, disposable.Check(t.Context(), attached), &inUse)
	})
	require.NoError(t, disposable.Check(t.Context(), c))
	assert.Equal(t, "secret/mine\n", c.Kubectl("get", "secrets", "-A", "-o", "name"))
	assert.NotContains(t, c.Kubectl("get", "clusterroles,clusterrolebindings,roles,rolebindings,configmaps", "-A", "-o", "name"), "addonctl")
	c.Object("Deployment kube-system/coredns")
	c.Object("ServiceAccount kube-system/job-controller")
}
