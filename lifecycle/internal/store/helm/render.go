// Package helm is the only package that touches Helm. It exports none of Helm's types.
package helm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/releaseutil"
	"k8s.io/apimachinery/pkg/util/version"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	archives "addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// The marks by which Helm knows its own objects.
const (
	ManagedByLabel             = "app.kubernetes.io/managed-by"
	ReleaseNameAnnotation      = "meta.helm.sh/release-name"
	ReleaseNamespaceAnnotation = "meta.helm.sh/release-namespace"
	// KeepAnnotation, with the value keep, makes Helm leave an object that its release no longer lists.
	KeepAnnotation = "helm.sh/resource-policy"
	// FieldManager is Helm's own, so that Helm 4 can take the fields over.
	FieldManager = "helm"
)

// Name identifies a release.
type Name struct{ Namespace, Name string }

// Chart is a chart with all that it is rendered from.
type Chart struct {
	Files      fs.FS
	Release    Name
	AppVersion string
	Kubernetes string
	Values     map[string]any
	// APIs are the group versions that the cluster serves beyond those of Kubernetes itself.
	APIs []string

	// stored replaces Files for a revision that is deployed again.
	stored *chart.Chart
}

// Outline is a declared add-on's chart as a revision stores it. The templates are in the stored archive, and would not fit.
func Outline(archive *archives.Archive, release Name, kubernetes string, values map[string]any) Chart {
	metadata := &chart.Metadata{APIVersion: chart.APIVersionV2, Name: archive.Name, Version: archive.Version, AppVersion: archive.AppVersion}
	return Chart{
		Release: release, AppVersion: archive.Version, Kubernetes: kubernetes, Values: values,
		stored: &chart.Chart{Metadata: metadata, Values: archive.Defaults()},
	}
}

// Version is the chart's own version, for one that a revision has stored.
func (c Chart) Version() string { return c.stored.Metadata.Version }

// JSON is the chart as a revision has stored it.
func (c Chart) JSON() ([]byte, error) { return json.Marshal(c.stored) }

// Mark makes an object one of a release's.
func Mark(o *kube.Object, release Name) {
	kube.Label(o, ManagedByLabel, "Helm")
	kube.Annotate(o, ReleaseNameAnnotation, release.Name)
	kube.Annotate(o, ReleaseNamespaceAnnotation, release.Namespace)
}

// Render returns the chart's objects, with Helm's marks, and its values with the defaults filled in.
func Render(c Chart) ([]*kube.Object, map[string]any, error) {
	loaded, capabilities, err := c.load()
	if err != nil {
		return nil, nil, err
	}
	options := chartutil.ReleaseOptions{Name: c.Release.Name, Namespace: c.Release.Namespace, Revision: 1, IsInstall: true}
	scope, err := chartutil.ToRenderValuesWithSchemaValidation(loaded, c.Values, options, capabilities, true)
	if err != nil {
		return nil, nil, err
	}
	files, err := engine.Render(loaded, scope)
	if err != nil {
		return nil, nil, errors.New(templatePosition.ReplaceAllString(err.Error(), ""))
	}
	var objects []*kube.Object
	for name, text := range files {
		if path.Base(name) == "NOTES.txt" {
			continue
		}
		parsed, err := parse(text)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", name, err)
		}
		objects = append(objects, parsed...)
	}
	for _, o := range objects {
		markAs(c.Release, o)
	}
	kube.Sort(objects)
	coalesced, err := scope.Table("Values")
	return objects, coalesced, err
}

// templatePosition is what Helm puts before the message of a chart's `fail`. It means nothing to the user.
var templatePosition = regexp.MustCompile(`^execution error at \([^)]*\): `)

func (c Chart) load() (*chart.Chart, *chartutil.Capabilities, error) {
	var files []*loader.BufferedFile
	err := fs.WalkDir(c.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(c.Files, name)
		files = append(files, &loader.BufferedFile{Name: name, Data: data})
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	loaded, err := loader.LoadFiles(files)
	if err != nil {
		return nil, nil, err
	}
	loaded.Metadata.AppVersion = c.AppVersion
	kubernetes, err := version.ParseGeneric(c.Kubernetes)
	if err != nil {
		return nil, nil, err
	}
	// Presetting these spares Helm a full discovery.
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.KubeVersion = chartutil.KubeVersion{
		Version: "v" + kubernetes.String(),
		Major:   strconv.Itoa(int(kubernetes.Major())),
		Minor:   strconv.Itoa(int(kubernetes.Minor())),
	}
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, c.APIs)
	return loaded, capabilities, nil
}

func parse(manifest string) ([]*kube.Object, error) {
	documents := releaseutil.SplitManifests(manifest)
	names := slices.Collect(maps.Keys(documents))
	sort.Sort(releaseutil.BySplitManifestsOrder(names))
	var objects []*kube.Object
	for _, name := range names {
		var content map[string]any
		// A document that ends in a block scalar would lose that scalar's last newline.
		if err := utilyaml.Unmarshal([]byte(documents[name]+"\n"), &content); err != nil {
			return nil, err
		}
		o := &kube.Object{Object: content}
		switch {
		case o.IsList():
			for _, item := range kube.Maps(content, "items") {
				objects = append(objects, &kube.Object{Object: item})
			}
		case len(content) > 0:
			objects = append(objects, o)
		}
	}
	return objects, nil
}

func format(objects []*kube.Object) (string, error) {
	var manifest strings.Builder
	for _, o := range objects {
		text, err := yaml.Marshal(o.Object)
		if err != nil {
			return "", err
		}
		manifest.WriteString("---\n")
		manifest.Write(text)
	}
	return manifest.String(), nil
}
