package chart

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

func TestMain(m *testing.M) {
	Serve()
	os.Exit(m.Run())
}

// chartFiles are the files of a chart named demo. It needs no Chart.yaml of its own.
type chartFiles map[string]string

func chartYAML(name string) string { return "apiVersion: v2\nname: " + name + "\nversion: 1.0.0\n" }

func (f chartFiles) input(t *testing.T, values string) Input {
	t.Helper()
	all := chartFiles{"Chart.yaml": chartYAML("demo")}
	maps.Copy(all, f)
	return Input{
		Archive: &Archive{Data: fileSet(all).tgz(t)}, Namespace: "tools", Release: "one", Revision: 1, Kubernetes: "1.34.3",
		Values: yamlMap(t, values),
	}
}

// printing is a chart whose notes are the template.
func printing(template string) chartFiles { return chartFiles{"templates/NOTES.txt": template} }

func yamlMap(t *testing.T, text string) map[string]any {
	t.Helper()
	var parsed map[string]any
	require.NoError(t, utilyaml.Unmarshal([]byte(text), &parsed))
	return parsed
}

func rendered(t *testing.T, in Input) *Output {
	t.Helper()
	output, err := Render(t.Context(), nil, in)
	require.NoError(t, err)
	return output
}

func renderRefusal(t *testing.T, in Input) string {
	t.Helper()
	_, err := Render(t.Context(), nil, in)
	var refusal *Error
	require.ErrorAs(t, err, &refusal)
	return refusal.Message
}

func objectYAML(kind, name string, notes ...string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: %s, metadata: {name: %s, annotations: {%s}}}\n", kind, name, strings.Join(notes, ","))
}

func crdYAML(group string) string {
	return `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.` + group + `},
 spec: {group: ` + group + `, names: {kind: Thing}, versions: [{name: v1, served: true}, {name: v2, served: false}]}}
`
}

func objectNames(objects []*kube.Object) []string {
	var names []string
	for _, o := range objects {
		names = append(names, o.GetName())
	}
	return names
}

func fieldOf(o *kube.Object, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, path...)
	return value
}

func TestTemplatesSeeTheReleaseAndTheCluster(t *testing.T) {
	in := printing(`{{ with .Release }}{{ .Name }} {{ .Namespace }} {{ .Revision }} {{ .IsInstall }} {{ .IsUpgrade }} {{ .Service }}{{ end }}
{{ with .Capabilities }}{{ .KubeVersion }} {{ .KubeVersion.GitVersion }} {{ .KubeVersion.Major }} {{ .KubeVersion.Minor }}
{{ semverCompare "^3.19" .HelmVersion.Version }} {{ join "," .APIVersions }}{{ end }} {{ lookup "v1" "Secret" "a" "b" }}`).input(t, "")
	in.APIs = []string{"v1", "apps/v1"}
	assert.Equal(t, "one tools 1 true false Helm\nv1.34.3 v1.34.3 1 34\ntrue apps/v1,v1 map[]", rendered(t, in).Notes)

	in.Upgrade, in.Revision, in.Kubernetes = true, 7, "v1.33.1-eks-4"
	assert.Contains(t, rendered(t, in).Notes, "one tools 7 false true Helm\nv1.33.1-eks-4 v1.33.1-eks-4 1 33")
}

func TestAskedAPIsAreRecordedForEachRender(t *testing.T) {
	files := printing(`{{ range list "apps/v1" "a.io/v1" "own.io/v1" "own.io/v1/Thing" "own.io/v2" }}
		{{- tpl "{{ .Capabilities.APIVersions.Has .API }} " (dict "Capabilities" $.Capabilities "API" .) }}{{ end }}`)
	files["crds/own.yaml"] = crdYAML("own.io")
	in := files.input(t, "")
	in.APIs = []string{"apps/v1", "v1"}
	output := rendered(t, in)
	assert.Equal(t, "true false true true false ", output.Notes)
	assert.Equal(t, map[string]bool{"apps/v1": true, "a.io/v1": false, "own.io/v2": false}, output.Asked)
	assert.Empty(t, rendered(t, printing("").input(t, "")).Asked)
}

