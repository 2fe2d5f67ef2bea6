package chart

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

const webDeployment = `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {tier: front}, annotations: {a: "yes", b: "\n\ttext \n", c: "2020-01-01", d: "1", e: "", f: "0x1F"}}
spec:
  minReadySeconds: 9007199254740993
  template:
    spec:
      containers:
      - {name: app, image: "app:1", env: [{name: A, value: first}, {name: B, value: $(A)}, {name: A, value: last}]}
      - {name: side, image: "side:1"}
`

func patchedInput(t *testing.T, patches ...v1alpha1.Patch) Input {
	in := chartFiles{
		"crds/a.yaml": crdYAML("a.io"),
		"templates/all.yaml": webDeployment + objectYAML("Job", "hook", "helm.sh/hook: pre-install") +
			"---\n{apiVersion: v1, kind: Secret, metadata: {name: key, finalizers: [a]}, stringData: {a: hunter2}}",
	}.input(t, "")
	in.Patches = patches
	return in
}

func ofKind(kind, patch string) v1alpha1.Patch {
	return v1alpha1.Patch{Target: &v1alpha1.Selector{Kind: kind}, Patch: patch}
}

func TestAPatchChangesOnlyWhatItNames(t *testing.T) {
	want := &kube.Object{Object: yamlMap(t, webDeployment)}
	kube.Maps(want.Object, "spec", "template", "spec", "containers")[0]["image"] = "app:2"
	const spec = `spec: {template: {spec: {containers: [{name: app, image: "app:2"}]}}}`
	for name, patch := range map[string]v1alpha1.Patch{
		"named":                {Patch: "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n" + spec},
		"named with namespace": {Patch: "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web, namespace: tools}\n" + spec},
		"another name":         ofKind("Deployment", "apiVersion: v9\nkind: Any\nmetadata: {name: any, namespace: any}\n"+spec),
		"no name":              {Target: &v1alpha1.Selector{Namespace: "tools", LabelSelector: "tier=front"}, Patch: spec},
		"JSON":                 ofKind("Deploy.*", "- {op: replace, path: /spec/template/spec/containers/0/image, value: 'app:2'}"),
	} {
		assert.Equal(t, want, rendered(t, patchedInput(t, patch)).Objects[1], name)
	}
}

func TestTheLastOfTwoVariablesCountsAfterAPatch(t *testing.T) {
	for variable, want := range map[string]string{
		"{name: C, value: new}":     "[{name: C, value: new}, {name: A, value: first}, {name: B, value: $(A)}, {name: A, value: last}]",
		"{name: A, value: new}":     "[{name: A, value: new}, {name: B, value: $(A)}]",
		"{name: A, $patch: delete}": "[{name: B, value: $(A)}]",
	} {
		web := rendered(t, patchedInput(t, ofKind("Deployment", "spec: {template: {spec: {containers: [{name: app, env: ["+variable+"]}]}}}")))
		assert.Equal(t, yamlMap(t, "env: "+want)["env"], kube.Maps(web.Objects[1].Object, "spec", "template", "spec", "containers")[0]["env"])
	}
}

func TestPatchesReachCRDsHooksAndExtraObjects(t *testing.T) {
	in := patchedInput(t,
		ofKind("", "metadata: {labels: {since: 2020-01-01}}"),
		ofKind("Job", `metadata: {annotations: {helm.sh/hook-weight: "4"}}`),
		ofKind("Secret", "$patch: delete"),
		ofKind("Absent", "metadata: {labels: {a: b}}"))
	in.Extra = []*kube.Object{{Object: yamlMap(t, objectYAML("ConfigMap", "extra"))}}
	output := rendered(t, in)
	require.Equal(t, []string{"extra", "web"}, objectNames(output.Objects))
	for _, o := range append(output.Objects, output.CRDs[0], output.Hooks[0].Object) {
		assert.Equal(t, "2020-01-01", o.GetLabels()["since"], o.GetName())
	}
	assert.Equal(t, 4, output.Hooks[0].Weight)
}

func TestAFailedPatchIsRefused(t *testing.T) {
	for cause, patch := range map[string]v1alpha1.Patch{
		"patches[0]: the patch is empty":  {},
		"neither a strategic merge patch": {Patch: "text"},
		"did not find expected":           {Patch: "a: [b"},
		"a JSON patch needs a target":     {Patch: "[]"},
		"needs its own kind":              {Patch: "spec: {}"},
		"no resource matches":             {Patch: "{apiVersion: v1, kind: Secret, metadata: {name: key, namespace: other}}"},
		"regular expressions":             ofKind("(", "a: b"),
		"must be one document":            ofKind("Secret", "a: b\n---\nc: d"),
		"list of operations":              ofKind("Secret", "[a]"),
		"/stringData/a failed":            ofKind("Secret", "[{op: test, path: /stringData/a, value: b}]"),
		"/data/a":                         ofKind("Secret", "[{op: replace, path: /data/a, value: b}]"),
		"cannot patch Secret":             ofKind("Secret", "stringData: [a]"),
		"has no metadata.name":            ofKind("Secret", "[{op: remove, path: /metadata/name}]"),
	} {
		message := renderRefusal(t, patchedInput(t, patch))
		assert.Contains(t, message, cause)
		assert.NotContains(t, message, "hunter2")
	}
}

func TestSelects(t *testing.T) {
	web := &kube.Object{Object: yamlMap(t, webDeployment)}
	web.SetNamespace("tools")
	assert.True(t, Selects(nil, web))
	for target, want := range map[v1alpha1.Selector]bool{
		{}: true,
		{Group: "apps", Version: "v1", Kind: "Deployment|Job", Namespace: "to.*", Name: "web"}: true,
		{LabelSelector: "tier in (front)", AnnotationSelector: "a=yes"}:                        true,

		{Group: "app"}: false, {Version: "v2"}: false, {Kind: "Deploy"}: false, {Namespace: "default"}: false, {Name: "we"}: false,
		{LabelSelector: "!tier"}: false, {AnnotationSelector: "tier"}: false,
	} {
		require.NoError(t, CheckSelector(&target))
		assert.Equal(t, want, Selects(&target, web), "%+v", target)
	}
	for _, target := range []v1alpha1.Selector{{Name: "("}, {LabelSelector: "a b"}, {AnnotationSelector: "a in"}} {
		require.Error(t, CheckSelector(&target))
		assert.False(t, Selects(&target, web))
	}
}
