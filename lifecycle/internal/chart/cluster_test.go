package chart

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

func clusterOf(t *testing.T, handler http.HandlerFunc) *kube.Cluster {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	cluster, err := kube.New(&rest.Config{Host: server.URL})
	require.NoError(t, err)
	return cluster
}

// cannedAnswers maps a path to JSON, or to a status code. Any other path is not found.
type cannedAnswers map[string]any

func (a cannedAnswers) serve(w http.ResponseWriter, r *http.Request) {
	switch answer := a[r.URL.Path].(type) {
	case string:
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/api" || r.URL.Path == "/apis" {
			w.Header().Set("Content-Type", discovery.AcceptV2)
		}
		fmt.Fprint(w, answer)
	case int:
		w.WriteHeader(answer)
	default:
		http.NotFound(w, r)
	}
}

func TestLookupReadsThroughTheParent(t *testing.T) {
	var requests atomic.Int32
	answers := cannedAnswers{
		"/api/v1/namespaces/a/secrets/b": `{"apiVersion": "v1", "kind": "Secret", "metadata": {"generation": 1000000}}`,
		"/api/v1/secrets":                `{"apiVersion": "v1", "kind": "SecretList", "items": [{}]}`,
		"/apis/a.io/v1":                  `{"resources": [{"name": "things/status", "kind": "Thing"}, {"name": "things", "kind": "Thing"}]}`,
		"/apis/a.io/v1/things/b":         `{"apiVersion": "a.io/v1", "kind": "Thing"}`,
	}
	cluster := clusterOf(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		answers.serve(w, r)
	})
	for template, want := range map[string]struct {
		text     string
		requests int32
	}{
		`{{ range 3 }}{{ (lookup "v1" "Secret" "a" "b").metadata.generation }} {{ end }}`: {"1000000 1000000 1000000 ", 1},

		`{{ range (lookup "v1" "Secret" "" "").items }}{{ .kind }}{{ end }}`: {"Secret", 1},
		`{{ (lookup "a.io/v1" "Thing" "ignored" "b").kind }}`:                {"Thing", 2},
		`{{ lookup "v1" "Secret" "a" "absent" }}`:                            {"map[]", 1},
		`{{ lookup "a.io/v1" "Absent" "" "" }}`:                              {"map[]", 1},
		`{{ lookup "absent.io/v1" "Thing" "" "" }}`:                          {"map[]", 1},
		`{{ lookup "a.io/v1/things/b" "Thing" "" "" }}`:                      {"map[]", 0},
	} {
		requests.Store(0)
		output, err := Render(t.Context(), cluster, printing(template).input(t, ""))
		require.NoError(t, err)
		assert.Equal(t, want.text, output.Notes, template)
		assert.Equal(t, want.requests, requests.Load(), template)
	}
}

func TestAFailedLookupKeepsItsType(t *testing.T) {
	cluster := clusterOf(t, cannedAnswers{"/api/v1/secrets": http.StatusForbidden, "/api/v1/pods": http.StatusServiceUnavailable}.serve)
	failure := func(template string) error {
		_, err := Render(t.Context(), cluster, printing(template).input(t, ""))
		return err
	}
	assert.True(t, apierrors.IsForbidden(failure(`{{ lookup "v1" "Secret" "" "" }}`)))
	assert.True(t, apierrors.IsServiceUnavailable(failure(`{{ lookup "v1" "Pod" "" "" }}`)))
	var refusal *Error
	require.ErrorAs(t, failure(`{{ lookup "v1" "Pod" "a" "b/log" }}`), &refusal)
	require.ErrorAs(t, failure(`{{ range until 1001 }}{{ lookup "v1" "Pod" "a" (print .) }}{{ end }}`), &refusal)
	assert.Contains(t, refusal.Message, "1000 different lookups")
}

// Aggregated discovery is behind here: it calls the dead server current, and the one that is back stale.
func TestServesAgreesWithServedAPIs(t *testing.T) {
	group := func(name, freshness string) string {
		return fmt.Sprintf(`{"metadata": {"name": %q}, "versions": [{"version": "v1", "freshness": %q,
			"resources": [{"resource": "things", "responseKind": {"kind": "Thing"}}]}]}`, name, freshness)
	}
	groups := func(items ...string) string { return `{"items": [` + strings.Join(items, ",") + `]}` }
	const things, servicesPath = `{"resources": [{"name": "things", "kind": "Thing"}]}`, "/apis/apiregistration.k8s.io/v1/apiservices"
	want := []string{"apps/v1", "apps/v1/Thing", "back.io/v1", "back.io/v1/Thing", "v1", "v1/Thing"}
	asked := append([]string{"dead.io/v1", "dead.io/v1/Thing", "apps/v1/Other", "apps/v2", "apps", "", "../x", "v1/Thing/x"}, want...)

	for _, services := range []any{
		`{"kind": "APIServiceList", "items": [{"metadata": {"name": "v1.dead.io"}, "spec": {"service": {"name": "dead"}}}]}`,
		http.StatusForbidden,
	} {
		cluster := clusterOf(t, cannedAnswers{
			"/api":       groups(group("", "Current")),
			"/apis":      groups(group("apps", "Current"), group("dead.io", "Current"), group("back.io", "Stale")),
			servicesPath: services,
			"/api/v1":    things, "/apis/apps/v1": things, "/apis/back.io/v1": things, "/apis/dead.io/v1": http.StatusServiceUnavailable,
		}.serve)
		served, err := ServedAPIs(t.Context(), cluster)
		require.NoError(t, err)
		assert.Equal(t, want, served)
		answers, err := Serves(t.Context(), cluster, asked)
		require.NoError(t, err)
		for _, api := range asked {
			assert.Equal(t, slices.Contains(want, api), answers[api], api)
		}
	}
}

func TestAnOutageIsNoAnswerAboutAnAPI(t *testing.T) {
	cluster := clusterOf(t, cannedAnswers{"/apis/apps/v1": http.StatusServiceUnavailable, "/apis/a.io/v1": http.StatusTooManyRequests}.serve)
	for _, api := range []string{"apps/v1", "a.io/v1"} {
		_, err := Serves(t.Context(), cluster, []string{api})
		assert.Error(t, err, api)
	}
}
