// Package carrytest shows a test what a chart makes of carried values.
package carrytest

import (
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/releaseutil"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/values"
)

// Read finds an install in YAML documents.
func Read(t require.TestingT, r addon.Recogniser, manifest string) addon.Earlier {
	install := addon.Earlier{Workloads: map[string]*appsv1.Deployment{}}
	documents := releaseutil.SplitManifests(manifest)
	for _, name := range slices.Sorted(maps.Keys(documents)) {
		var kind metav1.TypeMeta
		require.NoError(t, yaml.Unmarshal([]byte(documents[name]), &kind))
		switch kind.Kind {
		case "Deployment":
			var d appsv1.Deployment
			require.NoError(t, yaml.UnmarshalStrict([]byte(documents[name]), &d))
			part, ok := r.Workload(&d)
			require.True(t, ok, "Deployment %s is not recognised", d.Name)
			install.Workloads[part.Component] = &d
		case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
			var configuration admissionv1.MutatingWebhookConfiguration
			require.NoError(t, yaml.UnmarshalStrict([]byte(documents[name]), &configuration))
			install.Webhooks = append(install.Webhooks, configuration.Webhooks...)
		}
	}
	return install
}

// Render validates values against the chart's schema, and returns the install that the chart makes of them.
func Render(t require.TestingT, r addon.Recogniser, files fs.FS, version string, given map[string]any) addon.Earlier {
	schema, err := values.LoadSchema(files)
	require.NoError(t, err)
	require.Empty(t, schema.Validate(given))

	var buffered []*loader.BufferedFile
	require.NoError(t, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, path)
		buffered = append(buffered, &loader.BufferedFile{Name: path, Data: data})
		return err
	}))
	chart, err := loader.LoadFiles(buffered)
	require.NoError(t, err)
	chart.Metadata.AppVersion = version
	options := chartutil.ReleaseOptions{Name: "addonctl-" + chart.Name(), Namespace: addon.DefaultNamespace}
	top, err := chartutil.ToRenderValuesWithSchemaValidation(chart, given, options, nil, true)
	require.NoError(t, err)
	rendered, err := engine.Render(chart, top)
	require.NoError(t, err)
	return Read(t, r, strings.Join(slices.Collect(maps.Values(rendered)), "\n---\n"))
}

// Surround gives each workload of an install the Deployment of ours that replaces it, as a take-over does.
func Surround(install *addon.Earlier, ours addon.Earlier) {
	install.Surroundings = map[string]addon.Surroundings{}
	for component := range install.Workloads {
		install.Surroundings[component] = addon.Surroundings{Ours: ours.Workloads[component]}
	}
}

// Expect compares values with YAML, and each lost setting with the words that it should hold.
func Expect(t *testing.T, carried addon.Carried, wantYAML string, lost ...string) {
	t.Helper()
	want := map[string]any{}
	require.NoError(t, yaml.Unmarshal([]byte(wantYAML), &want))
	shown, err := json.Marshal(carried.Values)
	require.NoError(t, err)
	assert.Equal(t, want, carried.Values, "got %s", shown)
	require.Len(t, carried.Lost, len(lost))
	for i, words := range lost {
		assert.Contains(t, carried.Lost[i], words)
	}
}
