package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"

	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/charts"
)

// packageCharts returns a folder with the package of each chart.
func packageCharts(version string) (fstest.MapFS, error) {
	manager, err := load(charts.Manager())
	if err != nil {
		return nil, err
	}
	manager.files["Chart.yaml"] = fmt.Appendf(manager.files["Chart.yaml"], "appVersion: %q\n", version)
	all := []*chart{manager}
	for _, definition := range catalog.Default() {
		c, err := load(definition.Chart)
		if err != nil {
			return nil, err
		}
		if err := c.completeForHelm(definition); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	packages := fstest.MapFS{}
	for _, c := range all {
		data, err := c.pack()
		if err != nil {
			return nil, err
		}
		packages[c.Name+"-"+c.Version+".tgz"] = &fstest.MapFile{Data: data}
	}
	return packages, nil
}

type chart struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	AppVersion string `json:"appVersion"`

	files map[string][]byte
}

func load(folder fs.FS) (*chart, error) {
	c := &chart{files: map[string][]byte{}}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		c.files[name], err = fs.ReadFile(folder, name)
		return err
	})
	if err != nil {
		return nil, err
	}
	return c, yaml.Unmarshal(c.files["Chart.yaml"], c)
}

const certificateNotes = `{{ if not (include "common.issuer" (dict "root" .)) -}}
Without addonctl, the serving certificate is yours to supply, and the pods wait for it:
1. Create the Secret {{ .Release.Namespace }}/%s, with tls.crt, tls.key and ca.crt for %s.
2. Put its CA into the caBundle of this release's webhook configuration or APIService.
{{ end -}}
`

// completeForHelm adds what addonctl keeps outside the release: the CRDs, and a note on the certificate.
func (c *chart) completeForHelm(definition *addon.Definition) error {
	version, found := definition.Version(c.AppVersion)
	if !found {
		return fmt.Errorf("the chart %s has the appVersion %q, which is not in the catalogue", c.Name, c.AppVersion)
	}
	for i, crd := range version.CRDs {
		c.files[fmt.Sprintf("crds/%d.yaml", i+1)] = []byte(crd)
	}
	if certificate := definition.Certificate; certificate != nil {
		uses := strings.Join(certificate.Hosts("{{ .Release.Namespace }}"), ", ")
		if certificate.Mutual {
			uses += ", as a server and as a client"
		}
		c.files["templates/NOTES.txt"] = fmt.Appendf(nil, certificateNotes, certificate.Secret, uses)
	}
	return nil
}

// pack lays the chart out as "helm package" does. Helm's own code stores the time, so its checksums differ on each run.
func (c *chart) pack() ([]byte, error) {
	folder := fstest.MapFS{}
	for name, data := range c.files {
		folder[path.Join(c.Name, name)] = &fstest.MapFile{Data: data, Mode: 0o644}
		for dir := path.Dir(path.Join(c.Name, name)); dir != "."; dir = path.Dir(dir) {
			folder[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755}
		}
	}
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	err := errors.Join(archive.AddFS(folder), archive.Close(), compressed.Close())
	return out.Bytes(), err
}
