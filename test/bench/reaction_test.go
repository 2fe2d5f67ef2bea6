package bench

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// BenchmarkReaction measures the three reactions that may take half a minute.
func BenchmarkReaction(b *testing.B) {
	const rounds, bound = 3, 30
	c := kit.Start(b, sandbox.Options{Workloads: sandbox.RealPrograms, Kubernetes: "1.33"})
	c.Addonctl(0, "enable", "vpa")

	leases, err := c.Clientset.CoordinationV1().Leases(kit.System).Watch(b.Context(),
		metav1.ListOptions{FieldSelector: "metadata.name=addonctl-vpa"})
	require.NoError(b, err)
	defer leases.Stop()
	update := programs.AddonctlCommand(b, c.Kubeconfig, "update", "vpa", "--set", "recommender.podLabels.changed=yes")
	require.NoError(b, update.Start())
	<-leases.ResultChan()
	c.Eventually("the update has begun", func() bool { return c.Addon("vpa").Generation > 1 })
	require.NoError(b, update.Process.Kill())
	_ = update.Wait() // It was killed.
	require.NotNil(b, c.Find("Lease kube-system/addonctl-vpa"), "the kill came after the writes")
	var recovery samples
	recovery.time(func() { c.Addonctl(0, "reconcile") })
	figure("seconds to finish and prove a killed update", recovery[0], bound, "with the wait for its Lease")

	c.StartManager()
	var holds samples
	for range rounds {
		// Just after a proof at rest, the next one is furthest away.
		atRest := time.Now().Add(5 * time.Second)
		c.Eventually("the manager has proven at rest", func() bool { return slices.ContainsFunc(c.Requests(atRest), sandbox.Write.DryRun) })
		c.Firewall("8000")
		holds.time(func() { c.Eventually("evictions are held", func() bool { return c.Find(kit.Evictions) == nil }) })
		c.Firewall("")
		c.Eventually("they are granted again", func() bool { return c.Find(kit.Evictions) != nil })
		c.AwaitPhase("vpa", v1alpha1.PhaseReady)
	}
	figure("seconds until evictions are held behind a firewall", slices.Max(holds), bound, "the longest of %d", rounds)

	c.StopPlane()
	require.NoError(b, c.StartPlane(b.Context(), "1.34"))
	var upgrade samples
	upgrade.time(func() {
		c.Eventually("VPA 1.6.0 is proven", func() bool {
			status := c.Addon("vpa").Status
			return status.Version == "1.6.0" && status.Phase == v1alpha1.PhaseReady
		})
	})
	figure("seconds from a cluster upgrade to a proven new VPA", upgrade[0], bound, "1.33 to 1.34")
}
