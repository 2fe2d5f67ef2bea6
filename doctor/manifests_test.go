package doctor_test

import "addonctl.dev/addonctl/addon"

func init() { register(manifestScenarios) }

func manifestScenarios() scenarios {
	web, sized, scaled := workload("Deployment", ""), vpa("Deployment").silent(), hpa("Deployment")
	pinned := func(replicas string) objects { return web.with("replicas: 2", "replicas: "+replicas) }
	return scenarios{
		addon.FieldUnknown: {
			{name: "a mode one level too high", on: "size", says: says("Move spec.updateMode to spec.updatePolicy.updateMode."),
				objects: pinned("1") + sized.with("updatePolicy: {updateMode: Recreate}", `updateMode: "Off"`)},
			{name: "a misspelt target", on: "size", says: says("Rename spec.targetref to targetRef."),
				objects: web + sized.with("targetRef", "targetref")},
			{name: "in a list", on: "size", says: says("Rename spec.resourcePolicy.containerPolicies[0].maxAlowed to maxAllowed."),
				objects: web + sized.policies("{containerName: app, maxAlowed: {cpu: 1}}")},
			{name: "an HPA's behaviour", on: "count", says: says("Rename spec.behaviour to behavior."),
				objects: web + scaled.with("maxReplicas: 8", "maxReplicas: 8, behaviour: {}")},
			{name: "metrics in autoscaling/v1", on: "count", says: says("Write apiVersion: autoscaling/v2"),
				objects: web + scaled.with("autoscaling/v2", "autoscaling/v1")},
			{name: "fields that exist", objects: web + sized.policies("{containerName: app, maxAllowed: {cpu: 1, memory: 1Gi}}")},
			{name: "a behavior", objects: web + scaled.with("maxReplicas: 8", "maxReplicas: 8, behavior: {scaleUp: {selectPolicy: Max}}")},
		},
		addon.APIRemoved: {
			{name: "an HPA", on: "count", says: says("error", "Kubernetes 1.26 removed", "autoscaling/v2."),
				objects: web + scaled.with("autoscaling/v2", "autoscaling/v2beta2")},
			{name: "a VPA", on: "size", says: says("VPA 1.3"), objects: web + sized.with("k8s.io/v1", "k8s.io/v1beta2")},
			{name: "the target", on: "web", says: says("apps/v1"),
				objects: web.with("apps/v1", "extensions/v1beta1") + web.with("web", "other") + scaled},
			{name: "a kind that no check reads", on: "a", says: says("networking.k8s.io/v1"),
				objects: doc("{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: a}}")},
			{name: "a dump of an old cluster",
				objects: web + scaled.with("autoscaling/v2", "autoscaling/v2beta2", "name: count", "name: count, uid: a")},
			{name: "a later removal", objects: doc("{apiVersion: resource.k8s.io/v1beta1, kind: DeviceClass, metadata: {name: a}}")},
		},
		addon.ReplicasContested: {
			{name: "below the minimum", on: "count", says: says("warning", "replicas: 1, below the minimum of 2"), objects: pinned("1") + scaled},
			{name: "above the maximum", on: "count", says: says("above the maximum of 8"), objects: pinned("9") + scaled},
			{name: "a default of Flux", on: "count", objects: pinned(`"${replicas:=1}"`) + scaled},
			{name: "at the minimum", objects: web + scaled},
			{name: "left out", objects: web.with("replicas: 2, ", "") + scaled},
			{name: "filled in later", objects: pinned(`"${replicas}"`) + scaled},
			{name: "scaled to zero", objects: pinned("0") + scaled},
		},
		addon.ObjectDuplicated: {
			{name: "in one file", on: "web", says: says("warning", "stdin:2"), objects: pinned("3") + web + scaled},
			{name: "the same content", objects: web + web + scaled},
			{name: "in two namespaces", objects: web + pinned("3").with("shop", "mail") + scaled},
		},
	}
}
