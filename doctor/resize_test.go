package doctor_test

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func init() { register(resizeScenarios) }

const (
	killedOnce = `containerStatuses: [{name: app, restartCount: 1, lastState: {terminated: {reason: OOMKilled}}}], phase:`
	crashLoop  = `status: {phase: Running, containerStatuses: [{name: app, state: {waiting: {reason: CrashLoopBackOff}}}]}`
	noNode     = `status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}`
)

func (o objects) crashing() objects { return o.with(running, crashLoop) }

func unscheduled(name string) objects {
	return pod(name, "ReplicaSet").with("nodeName: node-"+name+", ", "", running, noNode)
}

func (o objects) podLevel(resources string) objects {
	return o.with("containers:", "resources: {"+resources+"}, containers:")
}

func (o objects) uncapped(amounts string) objects {
	return o.with("target: {", "uncappedTarget: {"+amounts+"}, target: {")
}

func kubernetes(version string) func(*snapshot.Snapshot) {
	return func(s *snapshot.Snapshot) { s.KubernetesVersion = version }
}

func resizeScenarios() scenarios {
	return scenarios{
		addon.ResizedPodInvalid:           invalidPodScenarios(),
		addon.RecommendationCapped:        cappedScenarios(),
		addon.InPlaceImpossible:           inPlaceScenarios(),
		addon.EvictionBlocked:             heldPodScenarios(),
		addon.RecommendationUnschedulable: waitingPodScenarios(),
	}
}

func invalidPodScenarios() []scenario {
	owners, d, v := workload("Deployment", "")+workload("ReplicaSet", "Deployment"), deployment(""), vpa("Deployment")
	zero := func(o objects) objects { return o.with(requests, "requests: {cpu: 100m}, limits: {memory: 0}") }
	boosted := v.with("updatePolicy:", "startupBoost: {cpu: {type: Factor, factor: 3}}, updatePolicy:")
	return []scenario{
		{name: "a zero request without a limit", objects: d.with(requests, "requests: {cpu: 0, memory: 0}") + v},
		{name: "a zero limit that is not controlled", objects: zero(d) + v.policies(`{containerName: app, controlledResources: [cpu]}`)},
		{name: "a zero limit under Off", objects: zero(d) + v.mode(`"Off"`)},
		{name: "a LimitRange's default replaces a zero limit", objects: zero(d) + v + limitRange("type: Container, default: {memory: 2Gi}")},
		{name: "within the pod's requests", objects: d.podLevel("requests: {cpu: 400m, memory: 1Gi}") + v},
		{name: "pod-level requests in a manifest", objects: workload("Deployment", "").podLevel("requests: {cpu: 1}") + v.silent()},
		{name: "a zero limit", objects: zero(d) + v, on: "size", says: says("error", `"limits":{"memory":null}`)},
		{name: "a zero limit in a manifest", objects: zero(workload("Deployment", "")) + v.silent().mode("Initial"), on: "size"},
		{name: "only in the next template", objects: zero(owners) + pods("ReplicaSet") + v, on: "size"},
		{name: "one pod has not come back", objects: zero(owners+pod("a", "ReplicaSet")) + v, on: "size"},
		{name: "no pod has come back", objects: zero(owners) + v, prepare: live(snapshot.KindPod), on: "size"},
		{name: "above the pod's request", objects: d.podLevel("requests: {memory: 512Mi}") + v, on: "size", says: says(`"resources":null`)},
		{name: "a pod's limit fixes its request", objects: d.podLevel("limits: {memory: 8Gi}") + v, on: "size", says: says("request of 100m")},
		{
			name: "above the pod's limit", on: "size", says: says("limit of 4Gi"),
			objects: d.with(requests, requests+", limits: {memory: 512Mi}").podLevel("requests: {cpu: 1, memory: 1Gi}, limits: {memory: 2Gi}") + v,
		},
		{
			name: "a sidecar counts", on: "size",
			objects: d.podLevel("requests: {cpu: 450m}").with("containers:",
				"initContainers: [{name: proxy, restartPolicy: Always, resources: {"+requests+"}}], containers:") + v,
		},
		{name: "a boost counts", objects: d.podLevel("requests: {cpu: 1}") + boosted, on: "size", says: says("1200m")},
	}
}

