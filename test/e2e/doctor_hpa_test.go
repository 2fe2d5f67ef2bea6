package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/test/internal/kit"
)

func TestDoctorCuresHPAsThatScaleOnTheWrongNumbers(t *testing.T) {
	c := start(t)
	c.Addonctl(0, "enable", "metrics-server")
	cure := func(code addon.Code) {
		t.Helper()
		findings := problems(c, 0, "hpa/front")
		require.Len(t, findings, 1)
		require.Equal(t, code, findings[0].Code, findings[0].Message)
		require.Positive(t, follow(c, findings[0].Remedy))
		assert.Empty(t, problems(c, 0, "hpa/front"))
	}
	labelled := func(name, labels string) string {
		return strings.ReplaceAll(kit.Deployment(name, ""), fmt.Sprintf("{app: %s}", name), labels)
	}
	c.Plant(kit.Deployment("front", "") + `
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: front, namespace: default}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: front}
  minReplicas: 2
  maxReplicas: 2
  metrics: [{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 200}}}]`)
	c.Eventually("the HPA has a value", func() bool {
		return strings.Contains(c.Text("HorizontalPodAutoscaler default/front"), "ValidMetricFound")
	})
	cure(addon.HPATargetImplausible)

	c.Plant(labelled("batch", "{app: front, role: batch}"))
	c.Kubectl("rollout", "status", "deployment/batch")
	cure(addon.HPASelectsForeignPods)

	// Where the pods have a label of their own already, the remedy replaces none of them.
	c.Edit("Deployment default/front", `{"spec": {"template": {"metadata": {"labels": {"tier": "front"}}}}}`)
	c.Plant(labelled("copy", "{app: front, workload: front, role: copy}"))
	c.Kubectl("rollout", "status", "deployment/front")
	c.Kubectl("rollout", "status", "deployment/copy")
	before := c.Kubectl("get", "pods", "-l", "tier=front", "-o", "name")
	cure(addon.HPASelectsForeignPods)
	c.Kubectl("rollout", "status", "deployment/front")
	assert.Equal(t, before, c.Kubectl("get", "pods", "-l", "tier=front", "-o", "name"))
}
