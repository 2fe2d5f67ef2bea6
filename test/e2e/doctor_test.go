package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/test/internal/kit"
)

const (
	group        = "operators.test/v1"
	withSelector = `{scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}}`
	noSelector   = `{scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}`
)

// custom makes a kind and one object of it, and returns the metadata that makes another object its child.
func custom(c kit.Cluster, kind, subresources, name, metadata string) string {
	c.Plant(fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]ss.operators.test}
spec:
  group: operators.test
  scope: Namespaced
  names: {kind: %[2]s, plural: %[1]ss}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: %[3]s
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: %[4]s
kind: %[2]s
metadata: {name: %[5]s, namespace: default, %[6]s}
spec: {replicas: 2}
status: {replicas: 2, selector: app=%[5]s}`,
		strings.ToLower(kind), kind, subresources, group, name, metadata))
	uid := c.Kubectl("get", strings.ToLower(kind)+"s.operators.test", name, "-o", "jsonpath={.metadata.uid}")
	return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s, controller: true}]", group, kind, name, uid)
}

// problems are doctor's errors and warnings. Its notes depend on the moment, since the updater may be replacing a pod.
func problems(c kit.Cluster, status int, scope string) []addon.Finding {
	c.T.Helper()
	findings := kit.JSON[doctor.Diagnosis](c, status, "doctor", scope).Findings
	return slices.DeleteFunc(findings, func(f addon.Finding) bool { return f.Severity == addon.Info })
}

// diagnosis requires that doctor has exactly one error for an object, and returns its remedy.
func diagnosis(c kit.Cluster, object string, code addon.Code) string {
	c.T.Helper()
	findings := problems(c, 1, object)
	require.Len(c.T, findings, 1)
	require.Equal(c.T, code, findings[0].Code, findings[0].Message)
	return findings[0].Remedy
}

func TestDoctorAgreesWithVPAAndItsRemediesWork(t *testing.T) {
	c := start(t)
	shard := custom(c, "Shard", "{}", "queue", custom(c, "Queue", withSelector, "queue", ""))
	// This is what the operator of a Shard would do.
	keepShardPods := func() {
		for i := range 2 {
			if name := fmt.Sprint("queue-", i); c.Find("Pod default/"+name) == nil {
				const pod = "{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: default, labels: {app: queue}, %s}, spec: %s}"
				c.Plant(fmt.Sprintf(pod, name, shard, kit.PodSpec))
			}
		}
	}
	keepShardPods()
	c.Plant(kit.Deployment("cache", custom(c, "Cache", noSelector, "cache", "")))
	c.Plant(kit.Deployment("store", custom(c, "Store", withSelector, "store", "")))
	c.Plant(kit.Deployment("plain", ""))
	enable(c, 0)
	c.Plant(kit.VPA("queue", group, "Queue") + kit.VPA("cache", "apps/v1", "Deployment") + kit.VPA("plain", "apps/v1", "Deployment"))
	// The same updater passes over the others while it resizes this one.
	c.AwaitResized("plain")
	c.Addonctl(0, "doctor", "vpa/plain")

	t.Run("pods under a resource without scale under one with it", func(t *testing.T) {
		c := c.In(t)
		assert.Contains(t, c.Text("VerticalPodAutoscaler default/queue"), "containerRecommendations", "it looks healthy")
		assert.False(t, c.Resized("queue"))
		remedy := diagnosis(c, "vpa/queue", addon.OwnerChainBroken)
		require.Contains(t, remedy, "Add a scale subresource")
		c.Edit("CustomResourceDefinition shards.operators.test",
			`[{"op": "add", "path": "/spec/versions/0/subresources", "value": {"scale": {
				"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas", "labelSelectorPath": ".status.selector"}}}]`)
		require.Equal(t, 3, follow(c, remedy), remedy)
		c.Eventually("the pods are resized", func() bool {
			keepShardPods()
			return c.Resized("queue")
		})
	})
	t.Run("a Deployment under a resource whose scale has no selector", func(t *testing.T) {
		c := c.In(t)
		assert.False(t, c.Resized("cache"))
		remedy := diagnosis(c, "vpa/cache", addon.TargetHasScalableParent)
		c.Edit("VerticalPodAutoscaler default/cache", `{"spec": {"targetRef": {"apiVersion": "`+group+`", "kind": "Cache"}}}`)
		assert.Contains(t, diagnosis(c, "vpa/cache", addon.TargetSelectorEmpty), "labelSelectorPath")
		c.Edit("VerticalPodAutoscaler default/cache", `{"spec": {"targetRef": {"apiVersion": "apps/v1", "kind": "Deployment"}}}`)
		require.Equal(t, 2, follow(c, remedy), remedy)
		c.AwaitResized("cache")
	})
	t.Run("an admission controller that may not read scale", func(t *testing.T) {
		c, since := c.In(t), time.Now()
		c.Edit("ClusterRole addonctl-vpa-admission-controller",
			`[{"op": "test", "path": "/rules/4/resources/0", "value": "*/scale"}, {"op": "remove", "path": "/rules/4"}]`)
		c.Kubectl("rollout", "restart", "deployment/vpa-admission-controller", "-n", kit.System)
		c.Kubectl("rollout", "status", "deployment/vpa-admission-controller", "-n", kit.System)
		c.Plant(kit.VPA("store", group, "Store"))
		c.Eventually("an evicted pod is back", func() bool {
			pods := c.Pods("store")
			return len(pods) == 2 && (pods[0].CreationTimestamp.After(since) || pods[1].CreationTimestamp.After(since))
		})
		assert.False(t, c.Resized("store"))
		require.Positive(t, follow(c, diagnosis(c, "vpa/store", addon.ScaleAccessDenied)))
		c.AwaitResized("store")
	})
}

func TestDoctorSaysWhyAnHPAIsUnknown(t *testing.T) {
	c := start(t)
	c.Plant(kit.Deployment("web", ""))
	c.Kubectl("autoscale", "deployment/web", "--min=2", "--max=2", "--cpu=80%")
	const hpa = "HorizontalPodAutoscaler default/web"
	cure := func(code addon.Code, cause string) {
		t.Helper()
		c.Eventually("the HPA fails with: "+cause, func() bool { return strings.Contains(c.Text(hpa), cause) })
		require.Positive(t, follow(c, diagnosis(c, "hpa/web", code)))
		c.Eventually("the HPA shows a number", func() bool {
			text := c.Text(hpa)
			return strings.Contains(text, "ValidMetricFound") && strings.Contains(text, `"current":{"averageUtilization"`)
		})
		c.Addonctl(0, "doctor", "hpa/web")
	}
	cure(addon.MetricsAPIMissing, "unable to fetch metrics")

	const role = "ClusterRole system:controller:horizontal-pod-autoscaler"
	rules, _ := c.Object(role).Object["rules"].([]any)
	original, err := json.Marshal(map[string]any{"rules": rules})
	require.NoError(t, err)
	// The role is the cluster's own, so cleaning up would not bring it back.
	defer c.Edit(role, string(original))
	metrics := slices.IndexFunc(rules, func(rule any) bool { return strings.Contains(fmt.Sprint(rule), "[metrics.k8s.io]") })
	c.Edit(role, fmt.Sprintf(`[{"op": "remove", "path": "/rules/%d"}]`, metrics))
	cure(addon.HPAAccessDenied, "is forbidden")

	c.Edit("Deployment default/web", `[{"op": "remove", "path": "/spec/template/spec/containers/0/resources"}]`)
	c.Kubectl("rollout", "status", "deployment/web")
	cure(addon.HPAMissingRequests, "missing request for cpu")
}
