package main

import (
	"fmt"
	"io/fs"
	"path"

	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/charts"
)

func packageCharts(version string) ([]file, error) {
	manager, err := packageChart(charts.Manager(), func(chartMetadata) ([]file, error) {
		text, err := fs.ReadFile(charts.Manager(), "Chart.yaml")
		return []file{{name: "Chart.yaml", data: fmt.Appendf(text, "appVersion: %q\n", version)}}, err
	})
	if err != nil {
		return nil, err
	}
	packages := []file{manager}
	for _, definition := range catalog.Default() {
		packaged, err := packageChart(definition.Chart, func(m chartMetadata) ([]file, error) { return forPlainHelm(definition, m) })
		if err != nil {
			return nil, err
		}
		packages = append(packages, packaged)
	}
	return packages, nil
}

type chartMetadata struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	AppVersion string `json:"appVersion"`
}

// packageChart lays a chart out as "helm package" does. The extra files come first, and replace those of their names.
func packageChart(chart fs.FS, extra func(chartMetadata) ([]file, error)) (file, error) {
	text, err := fs.ReadFile(chart, "Chart.yaml")
	if err != nil {
		return file{}, err
	}
	var metadata chartMetadata
	if err := yaml.Unmarshal(text, &metadata); err != nil {
		return file{}, fmt.Errorf("reading Chart.yaml: %w", err)
	}
	files, err := extra(metadata)
	if err != nil {
		return file{}, err
	}
	replaced := map[string]bool{}
	for _, f := range files {
		replaced[f.name] = true
	}
	err = fs.WalkDir(chart, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || replaced[name] {
			return err
		}
		data, err := fs.ReadFile(chart, name)
		files = append(files, file{name: name, data: data})
		return err
	})
	if err != nil {
		return file{}, err
	}
	for i := range files {
		files[i].name = path.Join(metadata.Name, files[i].name)
	}
	data, err := tarGzip(files)
	return file{name: metadata.Name + "-" + metadata.Version + ".tgz", data: data}, err
}

const certificateNotes = `Without addonctl, the serving certificate is yours to supply, and the pods wait for it:
1. Create the Secret {{ .Release.Namespace }}/%s, with tls.crt and tls.key for %s.{{ .Release.Namespace }}.svc.
2. Put its CA into the caBundle of this release's webhook configuration or APIService.
`

// forPlainHelm adds what addonctl keeps outside the release: the CRDs, and a word on the certificate.
func forPlainHelm(definition *addon.Definition, metadata chartMetadata) ([]file, error) {
	version, found := definition.Version(metadata.AppVersion)
	if !found {
		return nil, fmt.Errorf("the chart %s has the appVersion %q, which is not in the catalogue", metadata.Name, metadata.AppVersion)
	}
	var files []file
	for i, crd := range version.CRDs {
		files = append(files, file{name: fmt.Sprintf("crds/%d.yaml", i+1), data: []byte(crd)})
	}
	if c := definition.Certificate; c != nil {
		files = append(files, file{name: "templates/NOTES.txt", data: fmt.Appendf(nil, certificateNotes, c.Secret, c.Service)})
	}
	return files, nil
}
