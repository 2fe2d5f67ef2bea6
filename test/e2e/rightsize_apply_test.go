package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
)

// The requests of the workloads, and what VPA recommends for a pod that does nothing.
const (
	tooMuch   = "100m 400Mi"
	tooLittle = "1m 1Mi"
	rightSize = "25m 250Mi"
	// nothing has the QoS class BestEffort, which no resize can enter or leave.
	nothing = "0 0"
)

func TestRightSizing(t *testing.T) {
	c := start(t)
	// The updater leaves a young pod alone while the bounds are wide, and they narrow only over days.
	enable(c, 0, "--set", "updater.extraArgs.in-recommendation-bounds-eviction-lifetime-threshold=1s")
	gated := strings.Replace(sized("fragile", tooMuch), "{containers:", "{readinessGates: [{conditionType: "+keepsUp+"}], containers:", 1)
	c.Plant(sized("oversized", tooMuch) + sized("starved", tooLittle) + sized("mixed", "100m 1Mi") + gated)
	c.Plant(strings.Replace(sized("bare", tooLittle), "{requests: {cpu: 1m, memory: 1Mi}}", "{}", 1))
	failWhenShrunk(c, "fragile")
	step(t, c, "they are observed and reported", observeAndReport)
	step(t, c, "with a short history only requests rise, and a killed apply is finished", applyRises)
	step(t, c, "one shrinks, and one that fails is stepped back", applyReductions)
	step(t, c, "undo restores all", undoAll)
}

func sized(name, requests string) string {
	cpu, memory, _ := strings.Cut(requests, " ")
	return strings.Replace(kit.Deployment(name, "labels: {app: "+name+"}"), "cpu: 1m, memory: 1Mi", "cpu: "+cpu+", memory: "+memory, 1)
}

const keepsUp = "example.com/keeps-up"

// failWhenShrunk plays a program that cannot keep up with less than 50m. It reports that through its pods' readiness gate.
func failWhenShrunk(c kit.Cluster, app string) {
	ctx, stop := context.WithCancel(context.Background())
	var playing sync.WaitGroup
	c.T.Cleanup(func() {
		stop()
		playing.Wait()
	})
	api := c.Clientset.CoreV1().Pods("default")
	playing.Go(func() {
		for ticks := time.Tick(300 * time.Millisecond); ctx.Err() == nil; <-ticks {
			// What fails is tried again at the next tick.
			pods, _ := api.List(ctx, metav1.ListOptions{LabelSelector: "app=" + app})
			for i := range pods.Items {
				pod, status := &pods.Items[i], corev1.ConditionTrue
				if pod.Spec.Containers[0].Resources.Requests.Cpu().MilliValue() < 50 {
					status = corev1.ConditionFalse
				}
				if !hasCondition(pod, keepsUp, status) {
					patch := fmt.Appendf(nil, `{"status":{"conditions":[{"type":%q,"status":%q}]}}`, keepsUp, status)
					_, _ = api.Patch(ctx, pod.Name, types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "status")
				}
			}
		}
	})
}

func hasCondition(pod *corev1.Pod, kind corev1.PodConditionType, status corev1.ConditionStatus) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind && c.Status == status })
}

// runningSizes lists the requests with which the node runs each pod.
func runningSizes(c kit.Cluster, app string) (sizes []string) {
	for _, pod := range c.Pods(app) {
		for _, status := range pod.Status.ContainerStatuses {
			requests := ptr.Deref(status.Resources, corev1.ResourceRequirements{}).Requests
			sizes = append(sizes, fmt.Sprint(requests.Cpu(), " ", requests.Memory()))
		}
	}
	return sizes
}

func assertSize(c kit.Cluster, app, size string) {
	c.T.Helper()
	assert.Equal(c.T, []string{size, size}, runningSizes(c, app), app)
}

func awaitReady(c kit.Cluster, apps ...string) {
	for _, app := range apps {
		c.Eventually(app+" is ready", func() bool {
			pods := c.Pods(app)
			return len(pods) == 2 && hasCondition(&pods[0], corev1.PodReady, "True") && hasCondition(&pods[1], corev1.PodReady, "True")
		})
	}
}

func vpaMode(c kit.Cluster, name string) string {
	return c.Kubectl("get", "vpa", "-n", "default", name, "-o", "jsonpath={.spec.updatePolicy.updateMode}")
}

func outcomesOf(result report.Sizing) map[string]report.Outcome {
	outcomes := map[string]report.Outcome{}
	for _, w := range result.Workloads {
		outcomes[w.Object.Name] = w.Outcome
	}
	return outcomes
}

