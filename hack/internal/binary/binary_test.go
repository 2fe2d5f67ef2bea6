package binary

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestParsePlatforms(t *testing.T) {
	platforms, err := ParsePlatforms("linux/amd64, darwin/arm64,linux/amd64")
	require.NoError(t, err)
	require.Equal(t, []Platform{{"linux", "amd64"}, {"darwin", "arm64"}}, platforms)
	for _, bad := range []string{"", "linux", "linux/amd64,", "linux/arm/v7"} {
		_, err := ParsePlatforms(bad)
		require.ErrorContains(t, err, "write OS/ARCH", bad)
	}
}

func TestParseVersion(t *testing.T) {
	version, err := ParseVersion("v1.2.3-rc.1")
	require.NoError(t, err)
	require.Equal(t, "1.2.3-rc.1", version)
	for _, bad := range []string{"", "1.2", "8889595", "1.2.3 -X a=b"} {
		_, err := ParseVersion(bad)
		require.ErrorContains(t, err, "is not a version", bad)
	}
}