func TestSubcharts(t *testing.T) {
	files := chartFiles{
		"Chart.yaml": chartYAML("demo") + `dependencies:
- {name: db, version: 1.0.0, alias: first, import-values: [{child: shared, parent: imported}]}
- {name: db, version: 1.0.0, alias: second, condition: second.enabled}
- {name: extra, version: 1.0.0, tags: [more]}`,
		"values.yaml":                     "{global: {zone: a}, tags: {more: false}, second: {enabled: false}}",
		"templates/NOTES.txt":             "{{ .Values.imported.port }}",
		"charts/db/Chart.yaml":            chartYAML("db"),
		"charts/db/values.yaml":           "shared: {port: 5432}",
		"charts/db/crds/db.yaml":          crdYAML("db.io"),
		"charts/db/templates/NOTES.txt":   "not shown",
		"charts/db/templates/cm.yaml":     objectYAML("ConfigMap", `"{{ .Chart.Name }}-{{ .Values.global.zone }}"`),
		"charts/extra/Chart.yaml":         chartYAML("extra"),
		"charts/extra/crds/extra.yaml":    crdYAML("extra.io"),
		"charts/extra/templates/crd.yaml": crdYAML("templated.io"),
	}
	output := rendered(t, files.input(t, ""))
	assert.Equal(t, []string{"first-a"}, objectNames(output.Objects))
	assert.Equal(t, []string{"things.db.io"}, objectNames(output.CRDs))
	assert.Equal(t, "5432", output.Notes)

	output = rendered(t, files.input(t, "{global: {zone: b}, tags: {more: true}, second: {enabled: true}}"))
	assert.Equal(t, []string{"first-b", "second-b"}, objectNames(output.Objects))
	assert.Equal(t, []string{"things.db.io", "things.extra.io", "things.templated.io"}, objectNames(output.CRDs))
}

// The expected text is what Helm 3.19 prints.
func TestNullRemovesADefault(t *testing.T) {
	files := printing("{{ toJson .Values }}")
	files["Chart.yaml"] = chartYAML("demo") + "dependencies: [{name: sub, version: 1.0.0}]"
	files["values.yaml"] = "{a: 1, m: {b: 1, c: null, d: null}}"
	files["charts/sub/Chart.yaml"] = chartYAML("sub")
	files["charts/sub/values.yaml"] = "{e: 1, m: {f: null, g: 1, h: 1}}"
	assert.JSONEq(t, `{"m": {"d": null, "x": null}, "sub": {"global": {}, "m": {"h": 1}}}`,
		rendered(t, files.input(t, "{a: null, m: {b: null, c: null, x: null}, sub: {e: null, m: {g: null}}}")).Notes)
}

func TestWholeNumbersInValues(t *testing.T) {
	for template, want := range map[string]string{
		`{{ kindOf .Values.small }} {{ eq .Values.small 3.0 }} {{ .Values.half }}`: "float64 true 0.5",
		`{{ index .Values.large 0 }}`:     "9007199254740993",
		`{{ eq .Values.small 3 }}`:        "true",
		`{{ printf "%d" .Values.small }}`: "3",
	} {
		assert.Equal(t, want, rendered(t, printing(template).input(t, "{small: 3, half: 0.5, large: [9007199254740993]}")).Notes)
	}
}

func TestObjectsComeInHelmsOrder(t *testing.T) {
	in := chartFiles{
		"templates/_helper.tpl": "no object",
		"templates/a.yaml": objectYAML("Zebra", "zebra") + objectYAML("Service", "a") + "---\n# nothing\n---\n" + objectYAML("Ant", "ant") +
			"---\n{apiVersion: v1, kind: List, items: null}\n",
		"templates/b.yaml": `{{ range until 11 }}` + objectYAML("Service", `"b{{ sub 20 . }}"`) + "{{ end }}",
		"templates/c.yaml": "{apiVersion: v1, kind: SecretList, items: [{metadata: {name: item}}]}",
		"templates/d.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: ns}\nwhole: 9007199254740993\nhalf: 0.5\ntext: |\n  line",
	}.input(t, "")
	in.Extra = []*kube.Object{{Object: yamlMap(t, objectYAML("ConfigMap", "extra"))}}
	objects := rendered(t, in).Objects
	assert.Equal(t, strings.Fields("ns item extra a b20 b19 b18 b17 b16 b15 b14 b13 b12 b11 b10 ant zebra"), objectNames(objects))
	assert.Equal(t, "Secret", objects[1].GetKind())
	assert.Equal(t, int64(9007199254740993), fieldOf(objects[0], "whole"))
	assert.Equal(t, 0.5, fieldOf(objects[0], "half"))
	assert.Equal(t, "line\n", fieldOf(objects[0], "text"))
}

