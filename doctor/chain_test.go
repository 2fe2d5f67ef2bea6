package doctor_test

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// targets is how a remedy retargets a VPA or an HPA at a kind.
func targets(kind string) string { return `"kind":"` + kind + `","name":"web"` }

func chainScenarios() scenarios {
	const restart = "restart the updater and the admission controller"
	web, underPool := deployment("")+vpa("Deployment"), deployment("Pool")+scalable("Pool", "")
	cronJob := object("CronJob", "", "spec: {jobTemplate: {spec: {"+template+"}}}")
	unsetReplicas := underPool.with("size: 2", "")
	collision := (crd("StatefulSet", "") + object("StatefulSet", "", "spec: {}") + pods("StatefulSet") + vpa("StatefulSet")).with("apps/v1",
		"example.com/v1")
	return scenarios{
		addon.TargetNotFound: {
			{name: "Deployment", objects: web},
			{name: "StatefulSet", objects: workload("StatefulSet", "") + pods("StatefulSet") + vpa("StatefulSet")},
			{name: "DaemonSet", objects: workload("DaemonSet", "") + pods("DaemonSet") + vpa("DaemonSet")},
			{
				name: "ReplicationController",
				objects: object("ReplicationController", "", "spec: {selector: {app: web}, "+template+"}") + pods("ReplicationController") +
					vpa("ReplicationController"),
			},
			{
				name:    "VPA ignores the apiVersion of a built-in kind",
				objects: deployment("") + vpa("Deployment").with("apps/v1", "extensions/v1beta1"),
			},
			{name: "the kind is not in the input", objects: vpa("Deployment")},
			{name: "a recommendation refutes a missing CRD", objects: deployment("") + crd("Plain", "") + vpa("Pool")},
			{name: "a dump of another namespace's workloads", objects: components() + vpa("Deployment") + hpa("Deployment").showing()},
			{name: "an HPA accepts lower case", objects: deployment("") + hpa("deployment")},
			{
				name: "misspelt name", objects: deployment("") + vpa("Deployment").with("name: web", "name: webb"), on: "size",
				says: says(targets("Deployment")),
			},
			{
				name: "the meant workload has a parent", objects: underPool + vpa("Deployment").with("name: web", "name: webb"), on: "size",
				says: says(targets("Pool")),
			},
			{name: "no far guess", objects: deployment("") + vpa("Deployment").with("name: web", "name: ledger"), on: "size", never: says("patch")},
			{name: "other namespace", objects: deployment("") + vpa("Deployment").with("shop", "other"), on: "size"},
			{name: "absent custom object", objects: underPool + vpa("Pool").with("name: web", "name: gone"), on: "size"},
			{name: "absent kind", objects: underPool + vpa("Gone").silent(), on: "size", says: says("no kind Gone")},
			{name: "no targetRef", objects: vpa("Job").with("targetRef: {"+ref("Job")+"},", ""), on: "size"},
			{
				name:    "on the recommender's word",
				objects: vpa("Deployment").unsupported("Cannot read targetRef. Reason: Deployment shop/web does not exist"), on: "size",
			},
			{name: "HPA, absent object", objects: deployment("") + hpa("Deployment").with("name: web", "name: gone"), on: "count"},
			{
				name: "HPA, wrong group", objects: deployment("") + hpa("Deployment").with("apps/v1", "extensions/v1beta1"), on: "count",
				says: says(`"apiVersion":"apps/v1"`),
			},
			{name: "HPA, on the controller's word", objects: hpa("Deployment").failing("FailedGetScale", "not found"), on: "count"},
		},
		addon.TargetNotScalable: {
			{name: "scalable over a Deployment", objects: underPool + vpa("Pool")},
			{name: "scalable over pods", objects: pods("Pool") + scalable("Pool", "") + vpa("Pool")},
			{
				name: "plain over a Deployment", objects: deployment("Plain") + plain("") + vpa("Plain"), on: "size", says: says(targets("Deployment")),
				never: says(restart),
			},
			{
				name: "plain over pods", objects: pods("Plain") + plain("") + vpa("Plain"), on: "size",
				says: says("Add a scale subresource", restart, "all of them at once"),
			},
			{name: "bare pod", objects: pod("web", "") + vpa("Pod"), on: "size", says: says("under a controller")},
			{
				name: "pod of a Deployment", objects: deployment("") + pod("web", "ReplicaSet") + vpa("Pod"), on: "size",
				says: says(targets("Deployment")),
			},
			{name: "Node", objects: pods("Node") + vpa("Node"), on: "size"},
			{name: "a custom kind with a built-in name", objects: collision, on: "size", never: says("patch")},
			{name: "HPA on a DaemonSet", objects: workload("DaemonSet", "") + hpa("DaemonSet"), on: "count"},
			{name: "HPA on a plain resource", objects: plain("") + hpa("Plain"), on: "count"},
			{name: "HPA on a scale that fails", objects: unsetReplicas + hpa("Pool"), on: "count", says: says(`{"spec":{"size":2}}`)},
		},
		addon.TargetHasScalableParent: {
			{name: "plain parent", objects: deployment("Plain") + plain("") + vpa("Deployment")},
			{name: "scalable above a plain parent", objects: deployment("Plain") + plain("Pool") + scalable("Pool", "") + vpa("Deployment")},
			{
				name: "a custom target's parent is never seen", objects: pods("Pool") + scalable("Pool", "Fleet") + scalable("Fleet", "") + vpa("Pool"),
			},
			{name: "cluster-scoped parent", objects: underPool.with("Namespaced", "Cluster") + vpa("Deployment")},
			{name: "the parent's CRD is not in the input", objects: deployment("Pool") + vpa("Deployment")},
			{name: "CronJob", objects: cronJob + workload("Job", "CronJob") + pod("a", "Job") + vpa("CronJob")},
			{name: "ReplicaSet", objects: deployment("") + vpa("ReplicaSet"), on: "size", says: says(targets("Deployment"))},
			{name: "Job", objects: cronJob + workload("Job", "CronJob") + pod("a", "Job") + vpa("Job"), on: "size", says: says(targets("CronJob"))},
			{
				name: "scalable parent", objects: underPool + vpa("Deployment"), on: "size",
				says: says(targets("Pool"), "Pool web  <-- the topmost owner\n└─ Deployment web (target)"), never: says(restart),
			},
			{
				name: "the parent has no selector", objects: deployment("Pool") + selectorless() + vpa("Deployment"), on: "size",
				says: says("is not enough", "labelSelectorPath", "remove the scale subresource"),
			},
			{
				name: "the parent's selector is wrong", objects: underPool.with("app=web", "app=old") + vpa("Deployment"), on: "size",
				says: says("First have the selector"),
			},
			{
				name: "the parent has a VPA", objects: underPool + vpa("Deployment") + vpa("Pool").with("name: size", "name: top"), on: "size",
				says: says("delete vpa/size"), never: says("patch"),
			},
			{
				name: "the parent's scale is forbidden", objects: underPool + vpa("Deployment") + components() + scaleRights("vpa-updater"), on: "size",
				says: says(targets("Pool"), "create clusterrole "),
			},
		},
		addon.TargetSelectorEmpty: {
			{
				name:    "a manifest has no status yet",
				objects: workload("Deployment", "Pool") + scalable("Pool", "").with(`, status: {selector: "app=web"}`, "") + vpa("Pool").silent(),
			},
			{
				name: "no labelSelectorPath", objects: deployment("Pool") + selectorless() + vpa("Pool"), on: "size",
				says: says("/spec/versions/0/subresources/scale/labelSelectorPath", `"app=web"`),
			},
			{name: "the field is empty", objects: underPool.with("app=web", "") + vpa("Pool"), on: "size", says: says(".status.selector")},
			{name: "the field is a map", objects: underPool.with(`"app=web"`, "{app: web}") + vpa("Pool"), on: "size"},
			{
				name: "CronJob without labels", objects: cronJob.with("labels: {app: web}", "") + vpa("CronJob"), on: "size",
				says: says("Label the pod template"),
			},
			{name: "HPA", objects: deployment("Pool") + selectorless() + hpa("Pool"), on: "count"},
		},
		addon.OwnerChainBroken: {
			{name: "Off needs no walk", objects: pods("Plain") + plain("Pool") + scalable("Pool", "") + vpa("Pool").mode(`"Off"`)},
			{name: "no ReplicaSets in the input", objects: workload("Deployment", "") + pods("ReplicaSet") + vpa("Deployment")},
			{name: "the templates of what runs no pods", objects: workload("Deployment", "") + vpa("Deployment") + component("vpa-recommender") +
				object("Job", "", "spec: {"+template+"}, status: {succeeded: 1}") + workload("StatefulSet", "").with("replicas: 2", "replicas: 0")},
			{
				name: "a CronJob between runs beside a foreign pod", objects: cronJob + vpa("CronJob") + deployment(""), on: "size",
				says: says("warning"),
			},
			{name: "without the right to read CRDs",
				objects: deployment("Plain") + object("Plain", "Pool", "spec: {}") + object("Pool", "", "spec: {}") + vpa("Pool"),
				prepare: func(s *snapshot.Snapshot) {
					s.APIs = map[snapshot.Kind]snapshot.API{
						"Plain.example.com": {Resource: "plains", Namespaced: true},
						"Pool.example.com":  {Resource: "pools", Namespaced: true, Scalable: true},
					}
				}, on: "size", says: says(targets("Deployment"))},
			{name: "an ended foreign pod", objects: web + pod("debug", "").with("Running", "Succeeded")},
			{
				name:    "a deleted custom owner ends the walk quietly",
				objects: deployment("Pool") + scalable("Pool", "").with("{name: web, namespace", "{name: other, namespace") + vpa("Deployment"),
			},
			{
				name: "replicas has a default",
				objects: unsetReplicas.with("subresources:",
					"schema: {openAPIV3Schema: {properties: {spec: {properties: {size: {default: 1}}}}}}, subresources:") + vpa("Pool"),
			},
			{name: "plain between pods and target", objects: pods("Plain") + plain("Pool") + scalable("Pool", "") + vpa("Pool") + components(),
				on: "size",
				says: says("error", "No target works", targets("Plain"), "rollout restart deployment/vpa-updater",
					"rollout restart deployment/vpa-admission-controller", "PodDisruptionBudget")},
			{
				name: "plain between Deployment and target", objects: deployment("Plain") + plain("Pool") + scalable("Pool", "") + vpa("Pool"),
				on: "size", says: says(targets("Deployment")), never: says("at once"),
			},
			{
				name: "two scalables", objects: pods("Pool") + scalable("Pool", "Fleet") + scalable("Fleet", "") + vpa("Fleet"), on: "size",
				says: says(targets("Pool"), "at once"),
			},
			{name: "bare pod with the labels", objects: web + pod("debug", ""), on: "size", says: says("warning", "Pod debug")},
			{
				name: "foreign pod with the labels", objects: web + workload("StatefulSet", "") + pod("db", "StatefulSet"), on: "size",
				says: says("belongs to StatefulSet web"),
			},
			{name: "Node owner", objects: deployment("Node") + vpa("Deployment"), on: "size", says: says("no valid owner")},
			{
				name: "missing built-in owner", objects: deployment("StatefulSet") + workload("StatefulSet", "").with("web", "db") + vpa("Deployment"),
				on: "size", says: says("does not exist"),
			},
			{
				name: "unserved owner", objects: deployment("Gone") + crd("Plain", "") + vpa("Deployment").silent(), on: "size",
				says: says("no kind Gone"),
			},
			{name: "cycle", objects: deployment("ReplicaSet") + vpa("Deployment"), on: "size", says: says("cycle")},
			{name: "replicas unset, target above", objects: unsetReplicas + vpa("Pool"), on: "size", says: says(`{"spec":{"size":2}}`, restart)},
			{name: "replicas unset, target below", objects: unsetReplicas + vpa("Deployment"), on: "size", says: says(targets("Pool"), restart)},
			{name: "lower case", objects: deployment("") + vpa("deployment"), on: "size", says: says(targets("Deployment"))},
			{name: "an owner without a controller field", on: "size", says: says("crashes the updater"),
				objects: web + pod("c", "ReplicaSet").with("ownerReferences: [", "ownerReferences: [{"+ref("Plain")+"}, ")},
		},
		addon.RecommenderAccessDenied: {
			{
				name: "it may",
				objects: workload("Deployment", "") + pods("Deployment") + vpa("Deployment").mode(`"Off"`) + components() +
					scaleRights("vpa-recommender"), prepare: live(snapshot.KindRole, snapshot.KindRoleBinding),
			},
			{name: "files may hold a part of its rights", objects: web + components() + scaleRights("")},
			{name: "it may not", objects: web + components() + scaleRights(""), prepare: live(snapshot.KindRole, snapshot.KindRoleBinding),
				on:   "vpa-recommender",
				says: says("--serviceaccount=kube-system:vpa-recommender")},
		},
		addon.ScaleAccessDenied: {
			{name: "all may", objects: underPool + vpa("Pool") + components() + scaleRights("")},
			{name: "built-in kinds need no scale", objects: web + components() + scaleRights("vpa-updater")},
			{
				name:    "Off needs only the recommender",
				objects: underPool + vpa("Pool").mode(`"Off"`) + components() + scaleRights("vpa-admission-controller"),
			},
			{name: "no RBAC in the input", objects: underPool + vpa("Pool") + components()},
			{name: "only others' RBAC in the input", objects: underPool + vpa("Pool") + components() + grant("other", "other", metricsRule)},
			{name: "through a group", objects: underPool + vpa("Pool") + components() + scaleRights("vpa-updater") +
				grant("all", "x", scaleRule).with("kind: ServiceAccount, namespace: kube-system, name: x",
					`kind: Group, name: "system:serviceaccounts"`)},
			{name: "through a RoleBinding", objects: underPool + vpa("Pool") + components() + scaleRights("vpa-updater") +
				grant("local", "vpa-updater", scaleRule).with("ClusterRoleBinding, metadata: {", "RoleBinding, metadata: {namespace: shop, ")},
			{name: "through aggregation", objects: underPool + vpa("Pool") + components() +
				scaleRights("vpa-updater").with("rules: ["+metricsRule+"]", "aggregationRule: {clusterRoleSelectors: [{}]}")},
			{
				name:    "recommender, plain owner",
				objects: deployment("Plain") + plain("") + vpa("Deployment") + components() + scaleRights("vpa-recommender"), on: "size",
				says: says("no new recommendation"),
			},
			{name: "admission controller", objects: underPool + vpa("Pool") + components() + scaleRights("vpa-admission-controller"), on: "size",
				never: says("vpa-updater"),
				says: says("--resource=pools.example.com/scale", "--serviceaccount=kube-system:vpa-admission-controller",
					"rollout restart deployment/vpa-admission-controller")},
			{
				name: "ours", objects: underPool + vpa("Pool") + components().ours("vpa") + scaleRights("vpa-updater"), on: "size",
				says: says("addonctl enable vpa"),
			},
			{name: "on the recommender's word", objects: underPool + vpa("Pool").unsupported(`pools.example.com "web" is forbidden`), on: "size"},
		},
		addon.NoPodsMatched: {
			{name: "manifests", objects: workload("Deployment", "") + vpa("Deployment").silent()},
			{name: "CronJob between runs", objects: cronJob + vpa("CronJob"), prepare: live(snapshot.KindPod)},
			{
				name: "a dump without this workload's pods",
				objects: workload("Deployment", "").with("spec: {replicas", "status: {replicas: 2, readyReplicas: 2}, spec: {replicas") +
					pod("x", "").with("web", "x") + vpa("Deployment"),
			},
			{name: "KEDA has scaled it to zero", objects: workload("Deployment", "").with("replicas: 2", "replicas: 0") + vpa("Deployment") +
				hpa("Deployment").with("namespace: shop", "namespace: shop"+ownedBy("ScaledObject")), prepare: live(snapshot.KindPod)},
			{name: "no pods", objects: workload("Deployment", "") + vpa("Deployment"), prepare: live(snapshot.KindPod), on: "size"},
			{
				name: "scaled to zero", objects: workload("Deployment", "").with("replicas: 2", "replicas: 0") + vpa("Deployment"),
				prepare: live(snapshot.KindPod), on: "size", says: says("scaled to zero"),
			},
			{name: "only Pending", objects: web.with("phase: Running", "phase: Pending"), on: "size", says: says("Pending")},
			{name: "wrong selector", objects: underPool.with("app=web", "app=old") + vpa("Pool"), on: "size", says: says("error", "app=old")},
		},
	}
}
