package kit

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// Brisk are flags that make VPA act within seconds, not minutes.
var Brisk = []string{"--set", "recommender.extraArgs.recommender-interval=1s,updater.extraArgs.updater-interval=2s"}

// PodSpec asks for less than VPA ever recommends.
const PodSpec = `{containers: [{name: main, image: "` + node.IdleImage + `", resources: {requests: {cpu: 1m, memory: 1Mi}}}]}`

// Deployment is two such pods in the namespace default, with more metadata.
func Deployment(name, metadata string) string {
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s, namespace: default, %[2]s}
spec: {replicas: 2, selector: {matchLabels: {app: %[1]s}}, template: {metadata: {labels: {app: %[1]s}}, spec: %[3]s}}
---`, name, metadata, PodSpec)
}

// VPA targets an object of the same name.
func VPA(name, apiVersion, kind string) string {
	return fmt.Sprintf(`
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: %[1]s, namespace: default}
spec: {targetRef: {apiVersion: %[2]s, kind: %[3]s, name: %[1]s}, updatePolicy: {updateMode: Recreate}}
---`, name, apiVersion, kind)
}

// Workload starts a Deployment with too small requests, and then its VPA.
func (c Cluster) Workload(name string) {
	c.T.Helper()
	c.Plant(Deployment(name, ""))
	c.AwaitRunning(name)
	c.Plant(VPA(name, "apps/v1", "Deployment"))
}

// Pods lists the pods with the label app in the namespace default, without those that are terminating.
func (c Cluster) Pods(app string) []corev1.Pod {
	c.T.Helper()
	var pods corev1.PodList
	require.NoError(c.T, c.List(c.T.Context(), &pods, client.InNamespace("default"), client.MatchingLabels{"app": app}))
	return slices.DeleteFunc(pods.Items, func(p corev1.Pod) bool { return p.DeletionTimestamp != nil })
}

// AwaitRunning waits for two running pods.
func (c Cluster) AwaitRunning(app string) {
	c.T.Helper()
	c.Eventually(app+" runs", func() bool {
		return len(slices.DeleteFunc(c.Pods(app), func(p corev1.Pod) bool { return p.Status.Phase != corev1.PodRunning })) >= 2
	})
}

// Resized reports whether VPA has raised the requests of one of the pods.
func (c Cluster) Resized(app string) bool {
	c.T.Helper()
	return slices.ContainsFunc(c.Pods(app), func(p corev1.Pod) bool {
		return p.Annotations["vpaUpdates"] != "" && p.Spec.Containers[0].Resources.Requests.Cpu().MilliValue() > 1
	})
}

// AwaitResized waits for Resized.
func (c Cluster) AwaitResized(app string) {
	c.T.Helper()
	c.Eventually(app+" is resized", func() bool { return c.Resized(app) })
}

// EvictionsSince counts the evictions that were asked for, by whether the API server granted them.
func (c Cluster) EvictionsSince(since time.Time) (granted, forbidden int) {
	c.T.Helper()
	writes, err := c.Writes(since)
	require.NoError(c.T, err)
	for _, w := range slices.DeleteFunc(writes, func(w sandbox.Write) bool { return w.Object.Subresource != "eviction" }) {
		if w.Response.Code < 300 {
			granted++
		} else if w.Response.Code == 403 {
			forbidden++
		}
	}
	return granted, forbidden
}