func cappedScenarios() []scenario {
	d, v := deployment(""), vpa("Deployment")
	limited := func(limit string) objects { return d.with(requests, requests+", limits: {"+limit+"}") }
	onlyRequests, atMost := v.policies(`{containerName: "*", controlledValues: RequestsOnly}`), func(most string) objects {
		return v.policies("{containerName: app, maxAllowed: {" + most + "}}")
	}
	return []scenario{
		{name: "the limit moves along", objects: limited("memory: 256Mi") + v},
		{name: "the limit is high enough", objects: limited("memory: 2Gi") + onlyRequests},
		{name: "a little below", objects: d + atMost("memory: 1Gi").uncapped("memory: 1200Mi")},
		{name: "Off", objects: d + atMost("memory: 1Gi").uncapped("memory: 4Gi").mode(`"Off"`)},
		{name: "only the recommender's floor is above", objects: d + atMost("memory: 64Mi").uncapped("memory: 262144k")},
		{name: "maxAllowed was just raised", objects: d + atMost("memory: 8Gi").uncapped("memory: 4Gi")},
		{name: "a recommender that is not seen", objects: d + v.uncapped("memory: 4Gi"), on: "size", says: says("max-allowed-memory")},
		{name: "a CPU limit", objects: limited("cpu: 200m") + onlyRequests, on: "size", says: says("warning", "400m of cpu")},
		{name: "maxAllowed", objects: d + atMost("memory: 1Gi").uncapped("memory: 4Gi"), on: "size", says: says(`memory","value":"4Gi"`)},
		{
			name: "a little below, and killed for it", on: "size", says: says("run out of memory"),
			objects: d.with("phase:", killedOnce) + atMost("memory: 1Gi").uncapped("memory: 1200Mi"),
		},
		{
			name: "maxAllowed, with a limit behind it", on: "size", says: says("maxAllowed/memory", "controlledValues"),
			objects: limited("memory: 512Mi") + onlyRequests.with("RequestsOnly", "RequestsOnly, maxAllowed: {memory: 256Mi}"),
		},
		{name: "a LimitRange", objects: limited("memory: 256Mi") + v + limitRange("type: Container, max: {memory: 1Gi}"), on: "size"},
		{name: "a range for pods", objects: limited("memory: 256Mi") + v + limitRange("type: Pod, max: {memory: 1Gi}"), on: "size"},
		{
			name: "the recommender's maximum", on: "size", says: says("--container-recommendation-max-allowed-memory"),
			objects: d + v.uncapped("memory: 4Gi") + component("vpa-recommender", "--container-recommendation-max-allowed-memory=1Gi"),
		},
	}
}

const (
	evictRule  = `{apiGroups: [""], resources: [pods/eviction], verbs: [create]}`
	anyLease   = `{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get]}`
	resizeRule = `{apiGroups: [""], resources: [pods/resize], verbs: [patch]}`
)

func guaranteed(o objects) objects { return o.with(requests, "limits: {cpu: 1, memory: 2Gi}") }

func inPlaceScenarios() []scenario {
	d, v := deployment(""), vpa("Deployment").mode("InPlaceOrRecreate")
	onlyRequests := v.policies(`{containerName: "*", controlledValues: RequestsOnly}`)
	updater := func(rules string) objects { return component("vpa-updater") + grant("updater", "vpa-updater", rules) }
	gated := component("vpa-updater", "--feature-gates=InPlace=true").with("1.6.0", "1.7.3")
	infeasible := d.with("conditions: [", `conditions: [{type: PodResizePending, status: "True", reason: Infeasible, message: no room}, `)
	return []scenario{
		{name: "Guaranteed, and the limits move along", objects: guaranteed(d) + v},
		{name: "Burstable stays so", objects: d.with(requests, requests+", limits: {memory: 2Gi}") + onlyRequests},
		{name: "Recreate may change the class", objects: guaranteed(d) + onlyRequests.with("InPlaceOrRecreate", "Recreate")},
		{name: "the updater may resize", objects: d + v + updater(evictRule+", "+resizeRule)},
		{name: "it need not evict", objects: d + v + updater(resizeRule+", "+anyLease),
			prepare: live(snapshot.KindRole, snapshot.KindRoleBinding)},
		{name: "Recreate needs no resize", objects: d + vpa("Deployment") + updater(evictRule)},
		{name: "a pod that has outgrown its node moves", objects: infeasible + v},
		{name: "1.34 lowers a memory limit", objects: guaranteed(d) + v, prepare: kubernetes("v1.34.0")},
		{name: "Guaranteed to Burstable", objects: guaranteed(d) + onlyRequests, on: "size", says: says("warning", "RequestsAndLimits")},
		{name: "in a manifest", objects: guaranteed(workload("Deployment", "")) + onlyRequests.silent(), on: "size"},
		{name: "Burstable to Guaranteed", objects: d.with(requests, requests+", limits: {cpu: 400m, memory: 1Gi}") + onlyRequests, on: "size"},
		{name: "BestEffort", objects: d.with(requests, "") + v, on: "size", says: says("BestEffort", "rollout restart")},
		{name: "InPlace", objects: d.with(requests, "") + v.with("OrRecreate", "") + gated, on: "size", says: says("keep their requests")},
		{name: "the kubelet refuses", objects: infeasible + v.with("OrRecreate", "") + gated, on: "size", says: says("no room")},
		{name: "pod-level resources", objects: d.podLevel("requests: {cpu: 1}") + v, prepare: kubernetes("v1.34.0"), on: "size"},
		{name: "1.33 lowers no memory limit", objects: guaranteed(d) + v, prepare: kubernetes("v1.33.4"), on: "size"},
		{name: "no right", objects: d + v + updater(evictRule), on: "vpa-updater", says: says("warning", "--resource=pods/resize")},
		{
			name: "no right, and no eviction to fall back on", on: "vpa-updater", says: says("error"),
			objects: d + v.with("OrRecreate", "") + gated + grant("updater", "vpa-updater", evictRule),
		},
	}
}

