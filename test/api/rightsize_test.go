package api

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/manager"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// scalableApp is a custom resource with a scale, and its Deployment.
var scalableApp = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: apps.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: App, plural: apps}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
      subresources: {scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}}
---
{apiVersion: example.com/v1, kind: App, metadata: {name: site, namespace: default}, spec: {replicas: 2}, status: {selector: app=site-web}}
---` + kit.Deployment("site-web", "ownerReferences: [{apiVersion: example.com/v1, kind: App, name: site, uid: '1', controller: true}]")

func vpaTargets(c kit.Cluster) string {
	return c.Kubectl("get", "vpa", "-n", "default", "-o",
		`jsonpath={range .items[*]}{.metadata.name}={.spec.targetRef.kind}/{.spec.targetRef.name},{.spec.updatePolicy.updateMode} {end}`)
}

func TestObserveMakesOneVPAForEachWorkload(t *testing.T) {
	c := start(t)
	assert.Contains(t, c.Addonctl(1, "rightsize", "observe").Stderr, "addonctl enable vpa")
	apply(t, connect(t, c.Config, podless()), true, lifecycle.Change{Name: "vpa", Enabled: on})
	// The user's VPA has the name that ours would get for another workload.
	theirs := strings.Replace(kit.VPA("shop", "apps/v1", "Deployment"), "name: shop", "name: web", 1)
	c.Plant(scalableApp + kit.Deployment("web", "labels: {tier: web}") + kit.Deployment("shop", "") + theirs)
	version := c.Object("VerticalPodAutoscaler default/web").GetResourceVersion()

	assert.Contains(t, c.Addonctl(2, "rightsize", "observe", "-n", "default1").Stderr, `did you mean "default"`)
	c.Quiet(func() {
		assert.Contains(t, c.Addonctl(0, "rightsize", "observe", "--dry-run").Stdout, "2 to be created")
	})
	c.Addonctl(0, "rightsize", "observe", "-l", "tier=web")
	assert.Equal(t, "web=Deployment/shop,Recreate web-deployment=Deployment/web,Off ", vpaTargets(c))
	c.Addonctl(0, "rightsize", "observe")
	assert.Equal(t, "site=App/site,Off web=Deployment/shop,Recreate web-deployment=Deployment/web,Off ", vpaTargets(c))
	owner := c.Object("VerticalPodAutoscaler default/web-deployment").GetOwnerReferences()[0]
	assert.Equal(t, c.Object("Deployment default/web").GetUID(), owner.UID)
	c.Quiet(func() { assert.Contains(t, c.Addonctl(0, "rightsize", "observe").Stdout, "3 observed already") })

	c.Kubectl("patch", "vpa", "-n", "default", "site", "--type=merge", "-p",
		`{"spec":{"targetRef":{"apiVersion":"apps/v1","kind":"Deployment","name":"site-web"}}}`)
	c.Kubectl("label", "vpa", "-n", "default", "site", "kustomize.toolkit.fluxcd.io/name=apps")
	c.Quiet(func() { assert.Contains(t, c.Addonctl(0, "rightsize", "observe").Stdout, "owns the VPA site") })
	c.Kubectl("label", "vpa", "-n", "default", "site", "kustomize.toolkit.fluxcd.io/name-")
	assert.Contains(t, c.Addonctl(0, "rightsize", "observe").Stdout, "1 retargeted")
	assert.Contains(t, vpaTargets(c), "site=App/site,Off")

	reader, err := c.KubeconfigOf("reader")
	require.NoError(t, err)
	refused := programs.Addonctl(t, reader, "rightsize", "observe")
	assert.Equal(t, 1, refused.Code)
	assert.Contains(t, refused.Stderr, "you may not read verticalpodautoscalers")

	assert.Contains(t, c.Addonctl(2, "rightsize", "apply").Stderr, "--yes")
	c.Kubectl("patch", "vpa", "-n", "default", "web-deployment", "--subresource=status", "--type=merge",
		"-p", `{"status":{"recommendation":{"containerRecommendations":[{"containerName":"main","target":{"cpu":"1"}}]}}}`)
	c.Quiet(func() {
		assert.Contains(t, c.Addonctl(1, "rightsize", "apply", "--yes").Stdout, "until VPA's webhook is proven")
	})
	c.Quiet(func() {
		assert.Contains(t, c.Addonctl(0, "rightsize", "undo", "--remove", "--dry-run").Stdout, "2 to be left without")
	})
	c.Addonctl(0, "rightsize", "undo", "--remove")
	assert.Equal(t, "web=Deployment/shop,Recreate ", vpaTargets(c))
	assert.Equal(t, version, c.Object("VerticalPodAutoscaler default/web").GetResourceVersion())
}

func TestTheManagerObservesLabelledNamespacesUnderItsOwnRights(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, podless())
	apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: on})
	_, err := engine.InstallManager(t.Context(), lifecycle.ManagerInstall{Image: node.ManagerImage}, lifecycle.RunOptions{NoWait: true})
	require.NoError(t, err)
	kubeconfig, err := c.KubeconfigOf("system:serviceaccount:kube-system:addonctl-manager")
	require.NoError(t, err)
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	require.NoError(t, err)
	c.Plant(scalableApp)
	manageThrough(c, config, manager.Options{})
	c.Eventually("the manager leads", func() bool { return c.Find("Lease kube-system/addonctl-manager") != nil })
	watching := func() bool { return c.Served(`resource="cronjobs"`) > 0 }
	assert.False(t, watching(), "no workload is read before a namespace has the label")

	observed := func(name string) {
		c.Eventually(name+" has a VPA", func() bool { return c.Find("VerticalPodAutoscaler default/"+name) != nil })
	}
	c.Kubectl("label", "namespace", "default", "addonctl.dev/rightsize=observe")
	observed("site")
	assert.True(t, watching())
	c.Plant(kit.Deployment("web", ""))
	observed("web")
	c.Kubectl("delete", "vpa", "-n", "default", "web")
	observed("web")
	assert.Equal(t, "site=App/site,Off web=Deployment/web,Off ", vpaTargets(c))
	assert.Len(t, c.All(client.HasLabels{"addonctl.dev/rightsize"}, "VerticalPodAutoscaler"), 2, "none in kube-system")
}

// appliedSet is a ReplicaSet that apply has left with 1m of CPU, where it had 500m, under a budget that lets no pod go.
const appliedSet = `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: default}}
---
{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web, namespace: default}, spec: {replicas: 2, selector: {matchLabels: {app: web}},
 template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: x, resources: {requests: {cpu: 500m, memory: 1Mi}}}]}}}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: default},
 spec: {minAvailable: 2, selector: {matchLabels: {app: web}}}}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata:
  name: web
  namespace: default
  annotations:
    addonctl.dev/rightsize-undo: '{"format":1,"stage":"Applied","since":"2026-03-01T12:00:00Z","mode":"Initial",
      "usual":{"main":{"cpuMillis":500,"memoryBytes":1048576}},"template":{"main":{"cpuMillis":500,"memoryBytes":1048576}}}'
