package main

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/hack/internal/binary"
)

func testOptions() options {
	return options{
		version: "v1.2.3", platforms: "linux/amd64,linux/arm64",
		build: func(_ context.Context, p binary.Platform, version string) ([]byte, error) {
			return []byte(version + " for " + p.String()), nil
		},
	}
}

func filesOf(t *testing.T, archive io.ReadCloser) map[string]string {
	t.Helper()
	defer func() { require.NoError(t, archive.Close()) }()
	files := map[string]string{}
	for reader := tar.NewReader(archive); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(t, err)
		if header.Typeflag == tar.TypeReg {
			data, err := io.ReadAll(reader)
			require.NoError(t, err)
			files[header.Name] = string(data)
		}
	}
}

func requireOneImageForEachPlatform(t *testing.T, index v1.ImageIndex) {
	t.Helper()
	require.NoError(t, validate.Index(index))
	manifest, err := index.IndexManifest()
	require.NoError(t, err)
	require.Len(t, manifest.Manifests, 2)
	for _, entry := range manifest.Manifests {
		image, err := index.Image(entry.Digest)
		require.NoError(t, err)
		config, err := image.ConfigFile()
		require.NoError(t, err)
		require.Equal(t, "65534:65534", config.Config.User)
		require.Equal(t, []string{"/addonctl"}, config.Config.Entrypoint)
		require.Equal(t, "1.2.3 for "+entry.Platform.String(), filesOf(t, mutate.Extract(image))["addonctl"])
	}
}

func TestPush(t *testing.T) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	o := testOptions()
	o.push, o.name = true, server.Listener.Addr().String()+"/addonctl"
	where, err := o.run(t.Context())
	require.NoError(t, err)
	require.Contains(t, where, o.name+":1.2.3@sha256:")

	reference, err := name.ParseReference(where)
	require.NoError(t, err)
	index, err := remote.Index(reference)
	require.NoError(t, err)
	requireOneImageForEachPlatform(t, index)
}

func TestArchive(t *testing.T) {
	o := testOptions()
	o.out = filepath.Join(t.TempDir(), "new", "image.tar")
	where, err := o.run(t.Context())
	require.NoError(t, err)
	archive, err := os.Open(where)
	require.NoError(t, err)
	dir := t.TempDir()
	for path, data := range filesOf(t, archive) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, path), []byte(data), 0o644))
	}
	top, err := layout.ImageIndexFromPath(dir)
	require.NoError(t, err)
	manifest, err := top.IndexManifest()
	require.NoError(t, err)
	require.Equal(t, "localhost/addonctl:1.2.3", manifest.Manifests[0].Annotations["io.containerd.image.name"])
	index, err := top.ImageIndex(manifest.Manifests[0].Digest)
	require.NoError(t, err)
	requireOneImageForEachPlatform(t, index)
}

func TestPushNeverGuessesARegistry(t *testing.T) {
	for _, given := range []string{"", "addonctl", "team/addonctl:1"} {
		_, err := options{push: true, name: given}.destination("1.2.3")
		require.ErrorContains(t, err, "write a registry and a repository", given)
	}
}