func heldPodScenarios() []scenario {
	owners, d, v := workload("Deployment", "")+workload("ReplicaSet", "Deployment"), deployment(""), vpa("Deployment")
	a, b, oneMayGo := pod("a", "ReplicaSet"), pod("b", "ReplicaSet"), budget("maxUnavailable: 1")
	daemons := workload("DaemonSet", "").with("spec: {replicas: 2, ", "status: {desiredNumberScheduled: 2}, spec: {") +
		pods("DaemonSet").crashing() + vpa("DaemonSet")
	return []scenario{
		{name: "crashing pods may always go", objects: d.crashing() + v + budget("maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow")},
		{name: "one crashes, and the budget is met", objects: owners + a + b.crashing() + v + oneMayGo},
		{name: "crashing pods have their size", objects: d.crashing().with(requests, "requests: {cpu: 400m, memory: 1Gi}") + v + oneMayGo},
		{name: "crashing pods are resized in place", objects: d.crashing() + v.mode("InPlaceOrRecreate") + oneMayGo},
		{name: "a crashing DaemonSet on 1.7", objects: daemons + component("vpa-updater").with("1.6.0", "1.7.3")},
		{name: "all crash", objects: d.crashing() + v + budget("minAvailable: 1"), on: "size", says: says("AlwaysAllow")},
		{
			name: "the only pod crashes", on: "size", says: says("0 of its 1 pods"),
			objects: owners.with("replicas: 2", "replicas: 1") + a.crashing() + v.mode("Recreate, minReplicas: 1") + oneMayGo,
		},
		{name: "both faults of a budget", objects: d.crashing() + v + budget("maxUnavailable: 0"), on: "size", says: says("AlwaysAllow", `e":1`)},
		{name: "a crashing DaemonSet on 1.6", objects: daemons + component("vpa-updater"), on: "size", says: says("before VPA 1.7")},
		{
			name: "a pod without a node uses up the tolerance", on: "size", says: says("only 2 of the 3 pods"),
			objects: d.with("replicas: 2", "replicas: 3") + unscheduled("c") + v,
		},
		{
			name: "the eviction that a refused resize falls back on", on: "size", says: says("QoS class", "maxUnavailable 0"),
			objects: d.with(requests, "") + v.mode("InPlaceOrRecreate") + budget("maxUnavailable: 0"),
		},
	}
}

func waitingPodScenarios() []scenario {
	owners, v, small := workload("Deployment", "")+workload("ReplicaSet", "Deployment"), vpa("Deployment"), node("small", "512Mi", "")
	resized := func(o objects) objects { return o.with(requests, "requests: {cpu: 400m, memory: 1Gi}") }
	return []scenario{
		{name: "resized pods run", objects: resized(deployment("")) + v + node("node-a", "4Gi", "") + small},
		{name: "a new pod has no node", objects: owners + pod("a", "ReplicaSet") + unscheduled("b").fresh() + v + node("large", "4Gi", "")},
		{name: "all wait", objects: owners + resized(unscheduled("a")+unscheduled("b")) + v + small, on: "size", says: says("delete pod/b")},
		{name: "one waits", objects: owners + pod("a", "ReplicaSet") + resized(unscheduled("b")) + v + small,
			on: "size", says: says("maxAllowed")},
		{
			name: "one still waits under a lower bound", on: "size", says: says("delete pod/b"), never: says("maxAllowed"),
			objects: owners + pod("a", "ReplicaSet") + resized(unscheduled("b")) + v.policies("{containerName: app, maxAllowed: {memory: 500Mi}}") +
				small,
		},
	}
}
