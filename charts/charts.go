// Package charts embeds addonctl's Helm charts. Each file system has Chart.yaml at its root.
package charts

import (
	"embed"
	"io/fs"
)

//go:embed all:vpa all:metrics-server all:manager
var files embed.FS

// VPA is the chart of the Vertical Pod Autoscaler, without its CRDs and its certificate.
func VPA() fs.FS { return chart("vpa") }

// MetricsServer is the chart of metrics-server, without its certificate.
func MetricsServer() fs.FS { return chart("metrics-server") }

// Manager is the chart of addonctl's own controller. Plain Helm can install it too.
func Manager() fs.FS { return chart("manager") }

func chart(dir string) fs.FS {
	sub, err := fs.Sub(files, dir)
	if err != nil {
		panic(err) // only for an invalid path, and these are constants
	}
	return sub
}
