package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func validate(t *testing.T, text string) error {
	t.Helper()
	var document map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(text), &document))
	schema, err := jsonschema.NewCompiler().Compile("../../schemas/" + strings.ToLower(document["kind"].(string)) + "_v1alpha1.json")
	require.NoError(t, err)
	return schema.Validate(document)
}

func TestTheEditorSchemasAreCurrent(t *testing.T) {
	schemas, err := editorSchemas("../..")
	require.NoError(t, err)
	require.Len(t, schemas, 2)
	for name, want := range schemas {
		have, err := os.ReadFile(filepath.Join("../../schemas", name))
		require.NoError(t, err)
		assert.Equal(t, string(want), string(have), "run: go run ./hack/generate")
	}
}

func TestTheEditorSchemasTakeTheExampleAndShowTypos(t *testing.T) {
	example, err := os.ReadFile("../../examples/cert-manager.yaml")
	require.NoError(t, err)
	for document := range strings.SplitSeq(string(example), "\n---\n") {
		assert.NoError(t, validate(t, document))
	}
	for spec, wrong := range map[string]string{
		"vpa}, spec: {enabled: true, values: {recommender: {replicas: 2}}, retries: -1}": "",
		"reloader}, spec: {values: {recommender: {replica: 2}}}":                         "",
		"vpa}, spec: {values: {recommender: {replica: 2}}}":                              "replica",
		"vpa}, spec: {enable: true}":                                                     "enable",
		"vpa}, spec: {version: 1.6}":                                                     "version",
		"vpa}, spec: {valuesFrom: [{secret: a, targetpath: b}]}":                         "targetpath",
	} {
		err := validate(t, "{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: "+spec+"}")
		if wrong == "" {
			assert.NoError(t, err, spec)
		} else {
			assert.ErrorContains(t, err, wrong, spec)
		}
	}
}
