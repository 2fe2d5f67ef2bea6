// Package charts embeds addonctl's Helm charts. Each file system has Chart.yaml at its root.
package charts

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
)

//go:embed all:vpa all:metrics-server all:keda all:manager all:common
var files embed.FS

// VPA is the chart of the Vertical Pod Autoscaler, without its CRDs and its certificate.
func VPA() fs.FS { return chart("vpa") }

// MetricsServer is the chart of metrics-server, without its certificate.
func MetricsServer() fs.FS { return chart("metrics-server") }

// KEDA is the chart of KEDA, without its CRDs and its certificate.
func KEDA() fs.FS { return chart("keda") }

// Manager is the chart of addonctl's own controller. Plain Helm can install it too.
func Manager() fs.FS { return chart("manager") }

func chart(dir string) fs.FS {
	sub, err := fs.Sub(files, dir)
	if err != nil {
		panic(err) // only for an invalid path, and these are constants
	}
	return withLibrary{sub}
}

// withLibrary adds the templates of the library chart. A chart's folder links to them, but Go embeds no links.
type withLibrary struct{ own fs.FS }

func (c withLibrary) Open(name string) (fs.File, error) {
	if strings.HasPrefix(name, "templates/") {
		if file, err := files.Open("common/" + name); err == nil {
			return file, nil
		}
	}
	return c.own.Open(name)
}

func (c withLibrary) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(c.own, name)
	if err != nil || name != "templates" {
		return entries, err
	}
	shared, err := files.ReadDir("common/templates")
	entries = append(entries, shared...)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}
