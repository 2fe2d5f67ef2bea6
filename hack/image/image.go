package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"addonctl.dev/addonctl/hack/internal/binary"
)

// nobody is numeric, so that the kubelet can tell that it is not root. The charts run their pods as the same user.
const nobody = "65534:65534"

// addImage adds an image that holds nothing but the program, and the CAs if there are any.
func addImage(index v1.ImageIndex, platform binary.Platform, version string, program, caBundle []byte) (v1.ImageIndex, error) {
	layer, err := layerOf(program, caBundle)
	if err != nil {
		return nil, err
	}
	image, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON),
		&v1.ConfigFile{OS: platform.OS, Architecture: platform.Arch, RootFS: v1.RootFS{Type: "layers"}, Config: v1.Config{
			Entrypoint: []string{"/addonctl"},
			Cmd:        []string{"manager", "run"},
			User:       nobody,
			Labels:     map[string]string{"org.opencontainers.image.title": "addonctl", "org.opencontainers.image.version": version},
		}})
	if err != nil {
		return nil, err
	}
	image, err = mutate.AppendLayers(image, layer)
	if err != nil {
		return nil, err
	}
	return mutate.AppendManifests(index, mutate.IndexAddendum{
		Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: platform.OS, Architecture: platform.Arch}},
	}), nil
}

func layerOf(program, caBundle []byte) (v1.Layer, error) {
	files := fstest.MapFS{"addonctl": {Data: program, Mode: 0o555}}
	if caBundle != nil {
		files["etc/ssl/certs/ca-certificates.crt"] = &fstest.MapFile{Data: caBundle, Mode: 0o444}
	}
	var contents bytes.Buffer
	archive := tar.NewWriter(&contents)
	if err := errors.Join(archive.AddFS(files), archive.Close()); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(contents.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
}

// writeArchive writes an OCI layout as a tar file, which, unlike Docker's old format, can hold several platforms.
func writeArchive(path string, tag name.Tag, index v1.ImageIndex) error {
	dir, err := os.MkdirTemp("", "addonctl-image")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	store, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}
	names := map[string]string{"io.containerd.image.name": tag.Name(), "org.opencontainers.image.ref.name": tag.TagStr()}
	if err := errors.Join(store.AppendIndex(index, layout.WithAnnotations(names)), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(out)
	return errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close(), out.Close())
}
