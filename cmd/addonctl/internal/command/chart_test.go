package command

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

// writeChart writes version 1.2.3 of the chart web, whose tag is text.
func writeChart(t *testing.T, folder string) *lifecycle.Chart {
	t.Helper()
	writeFile(t, filepath.Join(folder, "Chart.yaml"), "{apiVersion: v2, name: web, version: 1.2.3}")
	writeFile(t, filepath.Join(folder, "values.yaml"), "tag: latest")
	writeFile(t, filepath.Join(folder, "templates", "none.yaml"), "{{- /* no YAML */ -}}")
	chart, err := lifecycle.FetchChart(t.Context(), lifecycle.ChartSource{Chart: folder})
	require.NoError(t, err)
	return chart
}

// serveChart serves the chart as /web.tgz, and has an outage at every other path.
func serveChart(t *testing.T, chart *lifecycle.Chart) (url string, downloads *atomic.Int32) {
	t.Helper()
	downloads = &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/web.tgz" {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		downloads.Add(1)
		_, _ = w.Write(chart.Data)
	}))
	t.Cleanup(server.Close)
	return server.URL, downloads
}

// applied returns the changes that each cluster got.
func (s *shell) applied() map[string][]lifecycle.Change {
	changes := map[string][]lifecycle.Change{}
	for _, c := range s.calls {
		if c.method == "Apply" {
			changes[c.cluster], _ = c.args[0].([]lifecycle.Change)
		}
	}
	return changes
}

// answering lets every other method succeed.
func answering(method string, answer func(cluster string) (any, error)) func(call, func(report.Progress)) (any, error) {
	return func(c call, _ func(report.Progress)) (any, error) {
		if c.method == method {
			return answer(c.cluster)
		}
		return &report.Result{Succeeded: true}, nil
	}
}

func definitionOf(name, row string) string {
	return fmt.Sprintf("---\napiVersion: addonctl.dev/v1alpha1\nkind: AddonDefinition\nmetadata: {name: %s}\nspec:\n  versions:\n  - {%s}\n",
		name, row)
}

func TestChartIsFetchedOnceForAFleet(t *testing.T) {
	chart := writeChart(t, t.TempDir())
	url, downloads := serveChart(t, chart)
	url += "/web.tgz"
	s := newShell(t)
	line := "enable web --chart " + url + " --version ~1.2 -n tools --set tag=7,replicas=2,limits=null --contexts prod-*"
	require.Equal(t, ExitOK, s.run(t.Context(), line), s.stderr.String())
	want := []lifecycle.Change{{
		Name: "web", Enabled: new(true), Version: "auto", Namespace: "tools", Values: tree{"tag": "7", "replicas": 2.0, "limits": nil},
		Definition: &v1alpha1.AddonDefinitionSpec{
			Namespace: "tools", Versions: []v1alpha1.ChartVersion{{Version: "1.2.3", Chart: url, Digest: chart.Digest}},
		},
		VersionsOnly: true, Charts: []*lifecycle.Chart{chart},
	}}
	assert.Equal(t, map[string][]lifecycle.Change{"prod-1": want, "prod-2": want, "prod-3": want}, s.applied())
	assert.EqualValues(t, 1, downloads.Load())

	for line, status := range map[string]int{
		"update vap --chart " + url:                         ExitOK,
		"enable web --version 2 --chart " + url:             ExitUsage,
		"enable manager --chart " + url:                     ExitUsage,
		"enable web --chart " + url + "-down":               ExitFailed,
		"enable web --chart " + url + " --digest " + digest: ExitUsage,
	} {
		s := newShell(t)
		assert.Equal(t, status, s.run(t.Context(), line), line)
		assert.Equal(t, status == ExitOK, len(s.calls) == 1, line)
	}
}

var digest = "sha256:" + strings.Repeat("a", 64)

func TestEachClusterTypesSetByItsOwnChart(t *testing.T) {
	stored := map[string]*lifecycle.Chart{"prod-1": writeChart(t, t.TempDir())}
	s := newShell(t)
	s.answer = answering("Chart", func(cluster string) (any, error) { return stored[cluster], nil })
	require.Equal(t, ExitOK, s.run(t.Context(), "update web --version ~1 --set tag=7 --contexts prod-1,prod-2"), s.stderr.String())
	assert.Contains(t, s.calls, call{"prod-1", "Chart", []any{"web", "~1"}})
	assert.Equal(t, tree{"tag": "7"}, s.applied()["prod-1"][0].Values)
	assert.Equal(t, tree{"tag": 7.0}, s.applied()["prod-2"][0].Values)
}

