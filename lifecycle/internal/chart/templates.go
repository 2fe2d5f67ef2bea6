package chart

import (
	"bytes"
	"encoding/json"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// renderHere takes the steps of Helm's install and upgrade actions, in the renderer. Every error is the input's fault.
func renderHere(in *Input, ask askParent) (*Output, error) {
	switch {
	case in.Overlay != nil:
		return kustomizeHere(in.Overlay)
	case in.WithFiles:
		return renderWithFiles(in, ask)
	}
	loaded, err := loadInstallable(in.Archive)
	if err != nil {
		return nil, err
	}
	return renderLoaded(loaded, in, ask)
}

func renderLoaded(loaded *helmchart.Chart, in *Input, ask askParent) (*Output, error) {
	// Disabled subcharts know their keys too, so this comes before they are dropped.
	schemas := schemaCache{}
	unknown := unknownKeys(loaded, in.Values, schemas)
	if err := chartutil.ProcessDependenciesWithMerge(loaded, withNumbers(in.Values, asInFile)); err != nil {
		return nil, valuesError(err)
	}
	crds, err := parseCRDFolders(loaded)
	if err != nil {
		return nil, err
	}
	// Helm creates what is in crds/ before it asks the cluster for its APIs.
	own := apisOf(crds)
	able, err := newCapabilities(loaded, in.Kubernetes, slices.Concat(in.APIs, own))
	if err != nil {
		return nil, err
	}
	run := templateRun{chart: loaded, in: in, capabilities: able, schemas: schemas, ask: ask}
	askedAPIs = map[string]bool{}
	files, err := run.execute()
	if err != nil {
		return nil, err
	}
	for _, api := range own {
		delete(askedAPIs, api)
	}
	output, err := assemble(crds, files, in)
	if err != nil {
		return nil, err
	}
	output.Asked, output.UnknownKeys = askedAPIs, unknown
	output.Notes = files[path.Join(loaded.Name(), "templates", notesFile)]
	return output, nil
}

func loadInstallable(archive *Archive) (*helmchart.Chart, error) {
	if archive.Incomplete {
		return nil, unusablef("Helm stored the chart %s without its subcharts; name the whole chart with --chart", archive.Name)
	}
	loaded, err := loader.LoadArchive(bytes.NewReader(archive.Data))
	if err != nil {
		return nil, err
	}
	if missing := missingDependencies(loaded); len(missing) > 0 {
		return nil, unusablef("the chart's dependencies are missing in charts/ directory: %s; run \"helm dependency build\"",
			strings.Join(missing, ", "))
	}
	return loaded, nil
}

// templateRun is all that Helm's engine needs.
type templateRun struct {
	chart        *helmchart.Chart
	in           *Input
	capabilities *capabilities
	schemas      schemaCache
	ask          askParent
}

// execute returns the rendered files by name. In Helm a whole number is a float64 if it comes from a file, and an int64 if it comes
// from --set. Stored values do not tell which it was. So they count as a file's, unless the templates only work with the other type.
func (r templateRun) execute() (map[string]string, error) {
	files, err := r.executeWith(asInFile)
	if !needsIntegers(files, err) {
		return files, err
	}
	if again, err := r.executeWith(asInSet); err == nil {
		return again, nil
	}
	return files, err
}

func needsIntegers(files map[string]string, err error) bool {
	if err != nil {
		return strings.Contains(err.Error(), "incompatible types for comparison") || strings.Contains(err.Error(), "float64")
	}
	for _, text := range files {
		if strings.Contains(text, "%!d(float64=") {
			return true
		}
	}
	return false
}

func (r templateRun) executeWith(whole wholeNumber) (map[string]string, error) {
	release := chartutil.ReleaseOptions{
		Name: r.in.Release, Namespace: r.in.Namespace, Revision: r.in.Revision, IsInstall: !r.in.Upgrade, IsUpgrade: r.in.Upgrade,
	}
	// Helm's own validation would follow a $ref to any file or URL.
	const skipSchemas = true
	scope, err := chartutil.ToRenderValuesWithSchemaValidation(r.chart, withNumbers(r.in.Values, whole), release, nil, skipSchemas)
	if err != nil {
		return nil, valuesError(err)
	}
	values := scope["Values"].(chartutil.Values)
	dropNulls(r.chart, values, []map[string]any{r.in.Values})
	if err := r.schemas.validate(r.chart, values); err != nil {
		return nil, err
	}
	scope["Capabilities"] = r.capabilities
	files, err := engine.RenderWithClientProvider(r.chart, scope, r.ask)
	if err != nil {
		return nil, templateError(err)
	}
	return files, nil
}

// wholeNumber chooses the type in which templates see a whole number.
type wholeNumber func(int64) any

func asInSet(n int64) any { return n }

// asInFile keeps a large number an integer, since a template would print the float as 1e+06.
func asInFile(n int64) any {
	if math.Abs(float64(n)) < 1e6 {
		return float64(n)
	}
	return n
}

// withNumbers copies values whose numbers are still text.
func withNumbers(values map[string]any, whole wholeNumber) map[string]any {
	var convert func(any) any
	convert = func(value any) any {
		switch value := value.(type) {
		case map[string]any:
			return withNumbers(value, whole)
		case []any:
			list := make([]any, len(value))
			for i, item := range value {
				list[i] = convert(item)
			}
			return list
		case json.Number:
			if n, err := value.Int64(); err == nil {
				return whole(n)
			}
			fraction, _ := value.Float64()
			return fraction
		}
		return value
	}
	converted := make(map[string]any, len(values))
	for key, value := range values {
		converted[key] = convert(value)
	}
	return converted
}

// capabilities is Helm's .Capabilities, with APIVersions that record the questions.
type capabilities struct {
	KubeVersion chartutil.KubeVersion
	APIVersions apiVersions
	// HelmVersion has a type that Helm does not export.
	HelmVersion any
}

// apiVersions must stay a list, since templates range over it. So it has no room for the record, which is askedAPIs.
type apiVersions []string

// askedAPIs belongs to the render that is running. A renderer runs one at a time.
var askedAPIs map[string]bool

// Has is what templates call.
func (v apiVersions) Has(api string) bool {
	askedAPIs[api] = slices.Contains(v, api)
	return askedAPIs[api]
}

func newCapabilities(loaded *helmchart.Chart, kubernetes string, apis []string) (*capabilities, error) {
	parsed, err := version.ParseGeneric(kubernetes)
	if err != nil {
		return nil, unusablef("cannot render for Kubernetes %q: %v", kubernetes, err)
	}
	// A vendor's suffix stays, since charts look for it.
	full := "v" + strings.TrimPrefix(kubernetes, "v")
	if full == "v"+version.MajorMinor(parsed.Major(), parsed.Minor()).String() {
		full += ".0"
	}
	if wanted := loaded.Metadata.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, full) {
		return nil, unusablef("chart requires kubeVersion: %s which is incompatible with Kubernetes %s", wanted, full)
	}
	slices.Sort(apis)
	return &capabilities{
		KubeVersion: chartutil.KubeVersion{Version: full, Major: strconv.Itoa(int(parsed.Major())), Minor: strconv.Itoa(int(parsed.Minor()))},
		APIVersions: slices.Compact(apis),
		HelmVersion: chartutil.DefaultCapabilities.HelmVersion,
	}, nil
}

// apisOf returns the APIs that CRDs serve.
func apisOf(crds []*manifest) []string {
	var apis []string
	for _, crd := range crds {
		group, _, _ := unstructured.NestedString(crd.object.Object, "spec", "group")
		kind, _, _ := unstructured.NestedString(crd.object.Object, "spec", "names", "kind")
		for _, served := range kube.Maps(crd.object.Object, "spec", "versions") {
			if name, _ := served["name"].(string); served["served"] == true {
				apis = append(apis, group+"/"+name, group+"/"+name+"/"+kind)
			}
		}
	}
	return apis
}
