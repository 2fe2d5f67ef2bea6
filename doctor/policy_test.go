package doctor_test

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func inShop(apiVersion, kind, body string) objects {
	return doc("{apiVersion: %s, kind: %s, metadata: {name: rule, namespace: shop}, %s}", apiVersion, kind, body)
}

func budget(spec string) objects {
	return inShop("policy/v1", "PodDisruptionBudget", "spec: {selector: {matchLabels: {app: web}}, "+spec+"}")
}

func limitRange(item string) objects {
	return inShop("v1", "LimitRange", "spec: {limits: [{"+item+"}]}")
}

func quota(hard, used string) objects {
	return inShop("v1", "ResourceQuota", "spec: {hard: {"+hard+"}}, status: {used: {"+used+"}}")
}

func node(name, memory, spec string) objects {
	return doc("{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {pool: %[1]s}}, spec: {%s}, "+
		"status: {allocatable: {cpu: 2, memory: %s}}}", name, spec, memory)
}

func policyScenarios() scenarios {
	d, v, h := deployment(""), vpa("Deployment"), hpa("Deployment")
	web := d + v
	born := func(name, year string) objects {
		return v.with("name: size", "name: "+name+`, creationTimestamp: "`+year+`-01-01T00:00:00Z"`)
	}
	single := workload("Deployment", "") + workload("ReplicaSet", "Deployment") + pod("a", "ReplicaSet")
	manifest := workload("Deployment", "").with("replicas: 2", "replicas: 1") + v.silent()
	withLimits := d.with(requests, requests+", limits: {cpu: 200m, memory: 256Mi}")
	withSidecar := workload("Deployment", "") + workload("ReplicaSet", "Deployment") +
		pods("ReplicaSet").with(app, app+", {name: proxy, resources: {"+requests+"}}")
	withInit := d.with("containers:", "initContainers: [{name: setup}], containers:")
	named := func(name string) objects {
		return v.with("updatePolicy:", "recommenders: [{name: "+name+"}], updatePolicy:")
	}
	const tainted = "taints: [{key: gpu, effect: NoSchedule}]"
	return scenarios{
		addon.DuplicateVPA: {
			{name: "one is Off", objects: d + born("old", "2020").mode(`"Off"`) + born("new", "2021")},
			{name: "other namespaces", objects: web + web.with("shop", "other")},
			{name: "the newer loses", objects: d + born("b", "2020") + born("a", "2021"), on: "a"},
			{name: "then the later name", objects: d + born("b", "2020") + born("a", "2020"), on: "b"},
			{name: "a manifest is the newer", objects: d + born("z", "2020") + v, on: "size"},
			{
				name: "the winner does not evict", objects: d + born("old", "2020").mode("Initial") + born("new", "2021"), on: "new",
				says: says("still evicts"),
			},
		},
		addon.HPAConflict: {
			{name: "memory only", objects: d + h + v.policies(`{containerName: "*", controlledResources: [memory]}`)},
			{name: "Off", objects: d + h + v.mode(`"Off"`)},
			{name: "AverageValue", objects: web + h.with("Utilization, averageUtilization: 70", "AverageValue, averageValue: 200m")},
			{name: "fixed replicas", objects: web + h.with("maxReplicas: 8", "maxReplicas: 2")},
			{
				name: "another container",
				objects: withSidecar + v.policies(`{containerName: proxy, mode: "Off"}`) +
					h.with("Resource, resource: {", "ContainerResource, containerResource: {container: proxy, "),
			},
			{name: "cpu", objects: web + h, on: "size", says: says(`"controlledResources":["memory"]`)},
			{name: "the default metric", objects: web + h.with(onCPU, ""), on: "size"},
			{
				name:    "a container's own policy hides the wildcard",
				objects: d + h + v.policies(`{containerName: "*", controlledResources: [memory]}, {containerName: app}`), on: "size",
			},
			{
				name: "an operator's HPA below the target", on: "size",
				objects: deployment("Pool") + scalable("Pool", "") + vpa("Pool") + h.with("namespace: shop", "namespace: shop"+ownedBy("Pool")),
			},
			{name: "two HPAs", objects: d + h.failing("AmbiguousSelector", "controlled by multiple HPAs"), on: "count"},
		},
		addon.TooFewReplicas: {
			{name: "minReplicas 1", objects: single + v.mode("Recreate, minReplicas: 1")},
			{name: "the updater's flag", objects: single + v + component("vpa-updater", "--min-replicas=1")},
			{name: "Initial", objects: single + v.mode("Initial")},
			{
				name:    "in place without the budget",
				objects: single + v.mode("InPlaceOrRecreate") + component("vpa-updater", "--in-place-skip-disruption-budget"),
			},
			{
				name: "a rollout",
				objects: single + v +
					(workload("ReplicaSet", "Deployment")+pod("b", "ReplicaSet")).with("ReplicaSet, metadata: {name: web",
						"ReplicaSet, metadata: {name: next", "ReplicaSet, name: web", "ReplicaSet, name: next"),
			},
			{
				name:    "an HPA sets the replicas of a manifest",
				objects: manifest.with("replicas: 1, ", "") + h.with("Utilization, averageUtilization: 70", "AverageValue, averageValue: 1"),
			},
			{name: "one pod", objects: single + v, on: "size", says: says(`"minReplicas":1`)},
			{name: "in place", objects: single + v.mode("InPlaceOrRecreate"), on: "size"},
			{name: "manifest", objects: manifest, on: "size"},
			{
				name: "minReplicas beats the flag", objects: d + v.mode("Recreate, minReplicas: 3") + component("vpa-updater", "--min-replicas=1"),
				on: "size",
			},
			{name: "a budget would block next", objects: single + v + budget("minAvailable: 1"), on: "size", says: says("blocks the eviction too")},
		},
		addon.EvictionBlocked: {
			{name: "one may go", objects: web + budget("minAvailable: 1")},
			{name: "a percentage rounds up", objects: web + budget(`maxUnavailable: "10%"`)},
			{name: "other pods", objects: web + budget("maxUnavailable: 0").with("app: web", "app: db")},
			{name: "in place", objects: d + v.mode("InPlaceOrRecreate") + budget("maxUnavailable: 0")},
			{name: "maxUnavailable 0", objects: web + budget("maxUnavailable: 0"), on: "size", says: says("poddisruptionbudget/rule")},
			{name: "minAvailable all", objects: web + budget("minAvailable: 2"), on: "size"},
			{name: "minAvailable rounds up to all", objects: web + budget(`minAvailable: "60%"`), on: "size"},
			{name: "manifest", objects: workload("Deployment", "") + v.silent() + budget("minAvailable: 2"), on: "size"},
			{name: "two budgets", objects: web + budget("minAvailable: 1") + budget("minAvailable: 1").with("rule", "second"), on: "size"},
			{
				name:    "a DaemonSet has no count",
				objects: workload("DaemonSet", "") + pods("DaemonSet") + vpa("DaemonSet") + budget("maxUnavailable: 1"), on: "size",
			},
			{name: "a requirement that cannot be met", on: "size", objects: d + v.policies(`{containerName: "*", controlledResources: [cpu]}`).
				mode("Recreate, evictionRequirements: [{resources: [memory], changeRequirement: TargetHigherThanRequests}]")},
			{name: "the updater is down", objects: web + component("vpa-updater").with("readyReplicas: 1", "readyReplicas: 0"), on: "vpa-updater"},
			{name: "no updater", objects: web + component("vpa-recommender") + component("vpa-admission-controller"), prepare: live(), on: "size"},
			{name: "resizes withheld",
				objects: d + v.mode("InPlace") + component("vpa-updater", "--feature-gates=InPlace=true").with("1.6.0", "1.7.3") + scaleRights(""),
				prepare: live(snapshot.KindRole, snapshot.KindRoleBinding), on: "vpa-updater", says: says("patch pods/resize")},
			{
				name: "evictions withheld", objects: web + components().ours("vpa") + scaleRights("vpa-recommender"),
				prepare: live(snapshot.KindRole, snapshot.KindRoleBinding), on: "vpa-updater", says: says("addonctl status vpa"),
			},
		},
		addon.ContainerPolicyUnmatched: {
			{name: "injected sidecar", objects: withSidecar + v.policies("{containerName: proxy}")},
			{name: "a manifest hides a known sidecar", objects: workload("Deployment", "") + v.policies("{containerName: istio-proxy}")},
			{name: "an init container is off anyway", objects: withInit + v.policies(`{containerName: setup, mode: "Off"}`)},
			{
				name: "misspelt", objects: d + v.policies(`{containerName: "*"}, {containerName: apps}`), on: "size",
				says: says("containerPolicies/1/containerName", `"app"`),
			},
			{name: "init container", objects: withInit + v.policies("{containerName: setup}"), on: "size", says: says("init container")},
		},
		addon.LimitRangeConflict: {
			{name: "VPA caps the recommendation", objects: withLimits + v + limitRange("type: Container, max: {memory: 1800Mi}")},
			{
				name: "a wider maxAllowed",
				objects: withLimits + v.policies("{containerName: app, maxAllowed: {memory: 8Gi}}") +
					limitRange("type: Container, max: {memory: 1800Mi}"),
			},
			{
				name: "minAllowed above the maximum",
				objects: withLimits + v.policies("{containerName: app, minAllowed: {memory: 1Gi}}") +
					limitRange("type: Container, max: {memory: 512Mi}"), on: "size",
			},
			{
				name: "the limit grows beyond it",
				objects: withLimits + v.policies("{containerName: app, minAllowed: {memory: 400Mi}}") +
					limitRange("type: Container, max: {memory: 512Mi}"), on: "size", says: says("limit of 800Mi"),
			},
			{
				name:    "maxAllowed below the minimum",
				objects: d + v.policies("{containerName: app, maxAllowed: {cpu: 20m}}") + limitRange("type: Container, min: {cpu: 50m}"), on: "size",
			},
			{
				name: "ratio",
				objects: withLimits + v.policies("{containerName: app, controlledValues: RequestsOnly, maxAllowed: {cpu: 20m}}") +
					limitRange("type: Container, maxLimitRequestRatio: {cpu: 2}"), on: "size",
			},
			{
				name:    "pod maximum",
				objects: withSidecar + v.policies(`{containerName: "*", minAllowed: {cpu: 600m}}`) + limitRange("type: Pod, max: {cpu: 1}"), on: "size",
			},
			{
				name: "a pod range over a container that is Off", on: "size", says: says("panics on proxy"),
				objects: withSidecar.with(requests, requests+", limits: {cpu: 200m}") + v.policies(`{containerName: proxy, mode: "Off"}`) +
					limitRange("type: Pod, max: {cpu: 1500m}"),
			},
		},
		addon.ResourceQuotaConflict: {
			{name: "just fits", objects: web + quota("requests.memory: 2Gi", "requests.memory: 256Mi")},
			{name: "full, but the pods shrink", objects: d.with("128Mi", "2Gi") + v + quota("memory: 4Gi", "memory: 4Gi")},
			{name: "out of scope", objects: web + quota("memory: 1Gi", "").with("hard:", "scopes: [Terminating], hard:")},
			{name: "others use the room", objects: web + quota("requests.memory: 2Gi", "requests.memory: 512Mi"), on: "size", says: says("2304Mi")},
			{name: "limits", objects: withLimits + v + quota("limits.cpu: 1", "limits.cpu: 400m"), on: "size", says: says("1600m of limits.cpu")},
		},
		addon.RecommendationUnschedulable: {
			{name: "one node fits", objects: web + node("small", "512Mi", "") + node("large", "4Gi", "")},
			{
				name: "tolerated",
				objects: web.with("nodeName", "tolerations: [{key: gpu, operator: Exists}], nodeName") + node("small", "512Mi", "") +
					node("large", "4Gi", tainted),
			},
			{name: "capped", objects: d + v.policies("{containerName: app, maxAllowed: {memory: 900Mi}}") + node("small", "950Mi", "")},
			{
				name:    "one node of a DaemonSet",
				objects: workload("DaemonSet", "") + pods("DaemonSet") + vpa("DaemonSet") + node("node-a", "4Gi", "") + node("node-b", "512Mi", ""),
				on:      "size", says: says("node-b"),
			},
			{name: "too large", objects: web + node("small", "512Mi", ""), on: "size", says: says("1Gi")},
			{name: "the containers add up", objects: withSidecar + v + node("small", "1100Mi", ""), on: "size"},
			{name: "tainted", objects: web + node("small", "512Mi", "") + node("large", "4Gi", tainted), on: "size"},
			{
				name:    "not selected",
				objects: web.with("nodeName", "nodeSelector: {pool: small}, nodeName") + node("small", "512Mi", "") + node("large", "4Gi", ""),
				on:      "size",
			},
		},
		addon.RecommenderUnknown: {
			{name: "it runs", objects: d + named("fast").silent() + component("vpa-recommender", "--recommender-name=fast")},
			{
				name:    "under any image",
				objects: d + named("fast").silent() + component("vpa-recommender") + component("mine", "--recommender-name=fast"),
			},
			{name: "a dump without controllers", objects: d + named("fast").silent()},
			{name: "manifests with one more recommender", objects: workload("Deployment", "") + v.silent() +
				component("vpa-recommender", "--recommender-name=fast").with("{replicas: 1, readyReplicas: 1}", "{}")},
			{name: "a provider writes the status", objects: web, prepare: live()},
			{name: "unknown", objects: d + named("fast").silent() + component("vpa-recommender"), on: "size"},
			{name: "misspelt", objects: d + named("defaullt") + component("vpa-recommender"), on: "size", says: says(`"name":"default"`)},
			{name: "no default", objects: d + v.silent() + component("vpa-recommender", "--recommender-name=fast"), on: "size"},
			{name: "namespace left out", objects: web + component("vpa-recommender", "--ignored-vpa-object-namespaces=shop"), on: "size"},
			{name: "down", objects: web + component("vpa-recommender").with("readyReplicas: 1", "readyReplicas: 0"), on: "vpa-recommender"},
			{
				name:    "scaled to zero",
				objects: web + component("vpa-updater") + component("vpa-recommender").with("spec: {replicas: 1", "spec: {replicas: 0"),
				on:      "vpa-recommender", says: says("--replicas=1"),
			},
			{name: "never a status", objects: d + v.silent(), prepare: live(snapshot.KindWebhook), on: "size"},
		},
		addon.UpdateModeInvalid: {
			{name: "Auto", objects: d + v.mode("Auto")},
			{name: "no policy", objects: d + v.with(", updatePolicy: {updateMode: Recreate}", "").silent()},
			{
				name:    "InPlace behind its gate",
				objects: d + v.mode("InPlace") + component("vpa-updater", "--feature-gates=InPlace=true").with("1.6.0", "1.7.3"),
			},
			{name: "bare Off", objects: d + v.mode("Off"), on: "size"},
			{name: "false", objects: d + v.mode("false"), on: "size"},
			{name: "bare Off for a container", objects: d + v.policies("{containerName: app, mode: Off}"), on: "size"},
			{name: "misspelt", objects: d + v.mode("recreate"), on: "size", says: says(`"updateMode":"Recreate"`)},
			{name: "a policy without a mode", objects: d + v.silent().with("updateMode: Recreate", "minReplicas: 1"), on: "size"},
			{name: "minReplicas 0", objects: d + v.mode("Recreate, minReplicas: 0"), on: "size"},
			{name: "max below min", objects: d + v.policies("{containerName: app, minAllowed: {cpu: 2}, maxAllowed: {cpu: 1}}"), on: "size"},
			{
				name: "a fraction of a byte", objects: d + v.policies("{containerName: app, maxAllowed: {memory: 512m}}"), on: "size",
				says: says("memory: 512m"),
			},
			{
				name: "a gated field", objects: d + v.policies("{containerName: app, oomBumpUpRatio: 2}") + components(), on: "size",
				says: says("PerVPAConfig"),
			},
			{name: "a gated field behind its gate",
				objects: d + v.policies("{containerName: app, oomBumpUpRatio: 2, minAllowed: {cpu: 0.5, memory: 0.5Gi}}") +
					component("vpa-admission-controller", "--feature-gates=PerVPAConfig=true")},
			{name: "InPlace on 1.6", objects: d + v.mode("InPlace") + component("vpa-updater"), on: "size", says: says("came in 1.7")},
			{
				name: "InPlace without its gate", objects: d + v.mode("InPlace") + component("vpa-updater").with("1.6.0", "1.7.3"), on: "size",
				says: says("feature-gates"),
			},
			{
				name: "old Kubernetes", objects: d + v.mode("InPlaceOrRecreate"),
				prepare: func(s *snapshot.Snapshot) { s.KubernetesVersion = "v1.31.2-gke.1" }, on: "size",
			},
		},
	}
}
