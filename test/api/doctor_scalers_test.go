package api

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/test/internal/kit"
)

// kedaStandIn has what doctor reads of KEDA. No pod runs here, so the tests write what its operator would.
const kedaStandIn = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: scaledobjects.keda.sh}
spec:
  group: keda.sh
  scope: Namespaced
  names: {kind: ScaledObject, plural: scaledobjects}
  versions: [{name: v1alpha1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.external.metrics.k8s.io}
spec: {group: external.metrics.k8s.io, version: v1beta1, groupPriorityMinimum: 100, versionPriority: 100}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: keda-operator, namespace: kube-system}
spec:
  selector: {matchLabels: {app: keda}}
  template: {metadata: {labels: {app: keda}}, spec: {containers: [{name: main, image: "example.com/keda:2.20.2"}]}}
`

func scaledObjectOf(name, metadata, spec string) string {
	return kit.Deployment(name, "") + fmt.Sprintf(`
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: %[1]s, namespace: default, %[2]s}
spec: {scaleTargetRef: {name: %[1]s}, triggers: [{type: cron}], %[3]s}
---`, name, metadata, spec)
}

func queueHPA(name, target string) string {
	return fmt.Sprintf(`
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: %s, namespace: default}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %s}
  maxReplicas: 2
  metrics: [{type: External, external: {metric: {name: queue}, target: {type: AverageValue, averageValue: 10}}}]
---`, name, target)
}

// cureScaler requires one finding of a code, runs the commands of its remedy, and waits until doctor finds nothing.
func cureScaler(c kit.Cluster, code addon.Code) {
	c.T.Helper()
	engine := connect(c.T, c.Config, podless())
	found := func() []addon.Finding {
		s, err := engine.Snapshot(c.T.Context(), "default")
		require.NoError(c.T, err)
		return slices.DeleteFunc(doctor.Examine(s, "default").Findings, func(f addon.Finding) bool { return f.Severity == addon.Info })
	}
	findings := found()
	require.Len(c.T, findings, 1)
	require.Equal(c.T, code, findings[0].Code, findings[0].Message)
	for _, command := range regexp.MustCompile(`(?m)^kubectl .*$`).FindAllString(findings[0].Remedy, -1) {
		c.Shell(command)
	}
	c.Eventually(string(code)+" is gone", func() bool { return len(found()) == 0 })
}

func TestRemediesForHPAsAndScaledObjectsWork(t *testing.T) {
	c := start(t)
	c.Plant(kedaStandIn)
	c.Kubectl("rollout", "status", "-n", kit.System, "deployment/keda-operator")

	c.Plant(scaledObjectOf("paused", `annotations: {autoscaling.keda.sh/paused: "true", autoscaling.keda.sh/paused-replicas: "1"}`, ""))
	cureScaler(c, addon.ScaledObjectPaused)
	c.Plant(scaledObjectOf("idle", "", "minReplicaCount: 2, idleReplicaCount: 1"))
	cureScaler(c, addon.ScaledObjectInvalid)
	c.Plant(scaledObjectOf("twice", "", "") + queueHPA("twice", "twice"))
	cureScaler(c, addon.HPAConflict)

	c.Pipe(scaledObjectOf("pinned", "", "minReplicaCount: 3"), "apply", "-f", "-")
	cureScaler(c, addon.ReplicasContested)

	c.Plant(kit.Deployment("busy", "") + queueHPA("busy", "busy"))
	c.Kubectl("patch", "hpa/busy", "--subresource=status", "--type=merge", "-p", `{"status": {"currentReplicas": 2, "desiredReplicas": 2,
		"currentMetrics": [{"type": "External", "external": {"metric": {"name": "queue"}, "current": {"averageValue": "30"}}}]}}`)
	cureScaler(c, addon.HPAAtMaximum)
	assert.Equal(t, "6", c.Kubectl("get", "hpa/busy", "-o", "jsonpath={.spec.maxReplicas}"))

	c.Kubectl("delete", "scaledobjects", "--all")
	c.Plant(scaledObjectOf("worker", "", ""))
	c.Kubectl("scale", "-n", kit.System, "deployment/keda-operator", "--replicas=0")
	cureScaler(c, addon.KEDANotRunning)
	c.Kubectl("scale", "-n", kit.System, "deployment/keda-operator", "--replicas=0")
	c.Kubectl("scale", "deployment/worker", "--replicas=0")
	cureScaler(c, addon.ScalerMissing)
	assert.Equal(t, "1", c.Kubectl("get", "deployment/worker", "-o", "jsonpath={.spec.replicas}"))

	const target, oldTarget = "target: {type: AverageValue, averageValue: 10}", "targetAverageValue: 10"
	manifest := strings.Replace(queueHPA("old", "old"), target, oldTarget, 1)
	require.NotZero(t, c.TryKubectl(manifest, "create", "--validate=false", "-f", "-").Code)
	s, err := snapshot.Read([]string{"-"}, strings.NewReader(manifest), "")
	require.NoError(t, err)
	finding := doctor.Examine(s, "").Findings[0]
	require.Equal(t, addon.HPAInvalid, finding.Code)
	c.Pipe(strings.Replace(manifest, oldTarget, regexp.MustCompile(`(?m)^target: .*$`).FindString(finding.Remedy), 1), "create", "-f", "-")
}
