package doctor_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func init() { register(hpaSpecScenarios, hpaNeighbourScenarios, metricsWayScenarios) }

const (
	cpuShare   = "Utilization, averageUtilization: 70"
	onExternal = "{type: External, external: {metric: {name: queue}, target: {type: AverageValue, averageValue: 10}}}"
)

func onKubernetes(version string) func(*snapshot.Snapshot) {
	return func(s *snapshot.Snapshot) { s.KubernetesVersion = version }
}

// amount makes an HPA scale on an amount of a resource.
func (o objects) amount(resource, value string) objects {
	return o.with("name: cpu", "name: "+resource, cpuShare, fmt.Sprintf("AverageValue, averageValue: %q", value))
}

// loaded gives an HPA a number of replicas, and a use of CPU in percent.
func (o objects) loaded(replicas, use int) objects {
	return o.showing().with("status: {", fmt.Sprintf("status: {currentReplicas: %d, ", replicas),
		"Utilization: 40", fmt.Sprint("Utilization: ", use))
}

// applied gives the Deployment web the replicas of its last client-side apply.
func (o objects) applied(replicas int) objects {
	const start = "kind: Deployment, metadata: {name: web,"
	return o.with(start, fmt.Sprintf(`%s annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":%d}}'},`,
		start, replicas))
}

