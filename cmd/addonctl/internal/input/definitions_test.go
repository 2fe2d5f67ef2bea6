package input

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon/v1alpha1"
)

const (
	webAddon       = "apiVersion: addonctl.dev/v1alpha1\nkind: Addon\nmetadata:\n  name: web\n"
	definitionHead = "apiVersion: addonctl.dev/v1alpha1\nkind: AddonDefinition\nmetadata:\n  name: web\n"
	webDefinition  = definitionHead + "spec:\n  versions:\n  - {version: 1.10, chart: ./web}\n"
)

func requireJSON(t *testing.T, want string, value any) {
	t.Helper()
	got, err := json.Marshal(value)
	require.NoError(t, err)
	require.JSONEq(t, want, string(got))
}

func TestADefinitionJoinsItsAddonInAnyOrder(t *testing.T) {
	const definition = webDefinition + `  values: {crds: yes, limits: null}
  needs: [{addon: vpa, version: 1.60}]
  proofs: [{name: a, denied: {by: b, object: {apiVersion: v1, kind: Pod, metadata: {name: c}}}}]
`
	const addon = webAddon + "spec: {values: {a: {b: 1, c: no}}}\n---\n" + webAddon + "spec: {values: {a: {b: null}}}\n"
	for _, documents := range [][]string{{definition}, {definition, addon}, {addon, definition, definition}} {
		got, err := read(strings.Join(documents, "---\n"))
		require.NoError(t, err)
		require.Len(t, got, 1)
		requireJSON(t, `{"versions": [{"version": "1.10", "chart": "./web"}], "values": {"crds": true, "limits": null},
			"needs": [{"addon": "vpa", "version": "1.60"}],
			"proofs": [{"name": "a", "denied": {"by": "b", "object": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "c"}}}}]}`,
			got[0].Definition)
		require.Equal(t, len(documents) == 1, got[0].DefinitionOnly)
		if !got[0].DefinitionOnly {
			assert.Equal(t, tree{"a": tree{"b": nil, "c": false}}, got[0].Values)
		}
	}
}

func TestAnAbsentOptionIsNilAndAnEmptyOneIsNot(t *testing.T) {
	const full = `{"valuesFrom": [{"secret": "a", "targetPath": "b.c"}], "patches": [{"target": {"kind": "Job"}, "patch": "[]"}],
		"ignore": [{"paths": [""]}], "timeout": "1m30s", "retries": -1, "namespaceLabels": {"a": "1"}, "extraObjects": [{"kind": "Pod"}]}`
	const empty = `{"valuesFrom": [], "patches": [], "ignore": [], "retries": 0, "namespaceLabels": {}, "extraObjects": []}`
	for _, start := range []string{head, webAddon} {
		for _, options := range []string{full, empty} {
			got, err := read(start + "spec: {retries: 3}\n---\n" + start + "spec: " + options + "\n---\n" + start + "spec: {patches: null}\n")
			require.NoError(t, err)
			requireJSON(t, options, got[0].Options)
		}
		got, err := read(start + "spec: {timeout: null}")
		require.NoError(t, err)
		assert.Equal(t, v1alpha1.Options{}, got[0].Options)
	}
}

func TestRefusalsOfDefinitionsAndOptionsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		webDefinition + "  - {version: 2.0.0, chrt: a}\n": "stdin:8: spec.versions[1].chrt: unknown field; did you mean spec.versions[1].chart?",
		webDefinition + "  - {version: 2.0.0}\n":          "stdin:8: spec.versions[1].chart: it is missing",
		webDefinition + "  - chart: a\n    version: new":  `stdin:9: spec.versions[1].version: "new" is not a version`,
		webDefinition + "  needs: vpa\n":                  "stdin:8: spec.needs: must be a list",
		webDefinition + "  values: [a]\n":                 "stdin:8: spec.values: must be a map",
		webDefinition + "  proofs:\n  - name: a\n":        "stdin:9: spec.proofs[0]",
		webDefinition + "needs: []\n":                     "stdin:8: needs: unknown field; did you mean spec.needs?",
		definitionHead:                                    "stdin:1: spec.versions: there are 0",
		strings.Replace(webDefinition, "web", "vpa", 1):   "stdin:4: metadata.name: vpa is a built-in add-on",
		webAddon + "spec: {version: new}":                 "stdin:5: spec.version:",
		webAddon + "spec: {timeout: 30}":                  "stdin:5: spec.timeout: must be a time above zero",
		webAddon + "spec: {retries: -2}":                  "stdin:5: spec.retries: must be 0 or more",
		webAddon + "spec: {namespaceLabel: {a: b}}":       "did you mean spec.namespaceLabels?",
		head + "spec:\n  valuesFrom:\n  - {key: a}":       "stdin:7: spec.valuesFrom[0]: name either a secret or a configMap",
		head + "spec:\n  patches:\n  - target: {knd: a}":  "stdin:7: spec.patches[0].target.knd: unknown field",

		webDefinition + "---\n" + webDefinition + "  namespace: a\n": "stdin:9: web has another AddonDefinition in stdin",
	} {
		_, err := read(text)
		assert.ErrorContains(t, err, want)
	}
}

func TestALargeListFromKubectlKeepsItsLines(t *testing.T) {
	var items []string
	for i := range 100 {
		start := fmt.Sprintf(`{"apiVersion": "addonctl.dev/v1alpha1", "metadata": {"name": "web-%d", "uid": "1"}, `, i)
		items = append(items, start+`"kind": "AddonDefinition", "spec": {"versions": [{"version": "1.0.0", "chart": "web"}]}}`,
			start+`"kind": "Addon", "status": {"phase": "`+strings.Repeat("x", 11_000)+`"},`+"\n"+`"spec": {"enabled": true}}`)
	}
	list := `{"apiVersion": "v1", "items": [` + "\n" + strings.Join(items, ",\n") + `], "kind": "List"}`
	got, err := read(list)
	require.NoError(t, err)
	require.Len(t, got, 100)
	assert.True(t, *got[99].Enabled)
	assert.NotNil(t, got[99].Definition)

	_, err = read(strings.Replace(list, `true}}]`, `1}}]`, 1))
	assert.ErrorContains(t, err, "stdin:301: spec.enabled")
}
