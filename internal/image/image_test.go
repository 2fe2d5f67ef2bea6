package image

import (
	"archive/tar"
	"bytes"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func programs(architectures ...string) (all []Program) {
	for _, architecture := range architectures {
		all = append(all, Program{Architecture: architecture, Content: []byte("for " + architecture)})
	}
	return all
}

func newRegistry() http.Handler { return registry.New(registry.Logger(log.New(io.Discard, "", 0))) }

func uploadTo(t *testing.T, server *httptest.Server, architectures ...string) Upload {
	t.Helper()
	t.Cleanup(server.Close)
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	image, err := Build(Contents{Version: "1.2.3", Programs: programs(architectures...)})
	require.NoError(t, err)
	to, err := ParseDestination(server.Listener.Addr().String()+"/team/addonctl", "1.2.3")
	require.NoError(t, err)
	return Upload{image, to}
}

func filesOf(t *testing.T, image v1.Image) map[string]string {
	t.Helper()
	files := map[string]string{}
	for archive := tar.NewReader(mutate.Extract(image)); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(t, err)
		data, err := io.ReadAll(archive)
		require.NoError(t, err)
		files[header.Name] = string(data)
	}
}

func TestAnotherLibraryPullsWhatWasPushed(t *testing.T) {
	upload := uploadTo(t, httptest.NewServer(newRegistry()), "arm64", "amd64")
	needed := func() bool {
		is, err := upload.Needed(t.Context())
		require.NoError(t, err)
		return is
	}
	require.True(t, needed())
	require.NoError(t, upload.Push(t.Context()))
	require.False(t, needed())

	reference, err := name.ParseReference(upload.Reference())
	require.NoError(t, err)
	index, err := remote.Index(reference)
	require.NoError(t, err)
	require.NoError(t, validate.Index(index))
	for _, architecture := range []string{"amd64", "arm64"} {
		pulled, err := remote.Image(reference, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: architecture}))
		require.NoError(t, err)
		config, err := pulled.ConfigFile()
		require.NoError(t, err)
		assert.Equal(t, "65534:65534", config.Config.User)
		assert.Equal(t, []string{"/addonctl"}, config.Config.Entrypoint)
		files := filesOf(t, pulled)
		assert.Equal(t, "for "+architecture, files["addonctl"])
		assert.True(t, x509.NewCertPool().AppendCertsFromPEM([]byte(files["etc/ssl/certs/ca-certificates.crt"])))
	}

	upload.Image, err = Build(Contents{Version: "1.2.3", Programs: programs("amd64", "arm64")})
	require.NoError(t, err)
	assert.False(t, needed(), "the order of the programs changes no digest")
	upload.Image, err = Build(Contents{Version: "1.2.3", Programs: programs("amd64")})
	require.NoError(t, err)
	assert.True(t, needed())
}

func TestAPushUsesDockersLogin(t *testing.T) {
	inner := newRegistry()
	upload := uploadTo(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "right" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		inner.ServeHTTP(w, r)
	})), "amd64")
	host, _, _ := strings.Cut(upload.To.String(), "/")
	pushWith := func(login string) error {
		config := fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte(login)))
		require.NoError(t, os.WriteFile(filepath.Join(os.Getenv("DOCKER_CONFIG"), "config.json"), []byte(config), 0o600))
		return upload.Push(t.Context())
	}
	require.ErrorContains(t, upload.Push(t.Context()), "docker login "+host)
	require.ErrorContains(t, pushWith("me:wrong"), "docker login "+host)
	malformed := pushWith("hunter2")
	require.ErrorContains(t, malformed, "cannot be read")
	require.NotContains(t, malformed.Error(), "hunter2")
	require.NoError(t, pushWith("me:right"))
}

func TestAFailedPushNamesItsCure(t *testing.T) {
	plain := uploadTo(t, httptest.NewServer(newRegistry()), "amd64")
	plain.To.PlainHTTP = false
	assert.ErrorContains(t, plain.Push(t.Context()), "add --plain-http")

	secure := uploadTo(t, httptest.NewTLSServer(newRegistry()), "amd64")
	assert.ErrorContains(t, secure.Push(t.Context()), "--plain-http=false")
	secure.To.PlainHTTP = false
	assert.ErrorContains(t, secure.Push(t.Context()), "SSL_CERT_FILE")
}

func TestParseDestination(t *testing.T) {
	for text, want := range map[string]string{
		"example.com/addonctl": "example.com/addonctl:1 false", "example.com/a/b:rc": "example.com/a/b:rc false",
		"localhost:5000/a": "localhost:5000/a:1 true", "[::1]:5000/a": "[::1]:5000/a:1 true",
		"localhost.example.com/a": "localhost.example.com/a:1 false",
	} {
		to, err := ParseDestination(text, "1")
		require.NoError(t, err, text)
		assert.Equal(t, want, fmt.Sprint(to, " ", to.PlainHTTP))
	}
	digest := "example.com/a@sha256:" + strings.Repeat("0", 64)
	for _, bad := range []string{"", "addonctl", "team/addonctl", "example.com", "https://example.com/a", "REGISTRY/addonctl", digest} {
		_, err := ParseDestination(bad, "1")
		assert.ErrorContains(t, err, "write ", bad)
	}
}

func TestOnlyAddonctlGoesIntoTheImage(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	for _, path := range []string{self, "image.go", t.TempDir()} {
		_, err := ReadProgram(path)
		assert.ErrorContains(t, err, "is not an addonctl program", path)
	}
	_, err = Build(Contents{Programs: programs("amd64", "amd64")})
	assert.ErrorContains(t, err, "two programs are for amd64")
}

func TestADynamicProgramIsRecognised(t *testing.T) {
	shell, err := os.ReadFile("/bin/sh")
	require.NoError(t, err)
	assert.True(t, needsLibraries(bytes.NewReader(shell)))
}

func TestTagOf(t *testing.T) {
	for reference, want := range map[string]string{"a:5000/b": "", "a:5000/b:1": "1", "b:1@sha256:0": "1", "a/b@sha256:0": ""} {
		assert.Equal(t, want, TagOf(reference), reference)
	}
}