func hpaSpecScenarios() scenarios {
	d, h, manifest := deployment(""), hpa("Deployment"), workload("Deployment", "")
	limited := d.with(requests, requests+", limits: {cpu: 200m, memory: 256Mi}")
	podLevel := d.with(app, app+", {name: side}", "containers:", "resources: {requests: {memory: 1Gi}}, containers:")
	behaving := func(behavior string) objects {
		return manifest + h.with("metrics:", "behavior: {"+behavior+"}, metrics:")
	}
	toZero := manifest + h.with("minReplicas: 2", "minReplicas: 0")
	queued := h.with(onCPU, onExternal, "status: {}",
		"status: {currentReplicas: 8, currentMetrics: [{type: External, external: {metric: {name: queue}, current: {averageValue: 25}}}]}")
	return scenarios{
		addon.HPAInvalid: {
			{name: "no metrics", objects: manifest + h.with(onCPU, "")},
			{name: "a window without policies", objects: behaving("scaleDown: {stabilizationWindowSeconds: 3600}")},
			{name: "zero on an external metric", objects: toZero.with(onCPU, onExternal)},
			{
				name: "zero before 1.37", objects: toZero.with(onCPU, onExternal), prepare: onKubernetes("v1.34.3"), on: "count", says: says("warning"),
			},
			{name: "zero on CPU", objects: toZero, on: "count", says: says("error", "at least 1")},
			{name: "minimum above maximum", objects: manifest + h.with("maxReplicas: 8", "maxReplicas: 1"), on: "count", says: says("at least 2")},
			{name: "a long window", objects: behaving("scaleDown: {stabilizationWindowSeconds: 7200}"), on: "count", says: says("0 to 3600")},
			{name: "another type", objects: manifest + h.with("type: Resource", "type: Pods"), on: "count", says: says("metrics[0].pods")},
			{name: "no API group", objects: manifest + h.with("apiVersion: apps/v1, ", ""), on: "count", says: says("apps/v1")},
			{
				name: "the amount of v2beta1", objects: manifest + h.with("target: {type: "+cpuShare+"}", "targetAverageValue: 200m"), on: "count",
				says: says("\ntarget: {type: AverageValue, averageValue: 200m}"),
			},
		},
		addon.TargetNotFound: {
			{
				name: "HPA, no API group before 1.34", objects: manifest + h.with("apiVersion: apps/v1, ", ""), prepare: onKubernetes("v1.33.4"),
				on: "count",
			},
		},
		addon.HPAMissingRequests: {
			{name: "a pod-level request of another resource", objects: podLevel + h},
			{name: "pod-level requests before 1.34", objects: podLevel + h, prepare: onKubernetes("v1.33.4"), on: "count"},
			{name: "pod-level memory, and no CPU at all", objects: podLevel.with(requests, "") + h, on: "count"},
		},
		addon.HPATargetImplausible: {
			{name: "memory with a unit", objects: limited + h.amount("memory", "200Mi")},
			{name: "bytes written out", objects: d + h.amount("memory", "209715200")},
			{name: "whole cores", objects: d + h.amount("cpu", "2")},
			{name: "many cores of a large pod", objects: d.with("100m", "48") + h.amount("cpu", "40")},
			{name: "a share above the request", objects: limited + h.with("Utilization: 70", "Utilization: 150")},
			{name: "a share without a limit", objects: d + h.with("Utilization: 70", "Utilization: 800")},
			{name: "a small external target", objects: d + h.with(onCPU, onExternal)},
			{name: "bytes", objects: d + h.amount("memory", "200"), on: "count", says: says("200 bytes", `"value":"200Mi"`)},
			{name: "thousandths of a byte", objects: manifest + h.amount("memory", "500m"), on: "count", says: says(`"500Mi"`)},
			{name: "gibibytes", objects: d + h.amount("memory", "500Gi"), on: "count", says: says("never adds", `"102Mi"`)},
			{name: "cores", objects: d + h.amount("cpu", "500"), on: "count", says: says("500 cores", `"500m"`)},
			{name: "CPU in the unit of memory", objects: d + h.amount("cpu", "80Mi"), on: "count", says: says(`"80m"`)},
			{name: "above the limit", objects: limited + h.amount("cpu", "1"), on: "count", says: says(`"80m"`)},
			{name: "a share above the limit", objects: limited + h.with("Utilization: 70", "Utilization: 500"), on: "count", says: says("200%")},
			{
				name: "one container", on: "count", says: says("/spec/metrics/0/containerResource/"),
				objects: d + h.amount("memory", "2").with("Resource, resource: {", "ContainerResource, containerResource: {container: app, "),
			},
		},
		addon.HPAAtMaximum: {
			{name: "near its target", objects: d + h.loaded(8, 90)},
			{name: "on the way up", objects: d + h.loaded(4, 300)},
			{name: "fixed on purpose", objects: d + h.loaded(2, 300).with("maxReplicas: 8", "maxReplicas: 2")},
			{name: "the value of another metric", objects: d + h.loaded(8, 300).with("{name: cpu, current", "{name: memory, current")},
			{name: "CPU", objects: d + h.loaded(8, 140), on: "count", says: says("140% against a target of 70%", `{"maxReplicas":16}`)},
			{name: "a queue", objects: d + queued, on: "count", says: says("about 20")},
			{
				name: "hopeless", objects: d + queued.with("averageValue: 25", "averageValue: 25k"), on: "count", says: says("unit"),
				never: says("patch"),
			},
		},
		addon.HPAConflict: {
			{name: "a VPA explains the maximum", objects: d + h.loaded(8, 140) + vpa("Deployment"), on: "size"},
		},
	}
}