func observeAndReport(t *testing.T, c kit.Cluster) {
	awaitReady(c, "oversized", "starved", "mixed", "fragile", "bare")
	observed := kit.JSON[report.Sizing](c, 0, "rightsize", "observe", "-n", "default")
	require.Len(t, observed.With(report.Created), 5)
	c.Eventually("each has a recommendation", func() bool {
		return strings.Count(c.Kubectl("get", "vpa", "-n", "default", "-o", "jsonpath={..target.cpu}"), "25m") == 5
	})
	type advised struct {
		Workloads []struct {
			VPA        string
			Containers []struct{ Advice map[string]string }
		}
	}
	workloads := kit.JSON[advised](c, 0, "rightsize", "report", "-n", "default", "--min-history=0").Workloads
	require.Len(t, workloads, 5)
	for _, w := range workloads {
		assert.Equal(t, map[string]string{"cpu": "25m", "memory": "250Mi"}, w.Containers[0].Advice, w.VPA)
	}
}

func applyRises(t *testing.T, c kit.Cluster) {
	plan := c.Addonctl(0, "rightsize", "apply", "-n", "default", "--dry-run").Stdout
	t.Log(plan)
	assert.Equal(t, 2, strings.Count(plan, "resize in place: "), plan)
	assert.Contains(t, plan, "evict: bare-")
	assert.Equal(t, "Off", vpaMode(c, "starved"))

	killed := programs.AddonctlCommand(t, c.Kubeconfig, "rightsize", "apply", "-n", "default", "--yes", "--parallel=3")
	require.NoError(t, killed.Start())
	c.Eventually("a VPA acts", func() bool { return strings.Contains(vpaMode(c, "starved")+vpaMode(c, "bare"), "InPlace") })
	require.NoError(t, killed.Process.Kill())
	require.Error(t, killed.Wait())

	result := kit.JSON[report.Sizing](c, 0, "rightsize", "apply", "-n", "default", "--yes", "--soak=2s", "--parallel=3")
	assert.Equal(t, map[string]report.Outcome{
		"starved": report.Applied, "mixed": report.Applied, "bare": report.Applied, "oversized": report.LeftOut, "fragile": report.LeftOut,
	}, outcomesOf(result))
	assertSize(c, "starved", rightSize)
	assertSize(c, "bare", rightSize)
	assertSize(c, "mixed", "100m 250Mi")
	assertSize(c, "oversized", tooMuch)
}

func applyReductions(t *testing.T, c kit.Cluster) {
	// The soak must outlast the time that the node needs to report an unready pod.
	soak := "--soak=10s"
	if onRealNodes() {
		soak = "--soak=2m"
	}
	// The two are alike, so they go by name.
	apply := []string{"rightsize", "apply", "-n", "default", "--yes", "--min-history=0"}
	hurt := c.Addonctl(1, append(apply, soak)...)
	t.Log(hurt.Stderr, hurt.Stdout)
	assert.Contains(t, hurt.Stdout, "stepped back: Deployment default/fragile")
	assert.Contains(t, hurt.Stdout, "has been unready")
	assert.Equal(t, "Off Off", vpaMode(c, "fragile")+" "+vpaMode(c, "oversized"), "it has stopped before the next")
	assertSize(c, "fragile", tooMuch)
	awaitReady(c, "fragile")

	rest := outcomesOf(kit.JSON[report.Sizing](c, 0, append(apply, "--soak=2s")...))
	assert.Equal(t, []report.Outcome{report.Applied, report.LeftOut}, []report.Outcome{rest["oversized"], rest["fragile"]})
	assertSize(c, "oversized", rightSize)
}

func undoAll(t *testing.T, c kit.Cluster) {
	killed := programs.AddonctlCommand(t, c.Kubeconfig, "rightsize", "undo", "-n", "default")
	require.NoError(t, killed.Start())
	c.Eventually("undo has begun", func() bool { return vpaMode(c, "oversized") == "Off" })
	require.NoError(t, killed.Process.Kill())
	_ = killed.Wait() // On a slow machine it may have ended by itself.

	undone := c.Addonctl(0, "rightsize", "undo", "-n", "default")
	t.Log(undone.Stderr, undone.Stdout)
	earlier := map[string]string{"oversized": tooMuch, "starved": tooLittle, "mixed": "100m 1Mi", "fragile": tooMuch, "bare": nothing}
	for app, size := range earlier {
		assertSize(c, app, size)
		assert.Equal(t, "Off", vpaMode(c, app))
		assert.NotRegexp(t, "rightsize-undo|containerPolicies", c.Text("VerticalPodAutoscaler default/"+app))
	}
	c.Kubectl("delete", "deployment", "-n", "default", "mixed")
	c.Eventually("a VPA goes with its workload", func() bool { return c.Find("VerticalPodAutoscaler default/mixed") == nil })
	c.Addonctl(0, "rightsize", "undo", "-n", "default", "--remove")
	assert.Empty(t, c.Kubectl("get", "vpa", "-n", "default", "-o", "name"))
}
