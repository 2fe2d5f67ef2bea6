package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// queue serves a trigger's reading on loopback, which the sandbox's pods share.
type queue struct {
	length atomic.Int64
	url    string
}

func startQueue(t *testing.T) *queue {
	q := &queue{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"length": %d}`, q.length.Load())
	}))
	t.Cleanup(server.Close)
	q.url = server.URL
	return q
}

// plant starts a Deployment of two pods, with a ScaledObject that asks for one pod for each item of the queue.
func (q *queue) plant(c kit.Cluster, name string) {
	c.Plant(kit.Deployment(name, "") + fmt.Sprintf(`
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: %[1]s, namespace: default}
spec:
  scaleTargetRef: {name: %[1]s}
  pollingInterval: 1
  cooldownPeriod: 1
  maxReplicaCount: 2
  triggers: [{type: metrics-api, metadata: {url: %[2]q, valueLocation: length, targetValue: "1"}}]`, name, q.url))
}

// cycle takes the workload from zero to two, which needs the HPA and so all three programs, and back.
func (q *queue) cycle(c kit.Cluster, name string) {
	c.T.Helper()
	awaitReplicas(c, name, 0)
	q.length.Store(2)
	awaitReplicas(c, name, 2)
	q.length.Store(0)
	awaitReplicas(c, name, 0)
}

func replicas(c kit.Cluster, name string) int64 {
	count, _, _ := unstructured.NestedInt64(c.Object("Deployment default/"+name).Object, "spec", "replicas")
	return count
}

func awaitReplicas(c kit.Cluster, name string, want int64) {
	c.T.Helper()
	c.Eventually(fmt.Sprintf("%s has %d replicas", name, want), func() bool { return replicas(c, name) == want })
}

// readQueue is the request that the HPA controller sends.
func readQueue(c kit.Cluster) error {
	return c.Clientset.RESTClient().Get().AbsPath("/apis/external.metrics.k8s.io/v1beta1/namespaces/default/s0-metric-api-length").
		Param("labelSelector", "scaledobject.keda.sh/name=worker").MaxRetries(0).Do(context.Background()).Error()
}

func kedaPods(c kit.Cluster) string {
	return c.Kubectl("get", "pods", "-n", "keda", "-o", "jsonpath={range .items[*]}{.metadata.name} {..restartCount} {end}")
}

// errorCounters returns the lines of a KEDA program's metrics that count an error.
func errorCounters(c kit.Cluster, app string) []string {
	pod := c.Kubectl("get", "pods", "-n", "keda", "-l", "app="+app, "-o", "jsonpath={.items[0].metadata.name}")
	metrics := c.Kubectl("get", "--raw", "/api/v1/namespaces/keda/pods/"+pod+":8080/proxy/metrics")
	require.Contains(c.T, metrics, "go_goroutines")
	return regexp.MustCompile(`(?m)^keda_\w*error\w*(\{.*\})? [1-9].*$`).FindAllString(metrics, -1)
}

func TestKEDAFromALeftoverToAPurge(t *testing.T) {
	c := startSandbox(t, "loopback", sandbox.Options{})
	c.Plant(kit.KEDALeftovers)
	enabled := c.Change(0, "enable", "keda").Addons[0]
	assert.Equal(t, []string{"keda", node.KEDAVersion}, []string{enabled.Namespace, enabled.Version})
	assert.Equal(t, []report.Proof{
		{Name: "admission", Verdict: addon.Passed}, {Name: "adapter", Verdict: addon.Passed}, {Name: "operator", Verdict: addon.Passed},
	}, enabled.Proofs)
	c.Quiet(func() { c.Change(0, "enable", "keda") })
	for _, app := range []string{"keda-operator", "keda-admission-webhooks"} {
		assert.Empty(t, errorCounters(c, app), "the proofs raise no counter of %s", app)
	}

	q := startQueue(t)
	q.plant(c, "worker")
	q.cycle(c, "worker")
	c.Addonctl(0, "doctor", "scaledobject/worker", "-n", "default")

	step(t, c, "the certificate is rotated, and no read fails", func(t *testing.T, c kit.Cluster) { rotateKEDA(t, c, q) })

	step(t, c, "a disable strands nothing", func(t *testing.T, c kit.Cluster) {
		refusal := kit.Finding(t, addon.StillNeeded, c.Change(1, "disable", "keda").Addons...)
		assert.Contains(t, refusal.Message, "woken by --force: Deployment default/worker")
		uid := c.Object("ScaledObject default/worker").GetUID()
		c.Change(0, "disable", "keda", "--force")
		assert.EqualValues(t, 2, replicas(c, "worker"), "the count from before KEDA")
		assert.Empty(t, c.Object("ScaledObject default/worker").GetFinalizers())
		c.Kubectl("delete", "namespace", "keda", "--timeout=2m")

		c.Change(0, "enable", "keda")
		assert.Equal(t, uid, c.Object("ScaledObject default/worker").GetUID())
		q.cycle(c, "worker")
	})

	step(t, c, "a purge exports, and does not hang", func(t *testing.T, c kit.Cluster) {
		purged := c.Change(0, "disable", "keda", "--force", "--purge", "--yes")
		assert.Nil(t, c.Find("CustomResourceDefinition scaledobjects.keda.sh"))
		assert.EqualValues(t, 2, replicas(c, "worker"))
		assert.Contains(t, c.Addonctl(0, "backup", "show", purged.Backups[0]).Stdout, "valueLocation")
	})
}

func rotateKEDA(t *testing.T, c kit.Cluster, q *queue) {
	certificate := func() string {
		return c.Kubectl("get", "secret", "-n", "keda", "kedaorg-certs", "-o", `jsonpath={.data.tls\.crt}`)
	}
	q.length.Store(2)
	awaitReplicas(c, "worker", 2)
	first, pods, since := certificate(), kedaPods(c), time.Now()
	throughout(c, func() {
		c.Change(0, "update", "keda", "--set", "certificates.lifetime=90s")
		c.Eventually("the certificate is renewed", func() bool {
			c.Change(0, "reconcile", "keda")
			return certificate() != first
		})
		c.Change(0, "update", "keda", "--unset", "certificates.lifetime")
		assert.Equal(t, pods, kedaPods(c), "no pod restarts")
	}, readQueue)
	var events corev1.EventList
	require.NoError(t, c.List(t.Context(), &events, client.MatchingFields{"reason": "FailedGetExternalMetric"}))
	assert.False(t, slices.ContainsFunc(events.Items, func(e corev1.Event) bool { return e.LastTimestamp.After(since) }), events.Items)

	// Only a new connection shows that the operator has loaded the new CA. A rotation replaces no pod, so this is not part of it.
	c.Kubectl("rollout", "restart", "-n", "keda", "deployment/keda-operator-metrics-apiserver")
	c.Kubectl("rollout", "status", "-n", "keda", "deployment/keda-operator-metrics-apiserver", "--timeout=3m")
	c.Eventually("the new adapter answers", func() bool { return readQueue(c) == nil })
	c.Addonctl(0, "status", "keda")
	q.length.Store(0)
	awaitReplicas(c, "worker", 0)
}

// An upgrade of the control plane once came with add-on settings that omitted everything, and so uninstalled VPA and KEDA.
func TestTheIncident(t *testing.T) {
	c := startSandbox(t, "upgrade", sandbox.Options{Kubernetes: "1.33"})
	mayListSecrets := func() bool {
		return c.TryKubectl("", "auth", "can-i", "list", "secrets", "-A", "--as=system:serviceaccount:kube-system:addonctl-manager").Code == 0
	}
	c.Change(0, "manager", "install", "--image", node.ManagerImage, "--set", "replicas=1")
	enable(c, 0)
	assert.False(t, mayListSecrets(), "the manager has KEDA's rights only once KEDA is enabled")
	assert.NotContains(t, kit.Codes(c.Change(0, "enable", "keda").Addons...), addon.ManagerLacksRights)
	assert.True(t, mayListSecrets())
	q := startQueue(t)
	q.plant(c, "worker")
	awaitReplicas(c, "worker", 0)

	c.StopPlane()
	require.NoError(t, c.StartPlane(t.Context(), "1.34"))
	for _, name := range []string{"vpa", "keda"} {
		c.Pipe("{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: "+name+"}, spec: {}}", "replace", "-f", "-")
	}
	c.Eventually("VPA has followed the cluster", func() bool { return c.Addon("vpa").Status.Version == "1.6.0" })
	c.AwaitPhase("vpa", v1alpha1.PhaseReady)
	c.AwaitPhase("keda", v1alpha1.PhaseReady)
	c.Workload("shop")
	q.cycle(c, "worker")
	c.AwaitResized("shop")

	step(t, c, "the manager repairs KEDA under its own rights", func(_ *testing.T, c kit.Cluster) {
		const api = "APIService v1beta1.external.metrics.k8s.io"
		c.Remove(api)
		c.Eventually("the API answers again", func() bool { return c.Find(api) != nil && readQueue(c) == nil })
	})
	step(t, c, "enabled: false from Git wakes the workload", func(t *testing.T, c kit.Cluster) {
		c.Edit("Addon keda", `{"spec": {"enabled": false}}`)
		c.AwaitPhase("keda", v1alpha1.PhaseDisabled)
		assert.EqualValues(t, 2, replicas(c, "worker"))
		c.Change(0, "disable", "keda")
		assert.False(t, mayListSecrets())
	})
}
