package doctor_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func init() {
	register(componentScenarios)
	register(versionScenarios)
	register(rolloutScenarios)
}

const (
	listRule  = `{apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers], verbs: [list]}`
	leaseRule = `{apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [vpa-recommender-lease], verbs: [get, update]}`
)

func crashLog(text string) func(*snapshot.Snapshot) {
	return func(s *snapshot.Snapshot) {
		s.AddLog(snapshot.Key{Kind: snapshot.KindPod, Namespace: "kube-system", Name: "one"}, text)
	}
}

func componentScenarios() scenarios {
	const name, controller, crdName = "vpa-recommender", "vpa-admission-controller", "verticalpodautoscalers.autoscaling.k8s.io"
	d, v := deployment(""), vpa("Deployment")
	web, fast := d+v, component(name, "--recommender-name=fast")
	elected := func(rules string, flags ...string) objects {
		return component(name, append(flags, "--leader-elect")...) + grant(name, name, listRule+", "+metricsRule+", "+rules)
	}
	withRoles := live(snapshot.KindRole, snapshot.KindRoleBinding)
	gke := node("gke-1", "4Gi", "").with("pool:", "cloud.google.com/gke-nodepool:")
	lately := time.Now().Add(-time.Minute).UTC().Format(time.RFC3339)
	flapping := podOf(name).with("phase:",
		`containerStatuses: [{name: main, restartCount: 9, lastState: {terminated: {reason: OOMKilled, startedAt: "`+lately+
			`", finishedAt: "`+lately+`"}}}], phase:`)
	oldCRD := doc("{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: " + crdName +
		", annotations: {components.gke.io/layer: addon}}, spec: {group: autoscaling.k8s.io, names: {kind: VerticalPodAutoscaler}, " +
		"versions: [{name: v1, served: true, storage: true}]}, status: {storedVersions: [v1beta1, v1]}}")
	return scenarios{
		addon.RecommenderUnknown: {
			{name: "a provider's default beside a named one", objects: web + fast + gke},
			{name: "it crashed long ago", objects: web + component(name) + flapping.with(lately, "2020-01-01T00:00:00Z")},
			{
				name: "built from other code",
				objects: d + v.with("updatePolicy:", "recommenders: [{name: seasonal}], updatePolicy:") + component(name) +
					component("seasonal-recommender"),
			},
			{name: "an old status", objects: web + fast, on: "size", says: says("warning", "never renewed")},
			{name: "a new VPA", objects: d + v.silent().fresh() + fast, prepare: live(), on: "size", says: says("error")},
			{
				name: "the manifests of a whole install", on: "size",
				objects: workload("Deployment", "") + v.silent() + (fast+component("vpa-updater")).with("{replicas: 1, readyReplicas: 1}", "{}"),
			},
			{
				name: "its log says why it crashes", objects: web + component(name) + podOf(name).crashing(), on: name,
				prepare: crashLog("I0102 10:00:00.1 1 a.go:1] starting\nunknown flag: --x\nUsage:\n"), says: says("its log says: unknown flag: --x"),
			},
			{name: "ready between two crashes", objects: web + component(name) + flapping, on: name, says: says("error", "memory limit")},
			{name: "it crashes, and there is no VPA", objects: component(name) + podOf(name).crashing(), on: name},
			{
				name: "its next pod crashes", on: name, says: says("warning"),
				objects: web + component(name) + podOf(name).crashing() + podOf(name).with("name: one", "name: two"),
			},
		},
		addon.RecommenderAccessDenied: {
			{name: "it may use its Lease", objects: web + elected(leaseRule), prepare: withRoles},
			{name: "a dump without Roles", objects: web + elected(scaleRule)},
			{name: "files with an added role only", objects: d + v.silent() + component(name) + grant(name, name, scaleRule)},
			{
				name:    "before 1.0 it patches the VPA itself",
				objects: web + component(name).with("1.6.0", "0.14.0") + grant(name, name, listRule).with("[list]", "[list, patch]"),
			},
			{
				name: "a role from before 1.0", objects: web + component(name) + grant(name, name, listRule).with("[list]", "[list, patch]"),
				on: name, says: says("verticalpodautoscalers/status"),
			},
			{
				name: "its Lease has another name", objects: web + elected(leaseRule, "--leader-elect-resource-name=mine"), prepare: withRoles,
				on: name, says: says("--resource-name=mine"), never: says("--verb=create"),
			},
			{
				name: "it may not create its Lease", objects: web + elected(leaseRule), on: name, says: says("may not create"),
				prepare: live(snapshot.KindRole, snapshot.KindRoleBinding, snapshot.KindLease),
			},
			{name: "no Lease, and never a status", objects: d + v.silent() + elected(scaleRule), on: name, says: says("never becomes the leader")},
		},
		addon.EvictionBlocked: {
			{
				name: "the updater may not read the status Lease", prepare: withRoles, on: "vpa-updater", says: says("vpa-admission-controller"),
				objects: web + component("vpa-updater") + grant("updater", "vpa-updater", evictRule),
			},
		},
		addon.WebhookMissing: {
			{
				name: "its admission controller crashes before it registers", on: "size", says: says("no such file"), never: says("restart"),
				objects: web + components() + podOf(controller).crashing(),
				prepare: func(s *snapshot.Snapshot) {
					live(snapshot.KindWebhook)(s)
					crashLog("F0102 10:00:00.1 1 a.go:1] no such file")(s)
				},
			},
		},
		addon.WebhookUnreachable: {
			{name: "it crashes, and the input has no webhook", objects: component(controller) + podOf(controller).crashing(), on: controller},
		},
		addon.LeaseConflict: {
			{name: "a Lease of its own on GKE", objects: component(name, "--leader-elect") + gke},
			{name: "GKE's name elsewhere", objects: component(name, "--leader-elect").with("1.6.0", "1.2.1")},
			{
				name: "GKE's name by a flag", objects: component(name, "--leader-elect", "--leader-elect-resource-name="+name),
				prepare: kubernetes("v1.33.1-gke.100"), on: name, says: says("no HPA is served"),
			},
		},
		addon.CRDOutdated: {
			{name: "a provider's own", objects: oldCRD + d + v.silent()},
			{name: "without a mark, on GKE", objects: oldCRD.with("components.gke.io", "example.com") + gke},
			{name: "a provider's under the user's recommender", objects: oldCRD + component(name), on: crdName, says: says("belongs to GKE")},
		},
	}
}

