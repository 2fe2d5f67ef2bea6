package bench

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// measuredWorkload is a workload whose VPA has a recommendation, and a checkpoint with the buckets of a week.
func measuredWorkload(c kit.Cluster, namespace, name string) error {
	if err := workload(c, namespace, name); err != nil {
		return err
	}
	const amounts = `{"cpu": "120m", "memory": "297164212"}`
	status := fmt.Sprintf(`{"status": {"recommendation": {"containerRecommendations": [{"containerName": "main",
		"target": %s, "uncappedTarget": %[1]s, "lowerBound": %[1]s, "upperBound": %[1]s}]}}}`, amounts)
	vpa := kit.Named("VerticalPodAutoscaler " + namespace + "/" + name)
	if err := c.Status().Patch(c.T.Context(), vpa, client.RawPatch(types.MergePatchType, []byte(status))); err != nil {
		return err
	}
	histogram := func(buckets int) string {
		var weights []string
		for i := range buckets {
			weights = append(weights, fmt.Sprintf(`"%d": %d`, i, 10000/(i+1)))
		}
		return fmt.Sprintf(`{totalWeight: 1234.5, referenceTimestamp: "2026-03-09T00:00:00Z", bucketWeights: {%s}}`, strings.Join(weights, ", "))
	}
	return c.Create(c.T.Context(), c.Parse(fmt.Sprintf(`{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscalerCheckpoint,
		metadata: {namespace: %s, name: %s-main}, spec: {vpaObjectName: %[2]s, containerName: main},
		status: {firstSampleStart: "2026-03-01T00:00:00Z", lastSampleStart: "2026-03-09T00:00:00Z", totalSamplesCount: 34560,
			cpuHistogram: %s, memoryHistogram: %s}}`, namespace, name, histogram(20), histogram(8)))[0])
}

func BenchmarkReport(b *testing.B) {
	c := kit.Start(b, sandbox.Options{})
	c.Addonctl(0, "enable", "vpa", "--no-wait", "--set", "updater.enabled=false,admissionController.enabled=false")
	run := func(seconds *samples, status int, args ...string) (peakMiB float64) {
		cmd := programs.AddonctlCommand(b, c.Kubeconfig, append(args, "-A", "--timeout=10m")...)
		seconds.time(func() { _ = cmd.Run() })
		require.Equal(b, status, cmd.ProcessState.ExitCode())
		return float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	}
	made := 0
	measure := func(count int) (report, doctor float64) {
		populate(c, made, count, measuredWorkload)
		made = count
		var reports, doctors samples
		for range 3 {
			run(&reports, 0, "rightsize", "report", "-o", "json")
			run(&doctors, 1, "doctor", "-o", "json") // No pod runs here, so it has findings.
		}
		return reports.median(), doctors.median()
	}
	small, _ := measure(1000)
	large, doctor := measure(10000)
	figure("rightsize report -A on 10,000 workloads / doctor -A", large/doctor, 1.5, "%.1f s / %.1f s", large, doctor)
	figure("rightsize report -A on 10,000 workloads / on 1,000", large/small, 12, "%.1f s / %.2f s", large, small)
	for _, format := range []string{"text", "json", "yaml", "csv", "markdown", "html"} {
		var seconds samples
		peak := run(&seconds, 0, "rightsize", "report", "-o", format)
		figure("peak MiB of that report as "+format, peak, 500, "resident, in %.1f s", seconds.median())
	}
}