func TestASlipIsRefusedUnlessAClusterHasThatAddon(t *testing.T) {
	catalogs := answering("Catalog", func(cluster string) (any, error) {
		switch cluster {
		case "prod-1":
			return append(catalog.Default(), &addon.Definition{Name: "hpa"}), nil
		case "prod-2":
			return nil, unreachable
		}
		return catalog.Default(), nil
	})
	for line, want := range map[string]string{
		"enable hpa --context prod-1":             "",
		"enable hpa --all-contexts":               "",
		"enable hpa --take-over":                  "",
		"enable hpa":                              `error: unknown add-on "hpa"; did you mean "vpa"?`,
		"enable vap --all-contexts":               `did you mean "vpa"?`,
		"enable vap --context prod-2 -o json":     "no cluster could say whether it declares vap: the connection was refused",
		"enable vap --context prod-2 --take-over": `did you mean "vpa"?`,
		"apply -f -":                              `stdin:3: unknown add-on "vap"`,
	} {
		s := newShell(t)
		s.answer, s.stdin = catalogs, strings.Replace(addonHead, "vpa", "vap", 1)
		status := s.run(t.Context(), line)
		if want == "" {
			assert.Equal(t, ExitOK, status, line)
			continue
		}
		assert.Equal(t, ExitUsage, status, line)
		assert.Contains(t, s.stderr.String(), want, line)
		assert.Empty(t, s.stdout.String(), line)
		assert.Empty(t, s.applied(), line)
	}
}

func TestApplyFetchesEachChartOnce(t *testing.T) {
	folder := t.TempDir()
	chart := writeChart(t, filepath.Join(folder, "charts", "web"))
	url, downloads := serveChart(t, chart)
	writeFile(t, filepath.Join(folder, "a", "local.yaml"), definitionOf("local", "version: v1.2.3, chart: ../charts/web"))
	for i := range 100 {
		name := fmt.Sprintf("web-%d", i)
		writeFile(t, filepath.Join(folder, name+".yaml"),
			strings.Replace(addonHead, "vpa", name, 1)+definitionOf(name, "version: 1.2.3, chart: '"+url+"/web.tgz'"))
	}
	s := newShell(t)
	require.Equal(t, ExitOK, s.run(t.Context(), "apply -f "+folder), s.stderr.String())
	changes := s.applied()["dev"]
	require.Len(t, changes, 101)
	assert.Equal(t, "../charts/web", changes[0].Definition.Versions[0].Chart)
	for _, change := range changes {
		assert.Equal(t, change.Name == "local", change.DefinitionOnly)
		assert.Equal(t, chart.Digest, change.Definition.Versions[0].Digest)
		assert.Equal(t, []*lifecycle.Chart{chart}, change.Charts)
	}
	assert.EqualValues(t, 1, downloads.Load())
}

func TestOnlyARowWithADigestCanDoWithoutItsSource(t *testing.T) {
	url, _ := serveChart(t, writeChart(t, t.TempDir()))
	for _, c := range []struct {
		version, chart, digest, want string
		status                       int
	}{
		{"1.2.3", url + "/down.tgz", digest, "relying on the chart that the cluster has stored", ExitOK},
		{"1.2.3", "./absent", digest, "relying on the chart that the cluster has stored", ExitOK},
		{"1.2.3", url + "/down.tgz", "", "not available", ExitFailed},
		{"1.2.3", "./absent", "", "no such folder", ExitUsage},
		{"1.2.3", url + "/web.tgz", digest, "its digest is", ExitUsage},
		{"1.2", url + "/web.tgz", "", "the chart's version is 1.2.3, not 1.2", ExitUsage},
	} {
		s := newShell(t)
		s.stdin = definitionOf("web", fmt.Sprintf("version: %s, chart: %q, digest: %q", c.version, c.chart, c.digest))
		require.Equal(t, c.status, s.run(t.Context(), "apply -f -"), "%+v: %s", c, s.stderr.String())
		assert.Contains(t, s.stderr.String(), "stdin:7: spec.versions[0]: ")
		assert.Contains(t, s.stderr.String(), c.want)
		if c.status != ExitOK {
			assert.Empty(t, s.calls)
			continue
		}
		assert.Empty(t, s.applied()["dev"][0].Charts)
		assert.Equal(t, digest, s.applied()["dev"][0].Definition.Versions[0].Digest)
	}
}

func TestAPullSecretComesFromTheFirstClusterThatAnswers(t *testing.T) {
	chart := writeChart(t, t.TempDir())
	s := newShell(t)
	s.stdin = definitionOf("web", "version: 1.2.3, chart: 'oci://registry.invalid/web'") + "  pullSecret: {namespace: a, name: b}\n"
	s.answer = answering("FetchChart", func(cluster string) (any, error) {
		return chart, map[string]error{"prod-1": unreachable, "prod-3": errors.New("asked again")}[cluster]
	})
	require.Equal(t, ExitOK, s.run(t.Context(), "apply -f - --contexts prod-* --plain-http"), s.stderr.String())
	assert.Equal(t, call{"prod-2", "FetchChart", []any{
		lifecycle.ChartSource{Chart: "oci://registry.invalid/web", Version: "1.2.3", PlainHTTP: true},
		&v1alpha1.SecretReference{Namespace: "a", Name: "b"},
	}}, s.calls[1])
	assert.Equal(t, []*lifecycle.Chart{chart}, s.applied()["prod-3"][0].Charts)
}
