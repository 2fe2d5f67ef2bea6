package manifests_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const scaledObject = `apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: web
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  triggers:
  - type: rabbitmq
    metadata: {value: "10"}
`

func bounded(bound string) string {
	return vpa + "  resourcePolicy:\n    containerPolicies:\n    - {containerName: app, maxAllowed: {" + bound + "}}\n"
}

func onResource(name, target string) string {
	return hpa + "  metrics:\n  - {type: Resource, resource: {name: " + name + ", target: {type: Utilization, " + target + "}}}\n"
}

func TestMistakesInAnAutoscaler(t *testing.T) {
	for _, c := range []struct{ object, want, says string }{
		{with(hpa, "8", `"8"`), "HPAInvalid a.yaml:8", "spec.maxReplicas must be a whole number"},
		{onResource("cpu", "averageUtilization: 70%"), "HPAInvalid a.yaml:10", "spec.metrics[0].resource.target.averageUtilization must"},
		{onResource("memory", "averageValue: 500MB"), "HPAInvalid a.yaml:10", "must be a quantity"},
		{hpa + "  metrics: {type: Resource}\n", "HPAInvalid a.yaml:9", "spec.metrics must be a list"},
		{onResource("CPU", "averageUtilization: 70"), "HPAMissingRequests a.yaml:1", "Write cpu"},
		{with(hpa, "autoscaling/v2", "autoscaling/v3"), "APIRemoved a.yaml:1", "Write apiVersion: autoscaling/v2."},
		{with(hpa, "autoscaling/v2", "apps/v1"), "APIRemoved a.yaml:1", "apps/v1 has no kind HorizontalPodAutoscaler"},
		{with(vpa, "autoscaling.k8s.io", "autoscaling"), "APIRemoved a.yaml:1", "Write apiVersion: autoscaling.k8s.io/v1."},
		{bounded("memory: 1GB"), "UpdateModeInvalid a.yaml:11", "maxAllowed.memory must be a quantity"},
		{bounded("mem: 1Gi"), "FieldUnknown a.yaml:11", "maxAllowed.mem to memory"},
		{with(scaledObject, "minReplicaCount", "minReplicas"), "FieldUnknown a.yaml:7", "Rename spec.minReplicas to minReplicaCount."},
		{scaledObject + "  behavior: {}\n", "FieldUnknown a.yaml:11", "to spec.advanced.horizontalPodAutoscalerConfig.behavior"},
		{with(scaledObject, `"10"`, "10"), "ScaledObjectInvalid a.yaml:10", "spec.triggers[0].metadata.value must be text"},
	} {
		for _, repository := range []files{{}, {"kustomization.yaml": "resources: [a.yaml, b.yaml]"}} {
			repository["a.yaml"], repository["b.yaml"] = c.object, web
			repository.enter(t)
			d := examine(t, ".")
			if assert.Equal(t, []string{c.want + " default"}, summary(d), c.object) {
				assert.Contains(t, d.Findings[0].Message+d.Findings[0].Remedy, c.says)
			}
		}
	}
}

func TestLookAlikesOfMistakes(t *testing.T) {
	const healthy = "Healthy a.yaml default"
	repositories{
		"a ScaledObject":           {files{"a.yaml": web + next + scaledObject}, healthy},
		"a default in quotes":      {files{"a.yaml": web + next + with(scaledObject, "10", "${length:=10}")}, healthy},
		"a bound on a device":      {files{"a.yaml": web + next + bounded("nvidia.com/gpu: 1")}, healthy},
		"another group's kind":     {files{"a.yaml": web + next + vpa, "b.yaml": with(hpa, "autoscaling/v2", "example.com/v1")}, healthy},
		"a patch for an HPA":       {files{"a.yaml": web + next + hpa, "patches/a.yaml": with(hpa, "  scaleTargetRef", "#")}, healthy},
		"a patch for a target":     {files{"a.yaml": hpa, "a/a.yaml": web, "b/a.yaml": with(unsized, "  selector", "#")}, healthy},
		"no patch, if it is alone": {files{"a.yaml": web + next + with(hpa, "  scaleTargetRef", "#")}, "HPAInvalid a.yaml:17 default"},
	}.run(t)
}

func TestARefusalNamesTheField(t *testing.T) {
	files{"a.yaml": with(web, "100m", "plenty")}.enter(t)
	_, err := read(t, ".")
	assert.ErrorContains(t, err, "spec.template.spec.containers[0].resources.requests.cpu must be a quantity")
}