func TestHooksAreSortedAsHelmRunsThem(t *testing.T) {
	const preInstall = "helm.sh/hook: pre-install"
	output := rendered(t, chartFiles{
		"templates/hooks.yaml": objectYAML("Job", "b", preInstall) + objectYAML("ServiceAccount", "b", preInstall) +
			objectYAML("Job", "a", `helm.sh/hook: "Post-Install, test,pre-delete"`, `helm.sh/hook-delete-policy: "hook-succeeded, hook-failed"`) +
			objectYAML("Job", "z", preInstall, `helm.sh/hook-weight: "-5"`) +
			objectYAML("Job", `"", generateName: gen-`, preInstall, `helm.sh/hook-weight: "10"`) +
			objectYAML("Pod", "test", "helm.sh/hook: test-success") + objectYAML("Pod", "unknown", `helm.sh/hook: "pre-install,crd-install"`),
		"templates/crd.yaml": strings.Replace(crdYAML("a.io"), "metadata: {", "metadata: {annotations: {"+preInstall+"}, ", 1),
	}.input(t, ""))
	assert.Empty(t, output.Objects)
	assert.Equal(t, []string{"things.a.io"}, objectNames(output.CRDs))
	var order []string
	for _, hook := range output.Hooks {
		order = append(order, hook.Object.GetKind()+"/"+hook.Object.GetName())
	}
	require.Equal(t, []string{"Job/z", "Job/a", "ServiceAccount/b", "Job/b", "Job/"}, order)
	assert.Equal(t, Hook{output.Hooks[0].Object, []Event{PreInstall}, -5, []DeletePolicy{BeforeCreation}}, output.Hooks[0])
	assert.Equal(t, Hook{output.Hooks[1].Object, []Event{PostInstall, PreDelete}, 0, []DeletePolicy{OnSuccess, OnFailure}}, output.Hooks[1])
}

func TestRefusalsNameTheCauseAndQuoteNoContent(t *testing.T) {
	const password = "hunter2"
	template := func(text string) chartFiles { return chartFiles{"templates/t.yaml": text} }
	secret := func(data string) chartFiles {
		return template("apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  " + data)
	}
	schema := func(rule string) chartFiles {
		const draft = `"$schema": "http://json-schema.org/draft-07/schema#"`
		return chartFiles{"values.schema.json": `{"properties": {"password": {` + rule + `}}, ` + draft + `}`}
	}
	for cause, files := range map[string]chartFiles{
		"kubeVersion: >=1.35 which is incompatible with Kubernetes v1.34.3": {"Chart.yaml": chartYAML("demo") + `kubeVersion: ">=1.35"`},
		"missing in charts/ directory: db":                                  {"Chart.yaml": chartYAML("demo") + "dependencies: [{name: db}]"},

		"type mismatch on password":           {"charts/password/Chart.yaml": chartYAML("password")},
		"crds/a.yaml: yaml: line 2":           {"crds/a.yaml": "a: b\nc: d: " + password},
		"t.yaml:1:3): set a name":             template(`{{ required "set a name" .Values.name }}`),
		`function "nope" not defined`:         template(`{{ nope }}`),
		"nil pointer evaluating":              template(`{{ .Values.a.b }}`),
		"range can't iterate over":            template(`{{ range .Values.password }}{{ end }}`),
		"tpl function execution: template":    template(`{{ tpl (print .Values.password "{{ .Values.a.b }}") . }}`),
		"cannot parse template: function":     template(`{{ tpl (print "{{" .Values.password "}}") . }}`),
		"error parsing regexp: missing":       template(`{{ mustRegexMatch (print "(" .Values.password) "" }}`),
		"t.yaml: yaml: line 5: mapping":       secret("a: b: {{ .Values.password }}"),
		"t.yaml: yaml: unknown anchor":        secret("a: *{{ .Values.password }}"),
		"t.yaml: yaml: cannot decode":         secret("a: !!int {{ .Values.password }}"),
		"t.yaml: yaml: invalid map key":       secret("[{{ .Values.password }}]: a"),
		"t.yaml: unsupported map key":         secret("null: {{ .Values.password | b64enc }}"),
		"t.yaml: a document is text":          template("{{ .Values.password }}"),
		"t.yaml: an object has no kind":       template("{apiVersion: v1, a: {{ .Values.password }}}"),
		"t.yaml: an object has no apiVersion": template("{kind: Secret, a: {{ .Values.password }}}"),
		"an object has no metadata.name":      template("{apiVersion: v1, kind: Secret, metadata: {generateName: a}}"),
		"'/password': got string, want":       schema(`"type": "integer"`),
		"does not match pattern '^a'":         schema(`"pattern": "^a"`),
		"is not valid date":                   schema(`"format": "date"`),
		"of demo is invalid":                  schema(`"type": 5`),
	} {
		t.Run(cause, func(t *testing.T) {
			message := renderRefusal(t, files.input(t, "password: "+password))
			assert.Contains(t, message, cause)
			assert.NotContains(t, message, password)
			assert.NotContains(t, message, base64.StdEncoding.EncodeToString([]byte(password)))
		})
	}
}

