package release

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon/catalog"
)

const (
	version = "9.8.7"
	archive = "addonctl_" + version + "_linux_" + runtime.GOARCH + ".tar.gz"
)

func TestARelease(t *testing.T) {
	t.Parallel()
	dist := filepath.Join(t.TempDir(), "dist")
	// One platform without -trimpath reuses the build cache. Each other platform compiles every library again.
	run(t, root(t), "make", "dist", "DIST="+dist, "VERSION=v"+version, "PLATFORMS=linux/"+runtime.GOARCH, "TRIMPATH=false",
		"HOME_URL=https://example.com/team/addonctl")

	t.Run("the checksums cover every file", func(t *testing.T) {
		checked := run(t, dist, "sha256sum", "--check", "checksums.txt")
		for _, file := range []string{archive, "addonctl_" + version + "_image.tar", "THIRD_PARTY_NOTICES.txt", "addon.yaml"} {
			assert.Contains(t, checked, file+": OK")
		}
		assert.Equal(t, len(catalog.Default())+1, strings.Count(checked, ".tgz: OK"), "the add-ons' charts and the manager's")
	})
	t.Run("the notices name every linked module", func(t *testing.T) { checkNotices(t, dist) })
	t.Run("the image is an OCI layout", func(t *testing.T) {
		dir := t.TempDir()
		run(t, dir, "tar", "-xf", filepath.Join(dist, "addonctl_"+version+"_image.tar"))
		index, err := layout.ImageIndexFromPath(dir)
		require.NoError(t, err)
		require.NoError(t, validate.Index(index))
	})
	t.Run("the Krew manifest fits the archive", func(t *testing.T) { checkKrew(t, dist) })
	t.Run("the quick start runs from the archive alone", func(t *testing.T) { followQuickStart(t, filepath.Join(dist, archive)) })
}

func checkNotices(t *testing.T, dist string) {
	dir := t.TempDir()
	run(t, dir, "tar", "-xzf", filepath.Join(dist, archive), "addonctl", "THIRD_PARTY_NOTICES.txt")
	notices, modules := read(t, filepath.Join(dir, "THIRD_PARTY_NOTICES.txt")), 0
	for line := range strings.Lines(run(t, dir, "go", "version", "-m", "addonctl")) {
		if words := strings.Fields(line); len(words) > 2 && words[0] == "dep" {
			modules++
			assert.True(t, strings.Contains(notices, "\n"+words[1]+" "+words[2]+"\n\n--- "), "no licence of %s", words[1])
		}
	}
	assert.Positive(t, modules)
}

func checkKrew(t *testing.T, dist string) {
	var plugin struct {
		Spec struct {
			Version   string
			Platforms []struct {
				URI, Sha256, Bin string
				Selector         struct{ MatchLabels map[string]string }
				Files            []struct{ From string }
			}
		}
	}
	require.NoError(t, yaml.Unmarshal([]byte(read(t, filepath.Join(dist, "addon.yaml"))), &plugin))
	assert.Equal(t, "v"+version, plugin.Spec.Version)
	require.Len(t, plugin.Spec.Platforms, 1)
	platform, dir := plugin.Spec.Platforms[0], t.TempDir()
	assert.Equal(t, map[string]string{"os": "linux", "arch": runtime.GOARCH}, platform.Selector.MatchLabels)
	assert.Equal(t, "https://example.com/team/addonctl/releases/download/v"+version+"/"+archive, platform.URI)
	assert.Contains(t, read(t, filepath.Join(dist, "checksums.txt")), platform.Sha256+"  "+archive)
	for _, file := range platform.Files {
		run(t, dir, "tar", "-xzf", filepath.Join(dist, archive), file.From)
	}
	assert.Contains(t, run(t, dir, filepath.Join(dir, platform.Bin), "version"), "addonctl "+version)
}
