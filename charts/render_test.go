package charts_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/releaseutil"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/charts"
)

var all = map[string]fs.FS{
	"vpa": charts.VPA(), "metrics-server": charts.MetricsServer(), "keda": charts.KEDA(), "manager": charts.Manager(),
}

// release is what to render. Values is YAML, and what is empty has a default.
type release struct {
	chart, values, namespace, version, kubernetes string
	// api is one that the cluster serves.
	api string
}

type objects []*unstructured.Unstructured

func (r release) try() (objects, error) {
	var files []*loader.BufferedFile
	err := fs.WalkDir(all[r.chart], ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(all[r.chart], path)
		files = append(files, &loader.BufferedFile{Name: path, Data: data})
		return err
	})
	if err != nil {
		return nil, err
	}
	chart, err := loader.LoadFiles(files)
	if err != nil {
		return nil, err
	}
	chart.Metadata.AppVersion = cmp.Or(r.version, chart.Metadata.AppVersion)
	values, err := chartutil.ReadValues([]byte(r.values))
	if err != nil {
		return nil, err
	}
	kubernetes, err := chartutil.ParseKubeVersion(cmp.Or(r.kubernetes, "1.34.3"))
	if err != nil {
		return nil, err
	}
	options := chartutil.ReleaseOptions{Name: "addonctl-" + r.chart, Namespace: cmp.Or(r.namespace, "kube-system")}
	capabilities := &chartutil.Capabilities{KubeVersion: *kubernetes, APIVersions: []string{r.api}}
	top, err := chartutil.ToRenderValues(chart, values, options, capabilities)
	if err != nil {
		return nil, err
	}
	rendered, err := engine.Render(chart, top)
	if err != nil {
		return nil, err
	}
	var result objects
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		documents := releaseutil.SplitManifests(rendered[name])
		for _, key := range slices.Sorted(maps.Keys(documents)) {
			data, err := yaml.YAMLToJSONStrict([]byte(documents[key] + "\n"))
			if err != nil {
				return nil, fmt.Errorf("%s: %w\n%s", name, err, documents[key])
			}
			object := new(unstructured.Unstructured)
			if err := object.UnmarshalJSON(data); err != nil {
				return nil, fmt.Errorf("%s: %w\n%s", name, err, documents[key])
			}
			result = append(result, object)
		}
	}
	return result, nil
}

func (r release) render(t require.TestingT) objects {
	result, err := r.try()
	require.NoError(t, err)
	return result
}

// ofKind converts the objects of one kind, and fails on a field that the type lacks.
func ofKind[T any](t require.TestingT, rendered objects, kinds ...string) []*T {
	var typed []*T
	for _, object := range rendered {
		if slices.Contains(kinds, object.GetKind()) {
			typed = append(typed, new(T))
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, typed[len(typed)-1], true))
		}
	}
	return typed
}

func (o objects) deployment(t require.TestingT, name string) *appsv1.Deployment {
	deployments := ofKind[appsv1.Deployment](t, o, "Deployment")
	i := slices.IndexFunc(deployments, func(d *appsv1.Deployment) bool { return d.Name == name })
	require.GreaterOrEqual(t, i, 0, "no Deployment %s", name)
	return deployments[i]
}

func (o objects) container(t require.TestingT, deployment string) corev1.Container {
	return o.deployment(t, deployment).Spec.Template.Spec.Containers[0]
}

func (o objects) names() []string {
	names := make([]string, len(o))
	for i, object := range o {
		names[i] = object.GetKind() + " " + strings.TrimPrefix(object.GetNamespace()+"/"+object.GetName(), "/")
	}
	return names
}
