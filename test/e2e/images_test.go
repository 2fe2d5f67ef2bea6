package e2e

import (
	"archive/tar"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing/fstest"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/programs"
)

// absentRepository has no registry behind it: a pull goes no further than the node's own loopback.
const absentRepository = "localhost/addonctl-test/vpa-recommender"

// load puts an image archive on the nodes, with the contributor's command and environment.
func load(c kit.Cluster, archive string) {
	c.T.Helper()
	root, err := programs.Root()
	require.NoError(c.T, err)
	cmd := programs.Command(c.T.Context(), c.Kubeconfig, "sh", "-c", *loader+` "$1"`, "sh", archive)
	cmd.Dir = root
	output, err := cmd.CombinedOutput()
	require.NoError(c.T, err, "LOAD_IMAGE failed: %s %s\n%s", *loader, archive, output)
}

// managerArchive builds the image as a release does.
func managerArchive(c kit.Cluster) string {
	c.T.Helper()
	root, err := programs.Root()
	require.NoError(c.T, err)
	archive := filepath.Join(c.Dir, "manager.tar")
	flags := fmt.Sprintf("FLAGS=-platforms linux/%s -name %s -out '%s'", runtime.GOARCH, node.ManagerImage, archive)
	output, err := exec.CommandContext(c.T.Context(), "make", "-C", root, "image", flags).CombinedOutput()
	require.NoError(c.T, err, "%s", output)
	return archive
}

// recommenderArchive builds an image of that version's recommender under a name of the test's choice.
func recommenderArchive(c kit.Cluster, version, reference string) string {
	c.T.Helper()
	dir, err := programs.VPA(c.T.Context(), version)
	require.NoError(c.T, err)
	program, err := os.ReadFile(filepath.Join(dir, "recommender"))
	require.NoError(c.T, err)

	var files bytes.Buffer
	contents := tar.NewWriter(&files)
	require.NoError(c.T, contents.AddFS(fstest.MapFS{"recommender": {Data: program, Mode: 0o555}}))
	require.NoError(c.T, contents.Close())
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"}, Config: v1.Config{Entrypoint: []string{"/recommender"}},
	})
	require.NoError(c.T, err)
	image, err = mutate.AppendLayers(image, static.NewLayer(files.Bytes(), types.DockerUncompressedLayer))
	require.NoError(c.T, err)

	tag, err := name.NewTag(reference)
	require.NoError(c.T, err)
	archive := filepath.Join(c.Dir, "recommender.tar")
	require.NoError(c.T, tarball.WriteToFile(archive, tag, image))
	return archive
}