spec: {targetRef: {apiVersion: apps/v1, kind: ReplicaSet, name: web}, updatePolicy: {updateMode: Recreate}}
`

const ownedBySet = "{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: '1', controller: true}"

func addWebPod(c kit.Cluster, name, owner, cpu string) {
	c.Plant(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: default, labels: {app: web}, ownerReferences: [%s]},
 spec: {nodeName: node, containers: [{name: main, image: x, resources: {requests: {cpu: %s, memory: 1Mi}}}]}}`, name, owner, cpu))
	c.Kubectl("patch", "pod", "-n", "default", name, "--subresource=status", "--type=merge",
		"-p", `{"status":{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}}`)
}

// blindToSets may change VPAs and list most workloads, but neither pods nor ReplicaSets.
const blindToSets = `
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: blind, namespace: default},
 rules: [{apiGroups: ["*"], resources: [verticalpodautoscalers, deployments, statefulsets, daemonsets, cronjobs], verbs: ["*"]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: blind, namespace: default},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: blind}, subjects: [{kind: User, name: blind}]}
`

func TestSteppingBackLosesNoRecordAndFollowsARollout(t *testing.T) {
	c := start(t)
	apply(t, connect(t, c.Config, podless()), true, lifecycle.Change{Name: "vpa", Enabled: on})
	c.Plant(blindToSets + "---" + strings.Replace(appliedSet, `"Applied"`, `"Restoring","harm":"it hurt"`, 1))
	addWebPod(c, "a", ownedBySet, "1m")
	c.Kubectl("annotate", "pod", "-n", "default", "a", "vpaUpdates=cpu request")

	blind, err := c.KubeconfigOf("blind")
	require.NoError(t, err)
	refused := programs.Addonctl(t, blind, "rightsize", "undo")
	assert.Equal(t, 1, refused.Code)
	assert.Contains(t, refused.Stdout, "its pods cannot be found", refused.Stderr)
	require.Contains(t, c.Text("VerticalPodAutoscaler default/web"), "it hurt")

	// The template changes after the plan, as it may during a soak.
	engine, err := lifecycle.New(c.Config, lifecycle.Options{Catalog: podless(), Progress: func(news report.Progress) {
		switch {
		case news.Step == nil:
		case news.Step.Action == report.RollBack:
			c.Kubectl("set", "resources", "-n", "default", "replicaset/web", "--requests=cpu=700m")
		case news.Step.Action == report.Restore:
			assert.Equal(t, "web=ReplicaSet/web,Off ", vpaTargets(c))
		}
	}})
	require.NoError(t, err)
	result, err := engine.Resize(t.Context(), lifecycle.ResizeOptions{Timeout: time.Minute})
	require.NoError(t, err)
	require.Len(t, result.With(report.SteppedBack), 1, "%+v", result.Workloads)
	assert.Equal(t, "700m", c.Pods("web")[0].Spec.Containers[0].Resources.Requests.Cpu().String())
}

