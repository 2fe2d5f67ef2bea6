package selfinstall

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

func TestThePodsKeepToTheImagesArchitecture(t *testing.T) {
	for _, c := range []struct {
		built, nodes []string
		want         string
	}{
		{[]string{"amd64"}, nil, ""},
		{[]string{"amd64"}, []string{"amd64", ""}, ""},
		{[]string{"amd64"}, []string{"arm64", "amd64"}, "amd64"},
		{[]string{"amd64", "arm64"}, []string{"arm64", "amd64"}, ""},
	} {
		got, err := onlyArchitecture(c.built, c.nodes)
		require.NoError(t, err)
		assert.Equal(t, c.want, got, "%v on %v", c.built, c.nodes)
	}
	_, err := onlyArchitecture([]string{"amd64"}, []string{"arm64"})
	assert.ErrorContains(t, err, "--binary FILE, with the addonctl of the archive for linux_arm64")
}

func TestAnOlderImageIsNamed(t *testing.T) {
	installed := func(by, reference string) (revision helm.Stored) {
		revision.AppVersion, revision.Values = by, map[string]any{"image": reference}
		return revision
	}
	history := []helm.Stored{installed("0.0.9", "a/b:other"), installed("0.1.0", "a/b:main"), installed(build.Version, "a/b:main")}
	for reference, want := range map[string]string{
		"a/b:0.1.0": "is of addonctl 0.1.0", "a/b:v0.1.0@sha256:0": "is of addonctl 0.1.0", "a/b:main": "installed by addonctl 0.1.0",
		"a/b:" + build.Version: "", "a/b:99.0.0": "", "a/b:other": "", "a/b:0": "",
	} {
		findings := outdated(reference, history)
		if want == "" {
			assert.Empty(t, findings, reference)
			continue
		}
		require.Len(t, findings, 1, reference)
		assert.Contains(t, findings[0].Message, want)
	}
}
