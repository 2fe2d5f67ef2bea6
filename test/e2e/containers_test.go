package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/programs"
)

const recommender = "Deployment kube-system/vpa-recommender"

func TestInContainers(t *testing.T) {
	needRealNodes(t)
	c := start(t)
	step(t, c, "one enable over a stale webhook ends with a container resized", enableOverAStaleWebhook)
	step(t, c, "a container is resized in place", resizeInPlace)
	step(t, c, "a pull fails and then works", pullFailsAndThenWorks)
	step(t, c, "a limit of 8Mi is rolled back", runOutOfMemory)
	step(t, c, "a proven limit that turns out too low is rolled back by a later pass", runOutOfMemoryAfterTheProof)
}

// grown reports whether the kubelet runs the pod's container with more than kit.PodSpec asks for.
func grown(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool {
		return s.State.Running != nil && s.Resources != nil && s.Resources.Requests.Cpu().MilliValue() > 10
	})
}

func enableOverAStaleWebhook(t *testing.T, c kit.Cluster) {
	c.Plant(staleWebhook)
	enable(c, 0)
	assert.NotContains(t, c.Text(kit.Webhook), "legacy")
	c.Workload("shop")
	c.AwaitResized("shop")
	c.Eventually("the kubelet has applied the new requests", func() bool { return slices.ContainsFunc(c.Pods("shop"), grown) })
}

func resizeInPlace(t *testing.T, c kit.Cluster) {
	c.Plant(kit.Deployment("cache", ""))
	c.AwaitRunning("cache")
	containers := func() []string {
		var ids []string
		for _, pod := range c.Pods("cache") {
			require.Len(t, pod.Status.ContainerStatuses, 1, "%s is new", pod.Name)
			ids = append(ids, pod.Status.ContainerStatuses[0].ContainerID)
		}
		return ids
	}
	before := containers()
	require.False(t, slices.ContainsFunc(c.Pods("cache"), grown))
	c.Plant(strings.Replace(kit.VPA("cache", "apps/v1", "Deployment"), "Recreate", "InPlaceOrRecreate", 1))
	c.Eventually("the kubelet has applied the new requests", func() bool { return slices.ContainsFunc(c.Pods("cache"), grown) })
	assert.ElementsMatch(t, before, containers(), "no container was restarted or replaced")
}

func pullFailsAndThenWorks(t *testing.T, c kit.Cluster) {
	needLoader(t)
	// The nodes keep the images of earlier runs.
	tag := fmt.Sprint("run-", time.Now().Unix())
	image := absentRepository + ":" + tag
	archive := recommenderArchive(c, c.Addon("vpa").Status.Version, image)

	var output strings.Builder
	update := programs.AddonctlCommand(t, c.Kubeconfig, "update", "vpa", "--timeout=10m",
		"--set", "recommender.image.repository="+absentRepository, "--set", "recommender.image.tag="+tag)
	update.Stdout, update.Stderr = &output, &output
	require.NoError(t, update.Start())
	ended := make(chan error, 1)
	go func() { ended <- update.Wait() }()

	// The kubelet pulls again after 10 s, and then after 20 s more.
	c.Eventually("the kubelet has tried three times", func() bool { return len(ended) > 0 || pulls(c, image) >= 3 })
	load(c, archive)
	err := <-ended
	require.NoError(t, err, output.String())
	assert.Contains(t, c.Text(recommender), image)
	assert.Equal(t, v1alpha1.PhaseReady, c.State(0, "vpa").Phase)
}

func pulls(c kit.Cluster, image string) int32 {
	events, err := c.Clientset.CoreV1().Events(kit.System).List(c.T.Context(), metav1.ListOptions{FieldSelector: "reason=Pulling"})
	require.NoError(c.T, err)
	var count int32
	for _, event := range events.Items {
		if strings.Contains(event.Message, image) {
			count += event.Count
		}
	}
	return count
}

func runOutOfMemory(t *testing.T, c kit.Cluster) {
	// The kernel may kill the recommender before or after the proof, so either exit status is right.
	programs.Addonctl(t, c.Kubeconfig, "update", "vpa", "--set", "recommender.resources.limits.memory=8Mi")
	awaitLimitRolledBack(t, c)
}

func runOutOfMemoryAfterTheProof(t *testing.T, c kit.Cluster) {
	c.Change(0, "update", "vpa", "--set", "recommender.resources.limits.memory=40Mi")
	// The recommender caches every ReplicationController, and these outgrow its limit.
	ballast := corev1.Container{Name: "main", Image: node.IdleImage, Args: []string{strings.Repeat("x", 1<<20)}}
	for i := range 40 {
		require.NoError(t, c.Create(t.Context(), &corev1.ReplicationController{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: fmt.Sprint("ballast-", i)},
			Spec: corev1.ReplicationControllerSpec{Replicas: new(int32), Template: &corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "ballast"}},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{ballast}},
			}},
		}))
	}
	awaitLimitRolledBack(t, c)
}

func awaitLimitRolledBack(t *testing.T, c kit.Cluster) {
	c.Eventually("a pass has taken the limit back", func() bool {
		programs.Addonctl(t, c.Kubeconfig, "reconcile", "vpa")
		return c.Kubectl("get", "-n", kit.System, "deployment/vpa-recommender", "-o", "jsonpath={.spec.template..limits}") == ""
	})
	assert.Contains(t, kit.Finding(t, addon.ChangeRolledBack, c.State(1, "vpa")).Message, "CrashLoop")
	c.Change(0, "rollback", "vpa")
	assert.Equal(t, v1alpha1.PhaseReady, c.State(0, "vpa").Phase)
}
