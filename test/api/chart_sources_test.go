package api

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

func TestChartSourcesAndVersions(t *testing.T) {
	runChartCases(t, sandbox.Options{Kubernetes: "1.29", Workloads: sandbox.InstantRollouts}, []chartCase{
		{"stored", aStoredChartGoesWhenNothingNamesIt},
		{"archive", aChartNeedsItsFileOnlyOnce},
		{"lost-chart", repairOutlivesTheStoredChart},
		{"repository", func(s site) { aServerIsNeededOnlyOnce(s, s.serveRepository()) }},
		{"registry", func(s site) { aServerIsNeededOnlyOnce(s, s.serveRegistry()) }},
		{"helm-login", helmsOwnLoginsCount},
		{"newer-crd", aCRDMayHaveFieldsNewerThanTheCluster},
		// It comes last, since it upgrades the cluster.
		{"table", anAddOnFollowsTheClusterAlongItsTable},
	})
}

const chartUser, chartPassword = "ada", "open-sesame"

// chartServer has versions 1.0.0, 1.1.0 and 2.0.0 of a chart behind a login and TLS, on loopback.
type chartServer struct {
	*httptest.Server
	down   *atomic.Bool
	caFile string
	// row names the chart in a version of a definition.
	row string
	// digests are those of the archives, by version.
	digests map[string]string
}

func (s site) serveCharts(handler http.Handler) chartServer {
	server := chartServer{down: &atomic.Bool{}, digests: map[string]string{}}
	server.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch user, password, _ := r.BasicAuth(); {
		case server.down.Load():
			panic(http.ErrAbortHandler)
		case user != chartUser || password != chartPassword:
			w.Header().Set("WWW-Authenticate", `Basic realm="charts"`)
			w.WriteHeader(http.StatusUnauthorized)
		default:
			handler.ServeHTTP(w, r)
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	s.T.Cleanup(server.Close)
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	server.caFile = s.folder("ca.crt", string(ca)) + "/ca.crt"
	return server
}

// pack makes an archive whose word is its version, unless the values name another.
func (s site) pack(version, folder string) (path, digest string) {
	s.Helm(programs.Helm3, "package", s.chart(version, wordFromValues+"# NAME", "values.yaml", "word: "+version), "--destination", folder)
	path = filepath.Join(folder, "demo-"+version+".tgz")
	return path, fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(file(s.T, path))))
}

var servedVersions = []string{"1.0.0", "1.1.0", "2.0.0"}

func (s site) serveRepository() chartServer {
	folder := s.T.TempDir()
	server := s.serveCharts(http.FileServer(http.Dir(folder)))
	for _, version := range servedVersions {
		_, server.digests[version] = s.pack(version, folder)
	}
	s.Helm(programs.Helm3, "repo", "index", folder)
	server.row = fmt.Sprintf("chart: demo, repo: %q", server.URL)
	return server
}

