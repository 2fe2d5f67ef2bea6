package chart

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	ociserver "github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/require"
	"helm.sh/helm/v3/pkg/provenance"
	"helm.sh/helm/v3/pkg/registry"
	"helm.sh/helm/v3/pkg/repo"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const demoUser, demoPassword = "ada", "open-sesame"

// isolateHelm hides the Helm and Docker files of whoever runs the test, and returns the folder that takes their place.
func isolateHelm(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("HELM_REPOSITORY_CONFIG", filepath.Join(dir, "repositories.yaml"))
	t.Setenv("HELM_REGISTRY_CONFIG", filepath.Join(dir, "registry.json"))
	t.Setenv("HELM_PLUGINS", filepath.Join(dir, "plugins"))
	t.Setenv("DOCKER_CONFIG", dir)
	// A file with an entry keeps the system's keychain from being asked.
	putFile(t, filepath.Join(dir, "registry.json"), dockerConfig("other.example.com", "x"))
	putFile(t, filepath.Join(dir, "config.json"), dockerConfig("other.example.com", "x"))
	return dir
}

func putFile(t *testing.T, name, content string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
	require.NoError(t, os.WriteFile(name, []byte(content), 0o700))
	return name
}

func dockerConfig(host, password string) string {
	return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte(demoUser+":"+password)))
}

func pullSecret(data map[string]string) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "platform", Name: "charts"}, Data: map[string][]byte{}}
	for key, value := range data {
		secret.Data[key] = []byte(value)
	}
	return secret
}

// chartServer is a TLS server on loopback.
type chartServer struct {
	*httptest.Server
	host, ca, caFile string
}

func serveTLS(t *testing.T, handler http.Handler) chartServer {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	ca := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	return chartServer{server, server.Listener.Addr().String(), ca, putFile(t, filepath.Join(t.TempDir(), "ca.crt"), ca)}
}

// loggedIn gives a source the server's CA and the right login.
func (s chartServer) loggedIn(source Source) Source {
	source.CAFile, source.Username, source.Password = s.caFile, demoUser, demoPassword
	return source
}

// behindLogin repeats a wrong password in its answer, as a careless server would.
func behindLogin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != demoUser || password != demoPassword {
			w.Header().Set("WWW-Authenticate", `Basic realm="charts"`)
			http.Error(w, fmt.Sprintf(`{"errors": [{"code": "UNAUTHORIZED", "message": %q}]}`, password), http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// behindToken gives out a bearer token for the login, as the public registries do.
func behindToken(next http.Handler) http.Handler {
	issue := behindLogin(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"token": "ticket"}`) }))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token":
			issue.ServeHTTP(w, r)
		case r.Header.Get("Authorization") == "Bearer ticket":
			next.ServeHTTP(w, r)
		default:
			w.Header().Set("WWW-Authenticate", `Bearer realm="https://`+r.Host+`/token",service="charts"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
}

// repositoryFolder holds versions of the demo chart, and the index that Helm makes of them.
func repositoryFolder(t *testing.T, baseURL string, versions ...string) string {
	dir := t.TempDir()
	putFile(t, filepath.Join(dir, "other-9.0.0.tgz"), string(fileSet{"Chart.yaml": "{name: other, version: 9.0.0}"}.tgz(t)))
	for _, version := range versions {
		putFile(t, filepath.Join(dir, "demo-"+version+".tgz"), string(demoFiles(version).tgz(t)))
	}
	index, err := repo.IndexDirectory(dir, baseURL)
	require.NoError(t, err)
	require.NoError(t, index.WriteFile(filepath.Join(dir, "index.yaml"), 0o644))
	return dir
}

func serveFolder(dir string) http.Handler { return http.FileServer(http.Dir(dir)) }

func emptyRegistry() http.Handler { return ociserver.New(ociserver.Logger(log.New(io.Discard, "", 0))) }

// push does what "helm push" does, and returns the manifest's digest.
func (s chartServer) push(t *testing.T, version string, options ...registry.PushOption) string {
	client, err := registry.NewClient(registry.ClientOptHTTPClient(s.Client()), registry.ClientOptBasicAuth(demoUser, demoPassword))
	require.NoError(t, err)
	pushed, err := client.Push(demoFiles(version).tgz(t), s.host+"/charts/demo:"+version, options...)
	require.NoError(t, err)
	return pushed.Manifest.Digest
}

// newSigner returns a new key, and a keyring with its public half.
func newSigner(t *testing.T) (*provenance.Signatory, string) {
	key, err := openpgp.NewEntity("Publisher", "", "charts@example.com", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	require.NoError(t, err)
	var public strings.Builder
	require.NoError(t, key.Serialize(&public))
	return &provenance.Signatory{Entity: key}, putFile(t, filepath.Join(t.TempDir(), "pubring.gpg"), public.String())
}
