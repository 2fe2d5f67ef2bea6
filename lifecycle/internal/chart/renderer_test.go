package chart

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const endlessLoop = `{{ range $a := until 9999 }}{{ range 9999999999 }}{{ end }}{{ end }}`

func TestAChartPastALimitIsRefused(t *testing.T) {
	for name, c := range map[string]struct{ template, cause string }{
		"growing memory":         {`{{ $l := list }}{{ range 999 }}{{ $l = append $l (repeat 9999999 "a") }}{{ end }}`, "512 MiB"},
		"one large allocation":   {`{{ repeat 1500000000 "a" | len }}`, "512 MiB"},
		"one huge allocation":    {`{{ repeat 99999999999 "a" | len }}`, "512 MiB"},
		"a value in itself":      {`{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ $d }}`, "recurses without end"},
		"a template in itself":   {`{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}`, "maximum template depth"},
		"an include in itself":   {`{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`, "nested reference name: a"},
		"more text than allowed": {`{{ repeat 34000000 "a" }}`, "renders more than 32 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			message := renderRefusal(t, printing(c.template).input(t, ""))
			assert.Contains(t, message, c.cause)
			assert.Less(t, len(message), 5000)
			assert.Equal(t, "next", rendered(t, printing("next").input(t, "")).Notes)
		})
	}
}

func TestAnEndlessChartIsRefusedAtTheTimeLimit(t *testing.T) {
	_, err := newRendererPool().render(t.Context(), nil, printing(endlessLoop).input(t, ""), 300*time.Millisecond)
	var refusal *Error
	require.ErrorAs(t, err, &refusal)
	assert.Contains(t, refusal.Message, "more than 300ms")
}

func TestEndlessChartsHoldUpNoOther(t *testing.T) {
	pool, endless := newRendererPool(), printing(`{{ lookup "v1" "Secret" "a" "b" }}`+endlessLoop).input(t, "")
	var started, ended sync.WaitGroup
	started.Add(quickRenders)
	cluster := clusterOf(t, func(w http.ResponseWriter, r *http.Request) {
		started.Done()
		http.NotFound(w, r)
	})
	ctx, cancel := context.WithCancel(t.Context())
	for range quickRenders {
		ended.Go(func() {
			_, err := pool.render(ctx, cluster, endless, MaxRenderTime)
			assert.ErrorIs(t, err, context.Canceled)
		})
	}
	started.Wait()
	_, err := pool.render(ctx, nil, printing("").input(t, ""), MaxRenderTime)
	assert.NoError(t, err)
	cancel()
	ended.Wait()
}

func TestARendererServesManyRendersAndEndsWhenIdle(t *testing.T) {
	pool := newRendererPool()
	renderOnce := func() *renderer {
		_, err := pool.render(t.Context(), nil, printing("").input(t, ""), MaxRenderTime)
		require.NoError(t, err)
		pool.mu.Lock()
		defer pool.mu.Unlock()
		require.Len(t, pool.idle, 1)
		return pool.idle[0]
	}
	first := renderOnce()
	require.Same(t, first, renderOnce())
	assert.Empty(t, first.process.Environ())

	require.NoError(t, first.process.Process.Kill())
	second := renderOnce()
	require.NotSame(t, first, second)
	require.Eventually(t, func() bool { return second.process.Process.Signal(os.Interrupt) != nil }, time.Minute, 50*time.Millisecond)
}

func TestABusyRendererEndsWithItsParent(t *testing.T) {
	r, err := startRenderer()
	require.NoError(t, err)
	in := printing(`{{ lookup "v1" "Secret" "a" "b" }}`+endlessLoop).input(t, "")
	_, err = r.exchange(t.Context(), toRenderer{Input: &in}, MaxRenderTime)
	require.NoError(t, err)
	require.NoError(t, r.input.Encode(toRenderer{}))
	defer time.AfterFunc(time.Minute, func() { _ = r.process.Process.Kill() }).Stop()

	require.NoError(t, r.stdin.Close()) // The kernel does so when the parent dies.
	require.NoError(t, r.process.Wait())
}

func TestAChartReadsNoEnvironmentAndResolvesNoName(t *testing.T) {
	for _, function := range []string{"env", "expandenv"} {
		assert.Contains(t, renderRefusal(t, printing(`{{ `+function+` "HOME" }}`).input(t, "")), "not defined")
	}
	assert.Empty(t, rendered(t, printing(`{{ getHostByName "localhost" }}`).input(t, "")).Notes)
}

func TestASchemaReachesNoFileAndNoURL(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, "{}")
	}))
	defer server.Close()
	// The file allows everything, so a render that read it would succeed.
	file := filepath.ToSlash(filepath.Join(t.TempDir(), "schema.json"))
	require.NoError(t, os.WriteFile(file, []byte("{}"), 0o600))

	for _, place := range []string{server.URL + "/schema.json", "file://" + file, file} {
		for _, keyword := range []string{"$ref", "$dynamicRef", "$schema"} {
			if keyword == "$schema" && place == file {
				continue // It must be a whole URL.
			}
			schema := fmt.Sprintf(`{%q: %q}`, keyword, place)
			for _, files := range []chartFiles{
				{"values.schema.json": schema},
				{"charts/sub/Chart.yaml": chartYAML("sub"), "charts/sub/values.schema.json": schema},
			} {
				assert.Contains(t, renderRefusal(t, files.input(t, "")), "may not reach a file or a URL", schema)
			}
		}
	}
	assert.Zero(t, requests.Load())
}