func (s site) serveRegistry() chartServer {
	server := s.serveCharts(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	for _, version := range servedVersions {
		var archive string
		archive, server.digests[version] = s.pack(version, s.T.TempDir())
		s.Helm(programs.Helm3, "push", archive, server.oci(), "--ca-file", server.caFile, "--username", chartUser, "--password", chartPassword)
	}
	server.row = fmt.Sprintf("chart: %q", server.oci()+"/demo")
	return server
}

func (c chartServer) oci() string { return "oci://" + c.Listener.Addr().String() + "/charts" }

func aServerIsNeededOnlyOnce(s site, server chartServer) {
	s.plant(secretOf("right", "username: "+chartUser+", password: "+chartPassword) + secretOf("wrong", "username: ada, password: abracadabra"))
	applying := func(login, version, digest string) []string {
		return s.applying(s.addon("enabled: true")+s.document("AddonDefinition", fmt.Sprintf(
			"namespace: NAME, pullSecret: {namespace: NAME, name: %s}, versions: [{version: %s, %s, digest: %q}]",
			login, version, server.row, digest,
		)), "--ca-file", server.caFile)
	}
	denied := s.refused(2, applying("wrong", "1.0.0", "")...)
	assert.Contains(s.T, denied, "login")
	assertHidden(s.T, denied, "abracadabra")
	assert.Contains(s.T, s.refused(2, applying("right", "1.0.0", server.digests["1.1.0"])...), server.digests["1.0.0"])
	s.Addonctl(0, applying("right", "1.0.0", server.digests["1.0.0"])...)
	s.Addonctl(0, applying("right", "1.1.0", server.digests["1.1.0"])...)
	assert.Equal(s.T, "1.1.0", s.setting("word"))

	server.down.Store(true)
	s.Quiet(func() { s.Addonctl(0, applying("right", "1.1.0", server.digests["1.1.0"])...) })
	for _, digest := range []string{"", server.digests["2.0.0"]} {
		assert.Contains(s.T, s.refused(1, applying("right", "2.0.0", digest)...), server.Listener.Addr().String())
	}
	s.Remove(s.ref("ConfigMap", "settings"))
	s.do(0, "reconcile")
	s.do(0, "rollback")
	s.requireReady("1.0.0")
	s.do(0, "update", "--set", "word=offline")
	assert.Equal(s.T, "offline", s.setting("word"))
	assertHidden(s.T, s.everythingShown(0)+s.notes(), chartPassword)
}

func helmsOwnLoginsCount(s site) {
	repository, oci, home := s.serveRepository(), s.serveRegistry(), s.T.TempDir()
	config := []string{"--repository-config", home + "/repositories.yaml", "--registry-config", home + "/registry.json"}
	enable := func(status int, args ...string) string {
		cmd := programs.AddonctlCommand(s.T, s.Kubeconfig, append([]string{"enable", s.name, "-n", s.name, patient}, args...)...)
		cmd.Env = append(cmd.Env, "HELM_REPOSITORY_CONFIG="+config[1], "HELM_REGISTRY_CONFIG="+config[3], "DOCKER_CONFIG="+home)
		result, err := programs.Run(cmd)
		require.NoError(s.T, err)
		require.Equal(s.T, status, result.Code, result)
		return result.Stderr
	}
	logIn := func(server chartServer, args ...string) {
		args = append(args, "--ca-file", server.caFile, "--username", chartUser, "--password", chartPassword)
		s.Helm(programs.Helm3, append(args, config...)...)
	}
	fromRepository := []string{"--chart", "demo", "--repo", repository.URL, "--ca-file", repository.caFile, "--version", "~1"}
	fromRegistry := []string{"--chart", oci.oci() + "/demo", "--ca-file", oci.caFile}
	assert.Contains(s.T, enable(2, fromRepository...), "helm repo add")
	logIn(repository, "repo", "add", "demo", repository.URL)
	enable(0, fromRepository...)
	assert.Equal(s.T, "1.1.0", s.setting("word"))
	logIn(oci, "registry", "login", oci.Listener.Addr().String())
	s.Quiet(func() {
		assert.Contains(s.T, enable(2, append(fromRegistry, "--digest", oci.digests["1.0.0"])...), "digest")
	})
	enable(0, fromRegistry...)
	assert.Equal(s.T, "2.0.0", s.setting("word"))
}

func aChartNeedsItsFileOnlyOnce(s site) {
	archive, digest := s.pack("1.0.0", s.T.TempDir())
	s.enable(0, archive, "--digest", digest)
	require.NoError(s.T, os.Remove(archive))
	s.do(0, "update", "--set", "word=two")
	s.do(0, "disable")
	s.do(0, "enable")
	assert.Equal(s.T, "two", s.setting("word"))
}

// It comes first, so that every stored chart is its own.
func aStoredChartGoesWhenNothingNamesIt(s site) {
	stored := func() int { return len(s.All(client.MatchingFields{"type": "addonctl.dev/chart"}, "Secret")) }
	first, twin := s.chart("1.0.0", settingsOf("one")), s.beside("twin")
	s.enable(0, first)
	twin.enable(0, first)
	assert.Equal(s.T, 1, stored(), "two add-ons share a chart")
	s.moveTo(0, s.chart("2.0.0", settingsOf("two")))
	twin.do(0, "disable")
	s.Remove("AddonDefinition "+twin.name, "Addon "+twin.name)
	s.Change(0, "reconcile")
	assert.Equal(s.T, 2, stored(), "a revision names the first")
	s.do(0, "disable")
	assert.Equal(s.T, 1, stored(), "the definition names the second")
	s.Remove("AddonDefinition "+s.name, "Addon "+s.name)
	s.Change(0, "reconcile")
	assert.Zero(s.T, stored())
}

func anAddOnFollowsTheClusterAlongItsTable(s site) {
	row := func(version, kubernetes string) string {
		return fmt.Sprintf("{version: %s, kubernetes: %q, chart: %q}", version, kubernetes, s.chart(version, settingsOf(version)))
	}
	table := func(s site, rows ...string) string {
		return s.document("AddonDefinition", "namespace: "+s.name+", versions: ["+strings.Join(rows, ", ")+"]") + s.addon("enabled: true")
	}
	s.Quiet(func() { s.finding(addon.NoVersionFits, s.apply(1, table(s, row("3.0.0", ">=1.31")))) })
	s.apply(0, table(s, row("1.0.0", "<1.30"), row("2.0.0", ">=1.30"), row("3.0.0", ">=1.31")))
	s.requireReady("1.0.0")
	single := s.beside("single")
	single.enable(0, s.chart("1.0.0", settingsOf("{{ .Capabilities.KubeVersion.Minor }}")))
	upgradeTo(s.Cluster, "1.30")
	s.Change(0, "reconcile", s.name, single.name, patient)
	s.requireReady("2.0.0")
	assert.Equal(s.T, "30", single.setting("word"))
	s.rests()
}

func aCRDMayHaveFieldsNewerThanTheCluster(s site) {
	s.enable(0, s.chart("1.0.0", strings.Replace(widgetCRD, "served: true", "served: true, selectableFields: [{jsonPath: .spec.size}]", 1)))
	require.NotContains(s.T, s.field(s.crd(), ".spec"), "selectableFields")
	s.rests()
}

func repairOutlivesTheStoredChart(s site) {
	chart := s.chart("1.0.0", wordFromValues+"# NAME", "values.yaml", wordDefault)
	s.enable(0, chart)
	s.Kubectl("delete", "secrets", "-n", "kube-system", "--field-selector", "type=addonctl.dev/chart")
	s.Remove(s.ref("ConfigMap", "settings"))
	s.do(0, "reconcile")
	assert.Equal(s.T, "one", s.setting("word"))
	assert.Contains(s.T, s.refused(1, "update", s.name, "--set", "word=two"), "ChartUnavailable")
	s.moveTo(0, chart, "--set", "word=two")
	assert.Equal(s.T, "two", s.setting("word"))
}
