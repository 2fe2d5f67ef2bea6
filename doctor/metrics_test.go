package doctor_test

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func nodeMetrics(name string) objects {
	return doc("{apiVersion: metrics.k8s.io/v1beta1, kind: NodeMetrics, metadata: {name: %s}}", name)
}

func logs(text string) func(*snapshot.Snapshot) {
	return func(s *snapshot.Snapshot) {
		s.AddLog(snapshot.Key{Kind: snapshot.KindPod, Namespace: "kube-system", Name: "metrics-server-1-a"}, text)
	}
}

func metricsScenarios() scenarios {
	const (
		name, role = "v1beta1.metrics.k8s.io", "system:controller:horizontal-pod-autoscaler"
		untrusted  = `E0101 scraper.go:149] "Failed to scrape node" err="Get \"https://10.0.0.1:10250/metrics/resource\": tls: failed to ` +
			`verify certificate: x509: no IP SANs" node="node-a"`
		refused = `E0101 scraper.go:149] "Failed to scrape node" err="connection refused" node="node-a"`
		onQueue = "{type: External, external: {metric: {name: queue}, target: {type: Value, value: 1}}}"
		onRate  = "{type: Pods, pods: {metric: {name: rate}, target: {type: AverageValue, averageValue: 1}}}"
	)
	d, h, served := deployment(""), hpa("Deployment"), api("metrics.k8s.io")
	web := d + h
	authentication := func(key string) objects {
		return doc("{apiVersion: v1, kind: ConfigMap, metadata: {name: extension-apiserver-authentication, namespace: kube-system}, "+
			"data: {%s: x}}", key)
	}
	controller := func(rules string) objects { return grant(role, "horizontal-pod-autoscaler", rules) }
	server, way := component("metrics-server"), service("metrics-server", "metrics-server", 10250)
	serverPod := doc("{apiVersion: v1, kind: Pod, metadata: {name: metrics-server-1-a, namespace: kube-system, " +
		"ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: metrics-server-1, controller: true}]}, " +
		`spec: {containers: [{name: main, image: "registry.k8s.io/metrics-server:1.6.0"}]}, ` + running + "}")
	unready := served.down("MissingEndpoints") + way.with("ready: true", "ready: false") + serverPod.with(`"True"`, `"False"`)
	verified := served.with("insecureSkipTLSVerify: true", "caBundle: "+ca.bundle()) + server + way
	bare := d.with(requests, "")
	return scenarios{
		addon.MetricsAPIMissing: {
			{name: "served", objects: web + served},
			{name: "nothing needs it", objects: d + api("apps")},
			{name: "only external metrics", objects: web.with(onCPU, onQueue) + api("external.metrics.k8s.io")},
			{name: "a value shows that the dump is partial", objects: d + h.showing() + api("apps")},
			{name: "manifests", objects: workload("Deployment", "") + h + api("apps")},
			{name: "HPA", objects: web + api("apps"), on: "count", says: says("addonctl enable metrics-server")},
			{name: "VPA", objects: d + vpa("Deployment") + api("apps"), on: "size"},
			{name: "hides missing requests", objects: bare + h + api("apps"), on: "count"},
			{
				name: "aggregation would fail next", objects: web + api("apps") + authentication("client-ca-file"), on: "count",
				says: says("--requestheader-"),
			},
			{name: "by discovery", objects: web, prepare: func(s *snapshot.Snapshot) { s.Groups = map[string]bool{"apps": true} }, on: "count"},
		},
		addon.AggregationNotConfigured: {
			{name: "configured", objects: web + served + authentication("requestheader-client-ca-file")},
			{name: "hides the dead API", objects: web + unready + authentication("client-ca-file"), on: "extension-apiserver-authentication"},
		},
		addon.KubeletCertUntrusted: {
			{name: "the node has metrics by now", objects: served + way + server + serverPod + nodeMetrics("node-a"), prepare: logs(untrusted)},
			{
				name: "a pod of the earlier template", objects: served + way + component("metrics-server", "--kubelet-insecure-tls") + serverPod,
				prepare: logs(untrusted),
			},
			{
				name: "x509 elsewhere in the log", objects: served + way + server + serverPod,
				prepare: logs("Unable to authenticate the request: x509"),
			},
			{
				name: "foreign", objects: web + unready + server, prepare: logs(untrusted), on: name,
				says: says("error", "node-a", "no IP SANs", "--kubelet-insecure-tls"),
			},
			{name: "ours", objects: unready + server.ours("metrics-server"), prepare: logs(untrusted), on: name,
				says: says("serverTLSBootstrap", "\naddonctl enable metrics-server --set kubeletInsecureTLS=true$")},
			{
				name: "one node of two", objects: web + served + way + server + serverPod + nodeMetrics("node-b"), prepare: logs(untrusted), on: name,
				says: says("warning"),
			},
		},
		addon.MetricsAPIUnavailable: {
			{name: "a dump without the Service", objects: web + served + service("other", "other", 1)},
			{name: "trusted", objects: verified + ca.secret("metrics-server", year)},
			{name: "the proof passed", objects: served.down("MissingEndpoints"), prepare: probe("metrics", true, "")},
			{
				name: "Service gone", objects: web + served.down("ServiceNotFound") + service("other", "other", 1), on: name,
				says: says("delete apiservice/"),
			},
			{
				name: "wrong port", objects: served.down("ServicePortError") + way.with("port: 443", "port: 8443"), on: name, says: says("no port 443"),
			},
			{name: "no endpoints", objects: served.down("EndpointsNotFound"), on: name, says: says("EndpointsNotFound")},
			{name: "no kubelet answers", objects: web + unready + server, prepare: logs(refused), on: name, says: says("connection refused")},
			{name: "firewall", objects: served.down("FailedDiscoveryCheck") + server + way, on: name, says: says("firewalls")},
			{
				name: "available with a wrong caBundle", objects: verified + otherCA.secret("metrics-server", year), on: name, says: says("not signed"),
			},
			{name: "available, but the proof failed", objects: web + served, prepare: probe("metrics", false, "503"), on: name, says: says("503")},
			{
				name: "an adapter", objects: web.with(onCPU, onRate) + api("custom.metrics.k8s.io").down("MissingEndpoints"),
				on: "v1beta1.custom.metrics.k8s.io",
			},
		},
		addon.NodeMetricsMissing: {
			{name: "another node lacks them", objects: web + served + nodeMetrics("node-a") + nodeMetrics("node-b") + node("idle", "1Gi", "")},
			{name: "an adapter serves pods only", objects: d + h.showing() + served, prepare: live(snapshot.KindNodeMetrics)},
			{name: "all nodes", objects: web + served + nodeMetrics("other"), on: "count", says: says("error", "node-a and node-b")},
			{
				name: "one node", objects: web + served + nodeMetrics("node-b") + server + serverPod, prepare: logs(refused), on: "count",
				says: says("warning", "connection refused"),
			},
			{name: "VPA", objects: d + vpa("Deployment").silent() + served + nodeMetrics("other"), on: "size"},
			{
				name: "on the controller's word", objects: d + h.failing("FailedGetResourceMetric", "no metrics returned from resource metrics API"),
				on: "count",
			},
		},
		addon.HPAAccessDenied: {
			{name: "the default role", objects: web + controller(scaleRule+", "+metricsRule)},
			{name: "another role grants it", objects: web + controller(scaleRule) + grant("extra", "horizontal-pod-autoscaler", metricsRule)},
			{name: "a refusal from before the cure", objects: d + controller(scaleRule+", "+metricsRule) +
				h.failing("FailedGetResourceMetric", `forbidden: User "system:serviceaccount:kube-system:horizontal-pod-autoscaler"`)},
			{
				name: "no metrics, once for two HPAs", objects: web + web.with("shop", "other") + controller(scaleRule), on: role,
				says: says(`"apiGroups":["metrics.k8s.io"]`), never: says("*/scale"),
			},
			{
				name: "no update of scales", objects: d + h.showing() + controller(metricsRule+", "+scaleRule).with("get, update", "get"), on: role,
				says: says("update deployments/scale"),
			},
			{name: "bound to another", objects: web + controller(scaleRule+", "+metricsRule).with("name: horizontal-pod-autoscaler", "name: other"),
				prepare: live(snapshot.KindRole, snapshot.KindRoleBinding), on: role, says: says("create clusterrolebinding")},
			{name: "on the controller's word", objects: d + h.failing("FailedGetScale", "deployments.apps is forbidden"), on: role},
		},
		addon.HPAMissingRequests: {
			{name: "AverageValue", objects: bare + h.with("Utilization, averageUtilization: 70", "AverageValue, averageValue: 1")},
			{
				name: "a Job's pod with the labels", objects: web + object("Job", "", "spec: {"+template+"}") + pod("run", "Job").with(requests, ""),
				on: "count", says: says("belongs to Job web"), never: says("patch"),
			},
			{name: "a limit is the request", objects: d.with("requests", "limits") + h},
			{name: "pod-level requests", objects: bare.with("containers:", "resources: {"+requests+"}, containers:") + h},
			{name: "an init container", objects: web.with("containers:", "initContainers: [{name: setup}], containers:")},
			{
				name:    "a LimitRange fills a manifest",
				objects: workload("Deployment", "").with(requests, "") + h + limitRange("type: Container, defaultRequest: {cpu: 1}"),
			},
			{
				name: "ContainerResource",
				objects: d.with(app, app+", {name: proxy}") +
					h.with("Resource, resource: {", "ContainerResource, containerResource: {container: app, "),
			},
			{
				name: "no request", objects: bare + h, on: "count",
				says: says(`patch deployment/web -p ` +
					`'{"spec":{"template":{"spec":{"containers":[{"name":"app","resources":{"requests":{"cpu":"100m"}}}]}}}}'`),
			},
			{name: "manifest", objects: workload("Deployment", "").with(requests, "") + h, on: "count"},
			{
				name: "native sidecar", objects: web.with("containers:", "initContainers: [{name: proxy, restartPolicy: Always}], containers:"),
				on: "count", says: says(`"initContainers"`),
			},
			{name: "an old pod", objects: web + pod("old", "ReplicaSet").with(requests, ""), on: "count", says: says("delete pod/old")},
			{
				name: "no such container", objects: web.with("Resource, resource: {", "ContainerResource, containerResource: {container: gone, "),
				on: "count",
			},
			{
				name:    "autoscaling/v1",
				objects: bare + h.with("autoscaling/v2", "autoscaling/v1", "metrics: ["+onCPU+"]", "targetCPUUtilizationPercentage: 50"), on: "count",
			},
		},
		addon.CustomMetricsAPIMissing: {
			{name: "served", objects: web.with(onCPU, onRate) + api("custom.metrics.k8s.io")},
			{name: "Pods", objects: web.with(onCPU, onRate) + served, on: "count"},
			{
				name: "External, with the other adapter", objects: web.with(onCPU, onCPU+", "+onQueue) + served + api("custom.metrics.k8s.io"),
				on: "count", says: says("external.metrics.k8s.io"),
			},
		},
	}
}
