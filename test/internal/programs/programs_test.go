package programs

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

func TestCacheIsFilledOnceAndNeverKeepsAFailure(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	broken := errors.New("broken")
	_, err := cached(t.Context(), "thing", "making a thing", func(dir string) error {
		return errors.Join(os.MkdirAll(filepath.Join(dir, "half"), 0o755), broken)
	})
	require.ErrorIs(t, err, broken)

	var fills atomic.Int32
	var callers errgroup.Group
	for range 8 {
		callers.Go(func() error {
			dir, err := cached(t.Context(), "thing", "making a thing", func(dir string) error {
				fills.Add(1)
				return os.Mkdir(dir, 0o755)
			})
			assert.NoDirExists(t, filepath.Join(dir, "half"))
			return err
		})
	}
	require.NoError(t, callers.Wait())
	assert.EqualValues(t, 1, fills.Load())
}

func TestDownloadsAreCheckedAgainstTheirChecksums(t *testing.T) {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	require.NoError(t, files.AddFS(fstest.MapFS{"linux/README": {Data: []byte("words")}, "linux/tool": {Data: []byte("program")}}))
	require.NoError(t, errors.Join(files.Close(), zipped.Close()))
	server := httptest.NewServer(http.FileServerFS(fstest.MapFS{
		"tool":        {Data: []byte("program")},
		"tool.sha256": {Data: fmt.Appendf(nil, "%x", sha256.Sum256([]byte("program")))},
		"tool.tar.gz": {Data: archive.Bytes()},
		"sums":        {Data: fmt.Appendf(nil, "00  other.tar.gz\n%x  tool.tar.gz\n", sha256.Sum256(archive.Bytes()))},
	}))
	defer server.Close()

	for _, test := range []struct{ file, sums, failure string }{
		{"tool", "tool.sha256", ""},
		{"tool.tar.gz", "sums", ""},
		{"tool.tar.gz", "tool.sha256", "checksum"},
		{"tool", "sums", "checksum"},
		{"absent", "sums", "404"},
	} {
		t.Run(test.file+" with "+test.sums, func(t *testing.T) {
			dir := t.TempDir()
			err := download{name: "tool", url: server.URL + "/" + test.file, checksums: server.URL + "/" + test.sums}.into(t.Context(), dir)
			if test.failure != "" {
				require.ErrorContains(t, err, test.failure)
				assert.NoFileExists(t, filepath.Join(dir, "tool"))
				return
			}
			require.NoError(t, err)
			content, err := os.ReadFile(filepath.Join(dir, "tool"))
			require.NoError(t, err)
			assert.Equal(t, "program", string(content))
		})
	}
}

func TestKubernetesVersionMayBeAMinor(t *testing.T) {
	release, err := kubernetesRelease("1.33")
	require.NoError(t, err)
	assert.Equal(t, "1.33.4", release)
	_, err = kubernetesRelease("1.3")
	assert.ErrorContains(t, err, "use one of 1.29.4")
}

func TestCommandsSeeNoOtherCluster(t *testing.T) {
	t.Setenv("KUBECONFIG", "/the/users/own")
	t.Setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
	result, err := Run(Command(t.Context(), "", "sh", "-c", `echo "$KUBECONFIG$KUBERNETES_SERVICE_HOST"; echo complaint >&2; exit 3`))
	require.NoError(t, err)
	assert.Equal(t, Result{Code: 3, Stdout: os.DevNull + "\n", Stderr: "complaint\n"}, result)
}