func versionScenarios() scenarios {
	d, v := deployment(""), vpa("Deployment")
	controller := func(version string, flags ...string) objects {
		return component("vpa-admission-controller", flags...).with("1.6.0", version)
	}
	boosts := func(o objects, factor string) objects {
		return o.with("updatePolicy:", "startupBoost: {cpu: {type: Factor, factor: "+factor+"}}, updatePolicy:")
	}
	gated := controller("1.7.3", "--feature-gates=CPUStartupBoost=true")
	controls := func(list string) objects {
		return v.policies("{containerName: app, controlledResources: [" + list + "]}")
	}
	return scenarios{
		addon.UpdateModeInvalid: {
			{name: "a boost behind its gate", objects: d + boosts(v, "2") + gated},
			{name: "a boost without its gate", objects: d + boosts(v, "2") + controller("1.7.3"), on: "size", says: says("CPUStartupBoost")},
			{name: "a boost that is none", objects: d + boosts(v, "0") + gated, on: "size", says: says("at least 1")},
			{name: "a field of 1.6 on 1.5", objects: d + v.policies("{containerName: app, oomBumpUpRatio: 2}") + controller("1.5.1"), on: "size"},
			{name: "a short name", objects: d + controls("cpu, mem"), on: "size", says: says("error", `"value":["cpu","memory"]`)},
			{name: "one name in capitals", objects: d + controls("Memory"), on: "size", says: says(`"value":["memory"]`)},
			{name: "a resource beside the two", objects: d + controls("cpu, ephemeral-storage"), on: "size", says: says("warning", `["cpu"]`)},
			{name: "misspelt controlledValues", objects: d + v.policies("{containerName: app, controlledValues: RequestOnly}"), on: "size"},
		},
		addon.DuplicateVPA: {
			{name: "a later Off VPA with a boost", objects: d + v + boosts(v, "2").mode(`"Off"`).with("name: size", "name: z") + gated, on: "z"},
		},
	}
}

func rolloutScenarios() scenarios {
	argo := func(o objects) objects { return o.with("example.com", "argoproj.io") }
	v, template := vpa("Deployment"), workload("Deployment", "").with("replicas: 2", "replicas: 0")
	const refers = "spec: {workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}, "
	rollout := argo(scalable("Rollout", "") + workload("ReplicaSet", "Rollout") + pods("ReplicaSet"))
	front := argo(scalable("Rollout", "").with("spec: {size", refers+"size") + workload("ReplicaSet", "Rollout") + pods("ReplicaSet"))
	manifest, other := object("Rollout", "", refers+"replicas: 2}"), workload("Deployment", "").with("web", "other")
	const retarget = `{"apiVersion":"argoproj.io/v1","kind":"Rollout","name":"web"}`
	return scenarios{
		addon.OwnerChainBroken: {
			{name: "the Rollout is the target", objects: front + template + argo(vpa("Rollout"))},
			{name: "another product's Rollout leaves the pods alone", objects: deployment("") + manifest + v},
			{name: "behind a Rollout", objects: front + template + v, on: "size", says: says("error", retarget), never: says("--replicas")},
			{name: "behind a Rollout, in manifests", objects: argo(manifest) + template + v.silent(), on: "size", says: says(retarget)},
			{name: "during a migration", objects: argo(manifest) + deployment("") + v, on: "size", says: says("warning")},
		},
		addon.TargetNotFound: {
			{name: "it became a Rollout", objects: rollout + other + v.silent(), on: "size", says: says(retarget), never: says("delete")},
			{name: "the manifests have only the Rollout", objects: argo(workload("Rollout", "")) + v.silent(), on: "size", says: says(retarget)},
			{name: "it became another kind", objects: scalable("Pool", "") + pods("Pool") + other + v.silent(), on: "size", says: says("Pool web")},
			{name: "a namesake that is no workload", objects: plain("") + other + v.silent(), on: "size", never: says("Plain")},
		},
	}
}

func TestAPauseOfEvictionsIsANote(t *testing.T) {
	s := read(t, deployment("")+vpa("Deployment")+components().ours("vpa")+scaleRights("vpa-recommender"))
	live(snapshot.KindRole, snapshot.KindRoleBinding)(s)
	s.EvictionPauses = map[string]string{"vpa": "by alice"}
	d := doctor.Examine(s, "")
	require.Len(t, d.Findings, 1)
	assert.Equal(t, addon.Info, d.Findings[0].Severity)
	assert.Equal(t, string(addon.EvictionsPaused), d.Objects[0].Reason)
}
