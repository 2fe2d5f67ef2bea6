package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/require"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"addonctl.dev/addonctl/test/cmd/dist/binary"
)

func TestUnixArchiveHoldsBothNamesOfOneProgram(t *testing.T) {
	archive, err := packageProgram([]byte("program"), binary.Platform{OS: "darwin", Arch: "arm64"}, "1.2.3")
	require.NoError(t, err)
	require.Equal(t, "addonctl_1.2.3_darwin_arm64.tar.gz", archive.name)
	plain, err := gzip.NewReader(bytes.NewReader(archive.data))
	require.NoError(t, err)
	contents := map[string]string{}
	for reader := tar.NewReader(plain); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		require.EqualValues(t, 0o755, header.Mode)
		data, err := io.ReadAll(reader)
		require.NoError(t, err)
		contents[header.Name] = string(data) + contents[header.Linkname]
	}
	require.Equal(t, map[string]string{"addonctl": "program", "kubectl-addon": "program", "kubectl_complete-addon": kubectlCompletion}, contents)
}

func TestWindowsArchiveHoldsTwoCopies(t *testing.T) {
	archive, err := packageProgram([]byte("program"), binary.Platform{OS: "windows", Arch: "amd64"}, "1.2.3")
	require.NoError(t, err)
	require.Equal(t, "addonctl_1.2.3_windows_amd64.zip", archive.name)
	reader, err := zip.NewReader(bytes.NewReader(archive.data), int64(len(archive.data)))
	require.NoError(t, err)
	for _, name := range []string{"addonctl.exe", "kubectl-addon.exe"} {
		data, err := fs.ReadFile(reader, name)
		require.NoError(t, err)
		require.Equal(t, "program", string(data))
	}
}

func TestHelmLoadsAndRendersThePackagedCharts(t *testing.T) {
	packages, err := packageCharts("1.2.3")
	require.NoError(t, err)
	again, err := packageCharts("1.2.3")
	require.NoError(t, err)
	require.Equal(t, checksums(packages), checksums(again))

	crds := map[string]int{}
	for _, packaged := range packages {
		chart, err := loader.LoadArchive(bytes.NewReader(packaged.data))
		require.NoError(t, err)
		require.Equal(t, chart.Name()+"-"+chart.Metadata.Version+".tgz", packaged.name)
		crds[chart.Name()] = len(chart.CRDObjects())
		given := map[string]any{}
		if chart.Name() == "manager" {
			require.Equal(t, "1.2.3", chart.AppVersion())
			given["image"] = "registry.example.com/addonctl:1.2.3"
		}
		values, err := chartutil.ToRenderValues(chart, given, chartutil.ReleaseOptions{Name: "x", Namespace: "tools"}, nil)
		require.NoError(t, err)
		rendered, err := engine.Render(chart, values)
		require.NoError(t, err)
		if chart.Name() == "vpa" {
			require.Contains(t, rendered["vpa/templates/NOTES.txt"], "tools/vpa-tls-certs")
		}
	}
	require.Equal(t, map[string]int{"manager": 0, "metrics-server": 0, "vpa": 2}, crds)
}

func TestChecksumsAreAsSha256sumWritesThem(t *testing.T) {
	require.Equal(t, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  a.tgz\n",
		string(checksums([]file{{name: "a.tgz", data: []byte("abc")}}).data))
}
