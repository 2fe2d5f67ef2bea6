package doctor_test

import (
	"fmt"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func release(name string, revision int, status string) objects {
	return doc(`{apiVersion: v1, kind: Secret, metadata: {name: %[1]s.v%[2]d, namespace: kube-system, labels: {owner: helm, name: %[1]s, `+
		`version: "%[2]d", status: %[3]s}}}`, name, revision, status)
}

func lease(holder string, age time.Duration) objects {
	return doc("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: vpa-recommender-lease, namespace: kube-system}, "+
		"spec: {holderIdentity: %s, renewTime: %q}}",
		holder, time.Now().Add(-age).UTC().Format("2006-01-02T15:04:05.000000Z"))
}

func podOf(component string) objects {
	return doc("{apiVersion: v1, kind: Pod, metadata: {name: one, namespace: kube-system, ownerReferences: [{apiVersion: apps/v1, "+
		"kind: ReplicaSet, name: %[1]s-a, controller: true}]}, "+
		`spec: {containers: [{name: main, image: "registry.k8s.io/%[1]s:1.6.0"}]}, %[2]s}`, component, running)
}

func installScenarios() scenarios {
	const crdName, controller = "verticalpodautoscalers.autoscaling.k8s.io", "vpa-admission-controller"
	hook, way := webhook("hook"), service("vpa-webhook", controller, 8000)
	whole, web := components()+way+hook, deployment("")+vpa("Deployment")
	elsewhere := func(o objects) objects { return o.with("kube-system", "second") }
	selecting := func(o objects, selector string) objects {
		return o.with("failurePolicy", "namespaceSelector: "+selector+", failurePolicy")
	}
	unrelated := webhook("mesh").with("vpa.k8s.io", "inject.example.com", "vpa-webhook", "mesh")
	shop := doc("{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: a}}}")
	definition := doc("{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: " + crdName +
		"}, spec: {group: autoscaling.k8s.io, names: {kind: VerticalPodAutoscaler}, " +
		"versions: [{name: v1, served: true, storage: true, subresources: {status: {}}}]}, status: {storedVersions: [v1]}}")
	fewModes := definition.with("subresources",
		"schema: {openAPIV3Schema: {properties: {spec: {properties: {updatePolicy: {properties: {updateMode: {enum: "+
			"[Recreate]}}}}}}}}, subresources")
	elected := component("vpa-recommender", "--leader-elect")
	at := func(o objects, namespace string) objects {
		return o.with("args:", "env: [{name: NAMESPACE, value: "+namespace+"}], args:")
	}
	started := components() + podOf(controller)
	statusLease := func(age time.Duration) objects { return lease("one", age).with("vpa-recommender-lease", controller) }
	return scenarios{
		addon.StaleWebhook: {
			{name: "it works", objects: whole + web},
			{name: "another product's", objects: unrelated + way},
			{name: "no Service in the input", objects: hook},
			{
				name: "uninstalled, and no second finding on the VPA", objects: hook + service("other", "other", 1) + web, on: "hook",
				says: says("warning", "delete mutatingwebhookconfiguration/hook"),
			},
			{
				name: "in place of the working one", objects: elsewhere(components()) + hook + service("other", "other", 1) + web, on: "hook",
				says: says("error", "rollout restart", "get service/vpa-webhook"),
			},
			{name: "it fails closed", objects: hook.with("Ignore", "Fail") + service("other", "other", 1), on: "hook", says: says("error")},
			{name: "beside one that works", objects: whole + webhook("old").with("name: vpa-webhook", "name: gone"), on: "old"},
			{
				name:    "in a shared configuration",
				objects: hook.with("webhooks: [", "webhooks: [{name: other.example.com}, ") + service("other", "other", 1), on: "hook",
				says: says(`"$patch":"delete"`),
			},
		},
		addon.DuplicateWebhook: {
			{
				name: "different namespaces",
				objects: components() + way + selecting(hook, "{matchLabels: {team: a}}") +
					selecting(webhook("second"), "{matchExpressions: [{key: team, operator: NotIn, values: [a]}]}"),
			},
			{name: "two", objects: whole + webhook("second"), on: "second"},
			{name: "ours stays", objects: whole + webhook("second").ours("vpa"), on: "hook", says: says("addonctl enable vpa")},
		},
		addon.DuplicateInstall: {
			{name: "a second, named recommender", objects: components() + elsewhere(component("vpa-recommender", "--recommender-name=fast"))},
			{
				name: "different namespaces",
				objects: component("vpa-updater", "--vpa-object-namespace=a") +
					elsewhere(component("vpa-updater", "--ignored-vpa-object-namespaces=a")),
			},
			{name: "one is scaled to zero", objects: components() + elsewhere(components()).with("spec: {replicas: 1", "spec: {replicas: 0")},
			{
				name: "once for a whole install", objects: whole + elsewhere(whole.with("name: hook", "name: second")), on: "vpa-recommender",
				says: says("-n second scale deployment/vpa-updater"),
			},
			{name: "beside ours", objects: components() + elsewhere(components()).ours("vpa"), on: "vpa-recommender", says: says("--take-over")},
		},
		addon.WebhookMissing: {
			{name: "recommendations only", objects: component("vpa-recommender") + unrelated + web.mode(`"Off"`)},
			{name: "a dump without controllers", objects: unrelated + web},
			{
				name:    "it will register itself",
				objects: component(controller).with("status: {replicas: 1, readyReplicas: 1}", "status: {}") + unrelated,
			},
			{name: "the selector matches", objects: components() + way + selecting(hook, "{matchLabels: {team: a}}") + shop + web},
			{name: "nothing is installed", objects: unrelated + web, prepare: live(), on: "size", says: says("addonctl enable vpa")},
			{name: "no VPA needs it yet", objects: components() + unrelated, on: controller, says: says("rollout restart")},
			{name: "a VPA needs it", objects: components() + unrelated + web, on: "size"},
			{
				name: "ours", objects: component(controller, "--register-webhook=false").ours("vpa") + unrelated, on: controller,
				says: says("addonctl enable vpa"),
			},
			{
				name: "no rule for pods", objects: whole.with("resources: [pods]", "resources: [verticalpodautoscalers]") + web,
				prepare: probe("webhook", false, "no rule"), on: "hook",
			},
			{
				name:    "a flag leaves it out",
				objects: component("vpa-recommender") + component(controller, "--vpa-object-namespace=other") + way + hook + web, on: "size",
			},
			{name: "the selector leaves it out", objects: components() + way + selecting(hook, "{matchLabels: {team: b}}") + shop + web, on: "size"},
		},
		addon.WebhookUnreachable: {
			{name: "the proof passed", objects: whole.with("ready: true", "ready: false"), prepare: probe("webhook", true, "")},
			{name: "its own port", objects: component(controller, "--port=10250") + service("vpa-webhook", controller, 10250) + hook},
			{name: "no ready pod", objects: whole.with("ready: true", "ready: false") + web, on: "hook"},
			{name: "Service deleted", objects: components() + service("other", "other", 1) + hook, on: "hook", says: says("does not exist")},
			{name: "wrong targetPort", objects: whole.with("8000", "9000"), on: "hook", says: says("listens on 8000")},
			{
				name: "wrong selector", objects: components() + service("vpa-webhook", "old", 8000).with("ready: true", "ready: false") + hook,
				on: "hook", says: says("app=old"),
			},
			{
				name: "scaled to zero", objects: whole.with("spec: {replicas: 1", "spec: {replicas: 0", "ready: true", "ready: false"), on: "hook",
				says: says("--replicas=1"),
			},
			{name: "ours", objects: service("other", "other", 1) + hook.ours("vpa"), on: "hook", says: says("addonctl enable vpa")},
			{name: "only the proof failed", objects: whole, prepare: probe("webhook", false, "timeout"), on: "hook", says: says("timeout")},
		},
		addon.WebhookCertInvalid: {
			{name: "valid", objects: whole + ca.secret("vpa-webhook", year)},
			{
				name:    "two CAs in a rotation",
				objects: whole.with(ca.bundle(), encode(otherCA.certificate.Raw, ca.certificate.Raw)) + ca.secret("vpa-webhook", year),
			},
			{name: "a manifest gets its bundle later", objects: hook.with("caBundle: "+ca.bundle()+", ", "")},
			{name: "empty bundle", objects: whole.with("caBundle: "+ca.bundle()+", ", ""), on: "hook"},
			{name: "no PEM", objects: whole.with(ca.bundle(), "Cg=="), on: "hook"},
			{name: "another CA", objects: whole + otherCA.secret("vpa-webhook", year) + web, on: "hook", says: says("error", "not signed")},
			{
				name: "another CA, not yet loaded", objects: whole + otherCA.secret("vpa-webhook", year), prepare: probe("webhook", true, ""),
				on: "hook", says: says("warning"),
			},
			{name: "another name", objects: whole + ca.secret("old", year), on: "hook", says: says("not for vpa-webhook.kube-system.svc")},
			{
				name: "expired", objects: components() + way + hook.ours("vpa") + ca.secret("vpa-webhook", -time.Hour), on: "hook",
				says: says("expired", "addonctl enable vpa"),
			},
			{name: "expires soon", objects: whole + ca.secret("vpa-webhook", 48*time.Hour), on: "hook", says: says("warning")},
			{name: "by the proof", objects: whole, prepare: probe("webhook", false, "x509: unknown authority"), on: "hook"},
		},
		addon.CRDOutdated: {
			{name: "current", objects: definition + components()},
			{name: "as old as its VPA", objects: fewModes.with("status: {}", "") + components().with("1.6.0", "0.14.0")},
			{name: "no v1", objects: definition.with("name: v1,", "name: v1beta2,"), on: crdName},
			{name: "no status", objects: definition.with("status: {}", "") + components(), on: crdName},
			{name: "a mode is missing, and reported once", objects: fewModes + components() + web.mode("InPlaceOrRecreate"), on: crdName},
			{name: "deleted", objects: components(), prepare: live(snapshot.KindCRD), on: crdName},
		},
		addon.StoredVersionStale: {
			{name: "v1beta2", objects: definition.with("[v1]", "[v1beta2, v1]")},
			{name: "v1beta1", objects: definition.with("[v1]", "[v1beta1, v1]"), on: crdName, says: says("--subresource=status")},
		},
		addon.LeaseConflict: {
			{name: "its own pod holds it", objects: elected + lease("vpa-recommender-abc-x_1", 0)},
			{name: "expired", objects: elected + lease("gke-1", time.Hour), prepare: live()},
			{name: "taken after its pod began", prepare: live(),
				objects: elected + lease("host_1", 0).with("renewTime", `acquireTime: "2021-01-01T00:00:00.000000Z", renewTime`) +
					podOf("vpa-recommender").with("name: one", `name: one, creationTimestamp: "2020-01-01T00:00:00Z"`)},
			{name: "no election", objects: component("vpa-recommender") + lease("gke-1", 0)},
			{name: "the same NAMESPACE", objects: at(elsewhere(components()), "second")},
			{name: "another program holds it", objects: elected + lease("gke-1", 0), on: "vpa-recommender"},
			{
				name: "two recommenders", objects: elected + elsewhere(component("vpa-recommender", "--leader-elect", "--recommender-name=fast")),
				on: "vpa-recommender",
			},
			{name: "NAMESPACE on one side", objects: elsewhere(component("vpa-updater") + at(component(controller), "second")), on: "vpa-updater"},
		},
		addon.StatusLeaseStale: {
			{name: "renewed", objects: started + statusLease(0), prepare: live()},
			{name: "a dump does not say when it was taken", objects: started + statusLease(time.Hour)},
			{name: "old", objects: started + statusLease(time.Hour), prepare: live(), on: controller},
			{name: "never written", objects: started, prepare: live(snapshot.KindLease), on: controller},
		},
		addon.ReleaseStuck: {
			{name: "a later revision is deployed", objects: release("vpa", 9, "pending-upgrade") + release("vpa", 10, "deployed")},
			{name: "another product", objects: release("shop", 1, "pending-install")},
			{
				name:    "still running",
				objects: release("vpa", 1, "pending-install").with("owner:", fmt.Sprintf(`modifiedAt: "%d", owner:`, time.Now().Unix())),
			},
			{name: "pending", objects: release("vpa", 1, "deployed") + release("vpa", 2, "pending-upgrade"), on: "vpa.v2"},
			{
				name: "under any name",
				objects: release("sizes", 1, "uninstalling") +
					component("vpa-updater").with("metadata: {name:", "metadata: {annotations: {meta.helm.sh/release-name: sizes}, name:"), on: "sizes.v1",
			},
			{name: "ours", objects: release("addonctl-vpa", 1, "pending-install"), on: "addonctl-vpa.v1", says: says("addonctl reconcile vpa")},
		},
	}
}
