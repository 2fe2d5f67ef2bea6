package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// BenchmarkObserve compares observe, which also reads the workloads and their pods, with kubectl create of the VPAs that it makes.
func BenchmarkObserve(b *testing.B) {
	const count, namespace = 1000, "shop"
	c := kit.Start(b, sandbox.Options{})
	c.Addonctl(0, "enable", "vpa", "--no-wait", "--set", "updater.enabled=false,admissionController.enabled=false")
	c.Kubectl("create", "namespace", namespace)
	c.Kubectl("create", "serviceaccount", "-n", namespace, "default")
	var creates errgroup.Group
	creates.SetLimit(16)
	for i := range count {
		creates.Go(func() error { return workload(c, namespace, fmt.Sprint("app-", i)) })
	}
	require.NoError(b, creates.Wait())
	// take deletes the VPAs, and returns them as a user would write them.
	take := func() string {
		var manifest strings.Builder
		all := c.All(client.InNamespace(namespace), "VerticalPodAutoscaler")
		require.Len(b, all, count)
		for _, vpa := range all {
			vpa.SetResourceVersion("")
			vpa.SetManagedFields(nil)
			data, err := vpa.MarshalJSON()
			require.NoError(b, err)
			manifest.Write(data)
		}
		require.NoError(b, c.DeleteAllOf(b.Context(), kit.Named("VerticalPodAutoscaler"), client.InNamespace(namespace)))
		awaitCalm(c)
		return manifest.String()
	}
	var observe, kubectl samples
	for range 3 {
		take()
		observe.time(func() { c.Addonctl(0, "rightsize", "observe", "-n", namespace) })
		manifest := take()
		kubectl.time(func() { c.Pipe(manifest, "create", "-f", "-") })
	}
	figure("observe on 1,000 workloads / kubectl create", observe.median()/kubectl.median(), 0.5,
		"%.1f s / %.1f s", observe.median(), kubectl.median())
}