func TestWhatARepositoryHides(t *testing.T) {
	single, rollout := with(web, "replicas: 2", "replicas: 1"), with(with(web, "apps/v1", "argoproj.io/v1alpha1"), "Deployment", "Rollout")
	const updater = "apiVersion: apps/v1\nkind: Deployment\n{{ if .VPA }}\nname: vpa-updater\nargs: [--min-replicas=1]\n{{ end }}"
	repositories{
		"a hidden folder of manifests": {
			files{".k8s/a.yaml": unsized + next + hpa, ".cache/a.yaml": vpa}, "HPAMissingRequests .k8s/a.yaml:17 default"},
		"a Rollout in place of the target": {files{"a.yaml": rollout + next + hpa}, "TargetNotFound a.yaml:17 default"},
		"the updater in a template":        {files{"a/a.yaml": single + next + vpa, "b/b.yaml": updater}, "Unclear a/a.yaml default"},
		"its flag in a comment": {
			files{"a.yaml": single + next + vpa, "values.yaml": "updater: {}\n# min-replicas: 1"}, "TooFewReplicas a.yaml:17 default"},
	}.run(t)
}

func TestKustomizationsOfFlux(t *testing.T) {
	flux := func(path, spec string) string {
		return "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a}, " +
			"spec: {sourceRef: {name: flux-system}, path: " + path + ", " + spec + "}}\n"
	}
	replicas := func(n string) string { return flux("./app", `postBuild: {substitute: {count: "`+n+`"}}`) }
	counted := with(web, "replicas: 2", "replicas: ${count:=1}") + next + vpa
	const listed, toShop = "resources: [a.yaml]", "targetNamespace: shop"
	repositories{
		"a variable comes before the default": {files{"flux.yaml": replicas("3"), "app/a.yaml": counted}, "Healthy app/a.yaml default"},
		"a variable in an overlay": {
			files{"flux.yaml": replicas("9"), "app/kustomization.yaml": listed, "app/a.yaml": web + next + with(hpa, "2\n  max", "${count}\n  max")},
			"HPAInvalid app/a.yaml:17 default"},
		"two clusters differ": {
			files{"dev/flux.yaml": replicas("1"), "prod/flux.yaml": replicas("3"), "app/a.yaml": counted}, "Unclear app/a.yaml default"},
		"another folder": {files{"flux.yaml": replicas("3"), "other/a.yaml": counted}, "TooFewReplicas other/a.yaml:17 default"},
		"a folder that the overlay leaves out": {
			files{"flux.yaml": replicas("3"), "app/kustomization.yaml": listed, "app/a.yaml": other, "app/b/a.yaml": counted},
			"TooFewReplicas app/b/a.yaml:17 default"},
		"the namespace": {
			files{"flux.yaml": flux("app", toShop), "app/a/a.yaml": in("a", web), "app/b.yaml": in("b", hpa)}, "Healthy app/b.yaml shop"},
		"two scalers that are both applied": {files{
			"flux.yaml": flux("app", toShop) + next + flux("more", toShop), "app/kustomization.yaml": listed, "app/a.yaml": web + next + hpa,
			"more/a.yaml": scaledObject,
		}, "HPAConflict more/a.yaml:1 shop; Blocked app/a.yaml shop"},
		"two overlays that are applied together": {files{
			"flux.yaml": flux("apps", toShop), "apps/a/kustomization.yaml": listed, "apps/a/a.yaml": web + next + hpa,
			"apps/b/kustomization.yaml": listed, "apps/b/a.yaml": scaledObject,
		}, "HPAConflict apps/b/a.yaml:1 shop; Blocked apps/a/a.yaml shop"},
		"a patch of the replicas": {files{
			"flux.yaml":  flux("app", `patches: [{patch: "[{op: remove, path: /spec/replicas}]"}]`),
			"app/a.yaml": with(web, "replicas: 2", "replicas: 1") + next + hpa,
		}, "Healthy app/a.yaml default"},
	}.run(t)
}

func TestARemedySaysWhatToWrite(t *testing.T) {
	const container = "spec.template.spec.containers[name=app].resources."
	for want, objects := range map[string][]string{
		"In the Deployment at a.yaml:1:\n  set " + container + `requests.cpu: "100m"`: {unsized, hpa},
		"  remove " + container + "limits.cpu":                                        {with(web, "100m", "0\n          limits: {cpu: 0}"), vpa},
		"  set spec.updatePolicy.minReplicas: 1":                                      {with(web, "replicas: 2", "replicas: 1"), vpa},
		`  set spec.metrics[0].resource.target.averageValue: "500Mi"`:                 {web, onResource("memory", "averageValue: 500m")},
		"Edit the HorizontalPodAutoscaler at a.yaml:17.":                              {other, hpa},
		"Remove the ScaledObject at a.yaml:26.":                                       {web, hpa, scaledObject},
	} {
		files{"a.yaml": strings.Join(objects, next)}.enter(t)
		found := examine(t, ".").Findings
		require.Len(t, found, 1, want)
		assert.Contains(t, found[0].Remedy, want)
		assert.NotContains(t, found[0].Remedy, "kubectl")
	}
	files{"dump.yaml": unsized + "status: {replicas: 2}\n" + next + hpa}.enter(t)
	assert.Contains(t, examine(t, "dump.yaml").Findings[0].Remedy, "kubectl -n default patch deployment/web")
}
