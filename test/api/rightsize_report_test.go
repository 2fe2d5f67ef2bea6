package api

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

const oversizedWeb = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: default}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: app
          image: example.com/web:1
          resources:
            requests:
              cpu: 1 # a guess
              memory: 1Gi
`

// sizeReport is the part of the JSON that is documented.
type sizeReport struct {
	Workloads []struct {
		VPA, Confidence, Verdict string
		HistoryDays              float64
		Containers               []struct{ Advice, Withheld map[string]string }
	}
	Total  struct{ CPUMillis, MemoryBytes int64 }
	Unread []string
}

func TestAReportFollowsTheClusterUntilItsPatchIsApplied(t *testing.T) {
	t.Parallel()
	c := kit.Start(t, sandbox.Options{})
	report := func(flags ...string) sizeReport {
		r := kit.JSON[sizeReport](c, 0, append([]string{"rightsize", "report", "-n", "default"}, flags...)...)
		require.Len(t, r.Workloads, 1)
		return r
	}
	manifest := filepath.Join(t.TempDir(), "web.yaml")
	require.NoError(t, os.WriteFile(manifest, []byte(oversizedWeb), 0o644))
	c.Kubectl("apply", "-f", manifest)
	assert.Equal(t, "NoVPA", report().Workloads[0].Verdict, "before VPA is installed")
	assert.Contains(t, c.Addonctl(2, "rightsize", "report", "-n", "deflaut").Stderr, `no namespace "deflaut"`)

	c.Addonctl(0, "enable", "vpa", "--no-wait", "--set", "updater.enabled=false,admissionController.enabled=false")
	c.Plant(kit.VPA("web", "apps/v1", "Deployment"))
	c.Kubectl("patch", "vpa", "web", "--subresource=status", "--type=merge", "-p",
		`{"status": {"recommendation": {"containerRecommendations": [{"containerName": "app", "target": {"cpu": "120m", "memory": "300Mi"}}]}}}`)
	young := report()
	assert.Equal(t, "low", young.Workloads[0].Confidence)
	assert.Contains(t, young.Workloads[0].Containers[0].Withheld["cpu"], "needs 7d of history")
	assert.Zero(t, young.Total)

	now := time.Now().UTC()
	c.Plant(fmt.Sprintf(`{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscalerCheckpoint,
		metadata: {name: web-app, namespace: default}, spec: {vpaObjectName: web, containerName: app},
		status: {firstSampleStart: %q, lastSampleStart: %q, totalSamplesCount: 35000}}`,
		now.Add(-197*time.Hour).Format(time.RFC3339), now.Format(time.RFC3339)))
	var seasoned sizeReport
	c.Quiet(func() { seasoned = report() })
	assert.InDelta(t, 8.2, seasoned.Workloads[0].HistoryDays, 0.01)
	assert.Equal(t, map[string]string{"cpu": "120m", "memory": "300Mi"}, seasoned.Workloads[0].Containers[0].Advice)
	assert.EqualValues(t, -2640, seasoned.Total.CPUMillis)

	dump, saved := filepath.Join(t.TempDir(), "dump.yaml"), filepath.Join(t.TempDir(), "snapshot.json")
	require.NoError(t, os.WriteFile(dump, []byte(c.Kubectl("get", "deploy,vpa,vpacheckpoint", "-o", "yaml")), 0o644))
	assert.Equal(t, seasoned, report("-f", dump))
	c.Addonctl(1, "doctor", "-n", "default", "--save", saved) // No recommender runs here.
	assert.Equal(t, seasoned, kit.JSON[sizeReport](c, 0, "rightsize", "report", "-f", saved), "without the Deployments of kube-system")
	c.Addonctl(2, "rightsize", "report", "-f", saved, "-n", "kube-system")

	c.Kubectl("create", "role", "reader", "--verb=get,list", "--resource=deployments,vpa,vpacheckpoint")
	c.Kubectl("create", "rolebinding", "reader", "--role=reader", "--user=reader")
	c.Eventually("the reader has the role", func() bool { return c.TryKubectl("", "get", "vpa", "--as=reader").Code == 0 })
	blind := report("--as=reader")
	assert.Contains(t, blind.Unread, "you may not read horizontalpodautoscalers in default")
	assert.NotContains(t, blind.Unread, "you may not read deployments in all namespaces")
	assert.Empty(t, blind.Workloads[0].Containers[0].Advice)
	assert.Contains(t, c.Addonctl(1, "rightsize", "report", "-n", "default", "--as=stranger").Stderr, "may not read verticalpodautoscalers")

	c.Addonctl(1, "rightsize", "report", "-n", "default", "--fail-over", "50")
	c.Addonctl(0, "rightsize", "patch", "-f", manifest, "--write")
	assert.Contains(t, file(t, manifest), "cpu: 120m # a guess")
	c.Kubectl("apply", "-f", manifest)
	assert.Equal(t, "Fits", report("--fail-over", "0").Workloads[0].Verdict)
}