func hpaNeighbourScenarios() scenarios {
	d, h, manifest := deployment(""), hpa("Deployment"), workload("Deployment", "")
	other := d.with("name: web", "name: batch", "name: a,", "name: c,", "name: b,", "name: d,", "app: web", "app: web, role: batch")
	otherManifest := manifest.with("name: web", "name: batch")
	second := h.with("name: count", "name: more")
	onRollout := h.with("apps/v1, kind: Deployment", "argoproj.io/v1alpha1, kind: Rollout")
	rollout := doc("{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web, namespace: shop}, spec: {replicas: 2}}")
	fronted := rollout.with("replicas: 2", "workloadRef: {"+ref("Deployment")+"}") + manifest.with("replicas: 2", "replicas: 0")
	pooled := deployment("Pool") + scalable("Pool", "")
	owned := func(operation string) objects {
		const start = "kind: Deployment, metadata: {"
		return d.with(start, start+"managedFields: [{manager: flux, operation: "+operation+`, fieldsV1: {"f:spec": {"f:replicas": {}}}}], `) +
			h.with("minReplicas: 2", "minReplicas: 3")
	}
	return scenarios{
		addon.ReplicasContested: {
			{name: "applied within the range", objects: d.applied(2) + h},
			{name: "set once, by an update", objects: owned("Update")},
			{name: "a client-side apply", objects: d.applied(1) + h, on: "count", says: says("replicas: 1", "set-last-applied")},
			{name: "a server-side apply", objects: owned("Apply"), on: "count", says: says("flux", "replicas: 2")},
		},
		addon.HPASelectsForeignPods: {
			{name: "other labels", objects: d + other.with("app: web", "app: batch") + h},
			{name: "an external metric", objects: d + other + h.with(onCPU, onExternal)},
			{name: "a Job that has ended", objects: d + h + object("Job", "", "spec: {}") + pod("run", "Job").with("Running", "Succeeded")},
			{name: "a workload at zero", objects: manifest + otherManifest.with("replicas: 2", "replicas: 0") + h},
			{
				name:    "a dump without ReplicaSets",
				objects: manifest + pods("ReplicaSet").with("ReplicaSet, name: web", "ReplicaSet, name: web-5d9") + h,
			},
			{name: "an operator's pods without an owner", objects: scalable("Pool", "") + pods("") + hpa("Pool")},
			{name: "the workloads below a custom target", objects: pooled + hpa("Pool")},
			{name: "a Deployment", objects: d + other + h, on: "count", says: says("Deployment batch", "workload=web", "rollout status")},
			{
				name: "a label sets them apart", on: "count", says: says("role=front", "--cascade=orphan"), never: says("rollout status"),
				objects: manifest.with("metadata: {labels: {app: web}}", "metadata: {labels: {app: web, role: front}}") + otherManifest + h,
			},
			{
				name: "a CronJob", objects: manifest + object("CronJob", "", "spec: {jobTemplate: {spec: {"+template+"}}}") + h, on: "count",
				says: says("edit cronjob/web"),
			},
			{name: "a pod of its own", objects: d + pod("debug", "") + h, on: "count", says: says("Pod debug")},
		},
		addon.HPAConflict: {
			{name: "HPAs of the same name in two namespaces", objects: d + h + (d+h).with("shop", "other")},
			{name: "two on one target", objects: manifest + h + second, on: "more", says: says("HPA count", "delete hpa/more")},
			{name: "one of two in lower case", objects: manifest + h + second.with("Deployment", "deployment"), on: "more"},
			{
				name: "the newer of two", objects: d + h + second.with("name: more", `creationTimestamp: "2026-01-01T00:00:00Z", name: more`),
				on: "count",
			},
			{
				name: "overlapping selectors", objects: d + other + h + second.with("name: web", "name: batch"), on: "count",
				says: says("error", "HPA more"),
			},
		},
		addon.TargetHasScalableParent: {
			{name: "HPA, a parent without scale", objects: deployment("Plain") + plain("") + h},
			{name: "HPA, a parent that leaves its replicas unset", objects: pooled.with("size: 2", "") + h},
			{name: "HPA, a parent whose scale is about other pods", objects: pooled.with("app=web", "app=broker") + h},
			{name: "HPA, made by the parent", objects: pooled + h.with("namespace: shop", "namespace: shop"+ownedBy("Pool"))},
			{name: "HPA, on the Rollout", objects: fronted + onRollout},
			{name: "HPA, below a custom resource", objects: pooled + h, on: "count", says: says("warning", `"kind":"Pool"`)},
			{name: "HPA, on a ReplicaSet", objects: d + hpa("ReplicaSet"), on: "count", says: says(`"kind":"Deployment"`)},
			{
				name: "HPA, the parent has one", objects: pooled + h + hpa("Pool").with("name: count", "name: top"), on: "count",
				says: says("delete hpa/count"),
			},
			{name: "HPA, behind a Rollout", objects: fronted + h, on: "count", says: says("error", "workloadRef", `"kind":"Rollout"`)},
		},
		addon.TargetNotFound: {
			{name: "HPA, replaced by a Rollout", objects: rollout + otherManifest + h, on: "count", says: says(`"argoproj.io/v1alpha1"`)},
		},
	}
}

// adapter is the registration of external metrics, which leads to a Service.
func adapter(service string) objects {
	return api("external.metrics.k8s.io").with("name: metrics-server", "name: "+service)
}