func TestAChartWithoutItsSubchartsIsNotRendered(t *testing.T) {
	in := printing("").input(t, "")
	in.Archive.Incomplete = true
	assert.Contains(t, renderRefusal(t, in), "--chart")
}

func TestAnExtraObjectNeedsAKind(t *testing.T) {
	in := printing("").input(t, "")
	in.Extra = []*kube.Object{{Object: yamlMap(t, "apiVersion: v1")}}
	assert.Equal(t, "extraObjects[0] has no kind", renderRefusal(t, in))
}

func TestOnlyEnabledSubchartsCheckTheirSchemas(t *testing.T) {
	files := chartFiles{
		"Chart.yaml":                   chartYAML("demo") + "dependencies: [{name: db, version: 1.0.0, condition: db.enabled}]",
		"charts/db/Chart.yaml":         chartYAML("db"),
		"charts/db/values.schema.json": `{"$ref": "#/$defs/all", "$defs": {"all": {"required": ["size"]}}}`,
	}
	assert.Contains(t, renderRefusal(t, files.input(t, "")), "missing property 'size'")
	rendered(t, files.input(t, "db: {size: 1}"))
	rendered(t, files.input(t, "db: {enabled: false}"))
}

func TestUnknownKeys(t *testing.T) {
	files := chartFiles{
		"Chart.yaml": chartYAML("demo") + `dependencies:
- {name: db, version: 1.0.0, alias: store, condition: "useStore, store.enabled", tags: [data], import-values: [shared]}`,
		"values.yaml": "{image: {tag: a}, config: {}, later: null, nodeSelector: {os: linux}, open: {a: 1}, store: {}}",
		"values.schema.json": `{"allOf": [{"$ref": "#/$defs/more"}], "$defs": {"more": {"patternProperties": {"^x-": true}, "properties": {
			"open": {"type": "object"}, "tree": {"$ref": "#/$defs/more"}, "image": {"properties": {"digest": {}}},
			"users": {"additionalProperties": {"properties": {"role": {}}}}}}}}`,
		"charts/db/Chart.yaml":  chartYAML("db"),
		"charts/db/values.yaml": "{size: 1, exports: {shared: {port: 1}}}",
	}
	assert.Empty(t, rendered(t, files.input(t, `{image: {tag: b, digest: c}, config: {a: {b: 1}}, later: {a: 1}, nodeSelector: {zone: a},
  open: {b: 1}, x-a: {b: 1}, tree: {tree: {x-b: 1}}, users: {ann: {role: a}}, global: {a: 1}, port: 2, useStore: false, tags: {data: true},
  store: {enabled: false, size: 2, global: {a: 1}}}`)).UnknownKeys)
	assert.Equal(t, []string{"image.tga", "imgae", "store.szie", "tags.dta", "users.ann.rol"}, rendered(t, files.input(t,
		`{imgae: {tag: a}, image: {tga: b}, store: {szie: 2}, tags: {dta: true}, users: {ann: {rol: a}}}`)).UnknownKeys)
}
