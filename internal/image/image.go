// Package image makes the manager's container image from an addonctl program, and pushes it. It needs no Docker.
package image

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/opencontainers/go-digest"
	specs "github.com/opencontainers/image-spec/specs-go"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"golang.org/x/crypto/x509roots/fallback/bundle"
	"oras.land/oras-go/v2/content"
)

// nobody is numeric, so that the kubelet can tell that it is not root. The charts run their pods as the same user.
const nobody = "65534:65534"

// Contents are what goes into an image.
type Contents struct {
	Version  string
	Programs []Program
	// Authorities are CAs in PEM form, which are trusted beside the public ones.
	Authorities []byte
	// Notices are the licences of the libraries in the program. They may be nil.
	Notices []byte
}

// Image has one variant for each architecture. The same contents give the same digests.
type Image struct {
	Architectures []string
	// Blobs are in the order of a push: each after those that it names. The last is the index.
	Blobs []Blob
}

// Blob is a layer, a configuration, a manifest or the index.
type Blob struct {
	oci.Descriptor
	Content []byte
}

// Index is the blob whose digest names the whole image.
func (i *Image) Index() Blob { return i.Blobs[len(i.Blobs)-1] }

// Build makes an image that holds only the program, and the CAs that it needs to fetch charts.
func Build(c Contents) (*Image, error) {
	image := &Image{}
	index := oci.Index{Versioned: specs.Versioned{SchemaVersion: 2}, MediaType: oci.MediaTypeImageIndex}
	byArchitecture := func(a, b Program) int { return strings.Compare(a.Architecture, b.Architecture) }
	for _, program := range slices.SortedFunc(slices.Values(c.Programs), byArchitecture) {
		if slices.Contains(image.Architectures, program.Architecture) {
			return nil, fmt.Errorf("two programs are for %s; give one for each architecture", program.Architecture)
		}
		manifest, err := image.addVariant(c, program)
		if err != nil {
			return nil, err
		}
		image.Architectures, index.Manifests = append(image.Architectures, program.Architecture), append(index.Manifests, manifest)
	}
	addJSON(image, index.MediaType, index)
	return image, nil
}

func (i *Image) addVariant(c Contents, program Program) (oci.Descriptor, error) {
	files := fstest.MapFS{
		"addonctl":                          {Data: program.Content, Mode: 0o555},
		"etc/ssl/certs/ca-certificates.crt": {Data: append(publicAuthorities(), c.Authorities...), Mode: 0o444},
	}
	if c.Notices != nil {
		files["THIRD_PARTY_NOTICES.txt"] = &fstest.MapFile{Data: c.Notices, Mode: 0o444}
	}
	layer, unpacked, err := pack(files)
	if err != nil {
		return oci.Descriptor{}, err
	}
	platform := oci.Platform{OS: "linux", Architecture: program.Architecture}
	config := oci.Image{
		Platform: platform, RootFS: oci.RootFS{Type: "layers", DiffIDs: []digest.Digest{unpacked}},
		Config: oci.ImageConfig{
			Entrypoint: []string{"/addonctl"}, Cmd: []string{"manager", "run"}, User: nobody,
			Labels: map[string]string{oci.AnnotationTitle: "addonctl", oci.AnnotationVersion: c.Version},
		},
	}
	manifest := oci.Manifest{Versioned: specs.Versioned{SchemaVersion: 2}, MediaType: oci.MediaTypeImageManifest}
	manifest.Layers = []oci.Descriptor{i.add(oci.MediaTypeImageLayerGzip, layer)}
	manifest.Config = addJSON(i, oci.MediaTypeImageConfig, config)
	descriptor := addJSON(i, manifest.MediaType, manifest)
	descriptor.Platform = &platform
	return descriptor, nil
}

func (i *Image) add(mediaType string, data []byte) oci.Descriptor {
	descriptor := content.NewDescriptorFromBytes(mediaType, data)
	i.Blobs = append(i.Blobs, Blob{descriptor, data})
	return descriptor
}

func addJSON[T oci.Image | oci.Manifest | oci.Index](i *Image, mediaType string, document T) oci.Descriptor {
	data, _ := json.Marshal(document) // These types always encode.
	return i.add(mediaType, data)
}

// pack returns a layer, and the digest of its tar file.
func pack(files fs.FS) (layer []byte, unpacked digest.Digest, err error) {
	var packed bytes.Buffer
	compressor, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // The level is valid.
	digester := digest.Canonical.Digester()
	archive := tar.NewWriter(io.MultiWriter(compressor, digester.Hash()))
	err = errors.Join(archive.AddFS(files), archive.Close(), compressor.Close())
	return packed.Bytes(), digester.Digest(), err
}

// publicAuthorities are Mozilla's. A PEM file cannot say that one is trusted only in part, so those are left out.
func publicAuthorities() (text []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return text
}
