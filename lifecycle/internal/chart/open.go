package chart

import (
	"bytes"
	"compress/gzip"
	"errors"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
)

// incompleteMark is the gzip comment of an Incomplete archive. It is in the data, so that it lasts wherever that is stored.
const incompleteMark = "addonctl: without its subcharts"

// Open checks that a .tgz is a chart that can be installed. Every error is an *Error.
func Open(data []byte) (*Archive, error) {
	if len(data) > MaxPackedBytes {
		return nil, tooLargePacked()
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		err = new(tally).addArchive(bytes.NewReader(data), 0)
	}
	if limit, ok := errors.AsType[*Error](err); ok {
		return nil, limit
	}
	if err != nil {
		return nil, unusablef("it is not a packed chart (%v); name a chart's folder, or a .tgz from \"helm package\"", err)
	}
	loaded, err := loader.LoadArchive(bytes.NewReader(data))
	if err != nil {
		return nil, unusablef("the chart is invalid: %v; \"helm lint\" shows more", err)
	}
	if loaded.Metadata.Type == "library" {
		return nil, unusablef("%s is a library chart, and library charts are not installable; name a chart that uses it", loaded.Name())
	}
	incomplete := unzipped.Comment == incompleteMark
	if missing := missingDependencies(loaded); len(missing) > 0 && !incomplete {
		return nil, unusablef("the chart's dependencies are found in Chart.yaml, but missing in charts/ directory: %s; "+
			"run \"helm dependency build\" in its folder", strings.Join(missing, ", "))
	}
	return &Archive{
		Data: data, Digest: DigestOf(data), Incomplete: incomplete,
		Name: loaded.Name(), Version: loaded.Metadata.Version, AppVersion: loaded.AppVersion(), Description: loaded.Metadata.Description,
	}, nil
}

// missingDependencies asks what "helm install" asks: disabled ones count, and those of subcharts do not.
func missingDependencies(loaded *helmchart.Chart) []string {
	var missing []string
	for _, wanted := range loaded.Metadata.Dependencies {
		if !slices.ContainsFunc(loaded.Dependencies(), func(sub *helmchart.Chart) bool { return sub.Name() == wanted.Name }) {
			missing = append(missing, wanted.Name)
		}
	}
	return missing
}

// Schema returns the top chart's values.schema.json, or nil. Each call unpacks the archive.
func (a *Archive) Schema() []byte {
	loaded, err := loader.LoadArchive(bytes.NewReader(a.Data))
	if err != nil {
		return nil
	}
	return loaded.Schema
}

// Defaults returns the default values, with each subchart's under its name or alias, enabled or not.
// Numbers are float64, as in Helm. Each call unpacks the archive, so the caller may change the result.
func (a *Archive) Defaults() map[string]any {
	loaded, err := loader.LoadArchive(bytes.NewReader(a.Data))
	if err != nil {
		return nil
	}
	dropConditions(loaded)
	if err := chartutil.ProcessDependenciesWithMerge(loaded, nil); err != nil {
		// The render fails on this too, and reports it.
		return loaded.Values
	}
	defaults, err := chartutil.MergeValues(loaded, nil)
	if err != nil {
		return loaded.Values
	}
	return defaults
}

func dropConditions(loaded *helmchart.Chart) {
	for _, dependency := range loaded.Metadata.Dependencies {
		dependency.Condition, dependency.Tags = "", nil
	}
	for _, sub := range loaded.Dependencies() {
		dropConditions(sub)
	}
}
