package e2e

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/test/internal/kit"
)

func atMostOneUpdater(c kit.Cluster) error {
	pods, err := c.Clientset.CoreV1().Pods("").List(c.T.Context(), metav1.ListOptions{})
	if err == nil {
		updaters := slices.DeleteFunc(pods.Items, func(p corev1.Pod) bool { return p.Spec.Containers[0].Name != "updater" })
		assert.LessOrEqual(c.T, len(updaters), 1)
	}
	return err
}

func TestTakeOverFromARunningInstall(t *testing.T) {
	for name, earlier := range map[string]kit.Earlier{"script": kit.Script, "chart": kit.Chart} {
		t.Run(name, func(t *testing.T) {
			c := start(t)
			c.Install(earlier)
			c.Change(0, "enable", "metrics-server", "--no-wait")
			c.Workload("before")
			c.AwaitResized("before")
			uid := c.Object("VerticalPodAutoscaler default/before").GetUID()
			kit.Finding(t, addon.TakeOverNeeded, c.Change(1, "enable", "vpa").Addons...)

			throughout(c, func() {
				undone := c.Change(1, "enable", "vpa", "--take-over", "--set", "recommender.extraArgs.v=two")
				assert.Contains(t, kit.Finding(t, addon.TakeOverUndone, undone.Addons...).Message, `invalid argument "two"`)
				c.Eventually("the old webhook answers again", func() bool { return askWebhook(c) == nil })
				c.Change(0, "enable", "vpa", "--take-over", "--unset", "recommender.extraArgs.v")
			}, atMostOneUpdater)

			c.Workload("after")
			c.AwaitResized("after")
			assert.Equal(t, uid, c.Object("VerticalPodAutoscaler default/before").GetUID())
			require.Len(t, c.All(client.MatchingLabels{}, "MutatingWebhookConfiguration"), 1)
			assert.NotContains(t, c.Kubectl("get", "pods", "-A", "-o", "jsonpath={..image}"), ":"+earlier.Version)
			assert.Empty(t, kit.Codes(c.State(0, "vpa")))
		})
	}
}
