package main

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"testing/fstest"

	specs "github.com/opencontainers/image-spec/specs-go"
	oci "github.com/opencontainers/image-spec/specs-go/v1"

	"addonctl.dev/addonctl/internal/image"
)

// writeArchive writes an OCI layout as a tar file, which, unlike Docker's old format, can hold several platforms.
func writeArchive(file string, name image.Destination, built *image.Image) error {
	top := built.Index().Descriptor
	top.Annotations = map[string]string{"io.containerd.image.name": name.String(), oci.AnnotationRefName: name.Tag()}
	index, indexErr := json.Marshal(oci.Index{
		Versioned: specs.Versioned{SchemaVersion: 2}, MediaType: oci.MediaTypeImageIndex, Manifests: []oci.Descriptor{top},
	})
	marker, markerErr := json.Marshal(oci.ImageLayout{Version: oci.ImageLayoutVersion})
	if err := errors.Join(indexErr, markerErr, os.MkdirAll(filepath.Dir(file), 0o755)); err != nil {
		return err
	}
	layout := fstest.MapFS{oci.ImageIndexFile: {Data: index, Mode: 0o644}, oci.ImageLayoutFile: {Data: marker, Mode: 0o644}}
	for _, blob := range built.Blobs {
		layout[path.Join(oci.ImageBlobsDir, "sha256", blob.Digest.Encoded())] = &fstest.MapFile{Data: blob.Content, Mode: 0o644}
	}
	for _, dir := range []string{oci.ImageBlobsDir, path.Join(oci.ImageBlobsDir, "sha256")} {
		layout[dir] = &fstest.MapFile{Mode: os.ModeDir | 0o755}
	}
	out, err := os.Create(file)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(out)
	return errors.Join(archive.AddFS(layout), archive.Close(), out.Close())
}