func TestUndoEvictsWithinTheBudgetAndOnePodAtATime(t *testing.T) {
	t.Parallel()
	// This version cannot resize a pod in place.
	c := kit.Start(t, sandbox.Options{Kubernetes: "1.32", Workloads: sandbox.InstantRollouts})
	apply(t, connect(t, c.Config, podless()), true, lifecycle.Change{Name: "vpa", Enabled: on})
	c.Plant(appliedSet)
	allow := func(disruptions int) {
		c.Kubectl("patch", "pdb", "-n", "default", "web", "--subresource=status", "--type=merge", "-p",
			fmt.Sprintf(`{"status":{"observedGeneration":1,"disruptionsAllowed":%d,"currentHealthy":2,"desiredHealthy":2}}`, disruptions))
	}
	names := func() (names string) {
		for _, pod := range c.Pods("web") {
			names += pod.Name + " "
		}
		return names
	}
	addWebPod(c, "a", ownedBySet, "1m")
	addWebPod(c, "b", ownedBySet, "1m")
	addWebPod(c, "stranger", "", "1m")
	allow(0)

	c.Quiet(func() { assert.Contains(t, c.Addonctl(0, "rightsize", "undo", "--dry-run").Stdout, "evict: a, b") })
	assert.Contains(t, c.Addonctl(1, "rightsize", "undo", "--timeout=1s").Stdout, "disruption budget")
	assert.Equal(t, "web=ReplicaSet/web,Off ", vpaTargets(c))
	assert.Equal(t, "a b stranger ", names())

	allow(2)
	assert.Contains(t, c.Addonctl(1, "rightsize", "undo", "--timeout=1s").Stdout, "to be ready")
	assert.Equal(t, "b stranger ", names(), "the second waits for a replacement, though the budget would let it go")
	assert.Contains(t, c.Addonctl(1, "rightsize", "undo", "--timeout=1s").Stdout, "to be ready")
	assert.Equal(t, "b stranger ", names(), "it also does in the next run")

	addWebPod(c, "c", ownedBySet, "500m")
	ended := make(chan *report.Sizing, 1)
	go func() {
		result, err := connect(t, c.Config, podless()).UndoResize(t.Context(), lifecycle.UndoResizeOptions{Timeout: time.Minute})
		assert.NoError(t, err)
		ended <- result
	}()
	c.Eventually("the second is evicted", func() bool { return names() == "c stranger " })
	addWebPod(c, "d", ownedBySet, "500m")
	assert.Len(t, (<-ended).With(report.Restored), 1)
	assert.Equal(t, "web=ReplicaSet/web,Initial ", vpaTargets(c))
	assert.Empty(t, c.Object("VerticalPodAutoscaler default/web").GetAnnotations())
}