func metricsWayScenarios() scenarios {
	const name = "v1beta1.metrics.k8s.io"
	served, way := api("metrics.k8s.io"), service("metrics-server", "metrics-server", 10250)
	listening := func(port int, flags ...string) objects {
		return component("metrics-server", flags...).with("args:", fmt.Sprintf("ports: [{name: https, containerPort: %d}], args:", port)) +
			way.with("targetPort: 10250", "targetPort: https")
	}
	server := listening(10250, "--secure-port=10250")
	failing := func(message string) objects {
		const start = "failing or missing response from https://10.0.0.1:10250/apis: "
		return served.down(fmt.Sprintf("FailedDiscoveryCheck, message: %q", start+message))
	}
	const get = `Get "https://10.0.0.1:10250/apis": `
	onHost := func(o objects) objects {
		return o.with("serviceAccountName:", "hostNetwork: true, serviceAccountName:")
	}
	applied := served.with(`, status: {conditions: [{type: Available, status: "True"}]}`, "")
	d, h := deployment(""), hpa("Deployment").with(onCPU, onExternal)
	datadog := h.with("name: queue", `name: "datadogmetric@shop:queue"`)
	return scenarios{
		addon.MetricsAPIUnavailable: {
			{name: "the kubelet's port in a pod", objects: applied + server},
			{name: "another port on the host", objects: applied + onHost(listening(4443, "--secure-port=4443"))},
			{name: "the kubelet's port on the host", objects: applied + onHost(server), on: name, says: says("10250", "the kubelet holds")},
			{name: "a named port that it does not use", objects: applied + listening(4443, "--secure-port=10250"), on: name, says: says("=4443")},
			{name: "the flag was dropped", objects: served.down("MissingEndpoints") + listening(10250), on: name, says: says("listens on 443")},
			{
				name: "a proxy refuses", objects: failing(get+"Service Unavailable") + server, on: name, says: says("NO_PROXY"),
				never: says("firewalls"),
			},
			{name: "a proxy is down", objects: failing(get+"proxyconnect tcp: connection refused") + server, on: name, says: says("NO_PROXY")},
			{name: "a timeout", objects: failing(get+"context deadline exceeded") + server, on: name, says: says("firewalls"), never: says("PROXY")},
			{name: "a mesh", objects: failing(get+"EOF") + server, on: name, says: says("mesh")},
			{
				name: "a refusal by the server", objects: failing("bad status from https://10.0.0.1/apis: 403") + server, on: name,
				says: says("allowed-names"),
			},
			{name: "a closed port", objects: failing(get+"dial tcp: connection refused") + server, on: name, says: says("targetPort")},
		},
		addon.MetricsAdapterMismatch: {
			{name: "a plain metric of any adapter", objects: d + h + adapter("prometheus-adapter")},
			{name: "Datadog's metric from Datadog", objects: d + datadog + adapter("datadog-cluster-agent-metrics-api")},
			{name: "Datadog's metric from an unknown server", objects: d + datadog + adapter("agent")},
			{name: "CPU beside KEDA", objects: d + hpa("Deployment") + served + adapter("keda-metrics-apiserver")},
			{
				name: "a plain metric of KEDA", objects: d + h + adapter("keda-metrics-apiserver"), on: "count", says: says("ScaledObject"),
				never: says("delete"),
			},
			{name: "Datadog's metric from Prometheus", objects: d + datadog + adapter("prometheus-adapter"), on: "count", says: says("Datadog")},
		},
	}
}

func TestBothHPAsOfOneTargetShowTheConflict(t *testing.T) {
	s := read(t, deployment("")+hpa("Deployment")+hpa("Deployment").with("name: count", "name: more"))
	for name, want := range map[string]doctor.State{"count": doctor.Blocked, "more": doctor.Faulty} {
		d := must(doctor.Explain(s, snapshot.Key{Kind: snapshot.KindHPA, Name: name}))
		assert.Equal(t, want, d.Objects[0].State)
		require.Len(t, d.Findings, 1)
		assert.Equal(t, addon.HPAConflict, d.Findings[0].Code)
	}
}
