package browser

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/rightsize"
	"addonctl.dev/addonctl/rightsize/export"
)

// markup is a name that only a dump can hold. Its start sorts it first.
const markup = `</td><script>document.title="ran"</script><img src="/fetched"> & a-very-long-name-without-any-space-in-which-to-break-it`

const (
	tabKey  = "\ue004"
	downKey = "\ue015"
)

func page(t *testing.T) []byte {
	odd := fmt.Sprintf(`{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": %q, "namespace": "shop"},
		"spec": {"template": {"spec": {"containers": [{"name": %[1]q}]}}}}`, markup)
	s, err := snapshot.Read([]string{"../../rightsize/testdata/shop.yaml", "-"}, strings.NewReader(odd), "")
	require.NoError(t, err)
	report := rightsize.Advise(s, rightsize.Options{MinHistory: rightsize.DefaultMinHistory, Prices: &rightsize.Prices{CPU: 25, Memory: 3.5}})
	var html bytes.Buffer
	require.NoError(t, export.HTML(&html, []export.Cluster{{Report: report}}))
	return html.Bytes()
}

func shown(b *tab) []string {
	return evaluate[[]string](b, `all("#workloads tbody td:first-child b").filter((e) => e.checkVisibility()).map((e) => e.textContent)`)
}

func TestTheReportInABrowser(t *testing.T) {
	html, browser := page(t), startFirefox(t)
	file := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(file, html, 0o644))

	for name, width := range map[string]int{"wide": 1280, "medium": 1030, "narrow": 360} {
		t.Run(name, func(t *testing.T) {
			browser.t = t
			browser.open("file://"+file, width)
			browser.screenshot(name)
			checkLayout(t, browser)
			checkSorting(t, browser)
			checkFilter(t, browser)
			assert.Empty(t, browser.complaints)
		})
	}

	t.Run("it requests nothing, and names stay text", func(t *testing.T) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(html) }))
		defer server.Close()
		browser.t, browser.requests = t, nil
		browser.open(server.URL+"/", 1280)
		assert.Contains(t, shown(browser), markup)
		assert.Equal(t, "Right-sizing report", evaluate[string](browser, "document.title"))
		assert.Equal(t, 1, evaluate[int](browser, `all("script, img, [src], [href]:not([href^='data:'])").length`), "only the page's script")
		requests := slices.DeleteFunc(browser.requests, func(url string) bool { return strings.HasPrefix(url, "data:") })
		assert.Equal(t, []string{server.URL + "/"}, requests)
	})
}

func checkLayout(t *testing.T, b *tab) {
	assert.Zero(t, evaluate[int](b, "document.documentElement.scrollWidth - document.documentElement.clientWidth"), "it scrolls sideways")
	const overflowing = `all("td, th, .cards div").filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.innerText)`
	assert.Empty(t, evaluate[[]string](b, overflowing), "text runs out of its cell")
	assert.Contains(t, evaluate[string](b, `all(".cards")[0].innerText`), "-7.62 cores")

	// web requests 1 core, and its target is 120m.
	bars := evaluate[[]float64](b, `all("tr:has(td:first-child b)").filter((row) => row.querySelector("b").textContent === "web").
		flatMap((row) => [...row.querySelectorAll("i")]).map((bar) => bar.getBoundingClientRect().width)`)
	require.Len(t, bars, 4)
	assert.Greater(t, bars[0], 60.0)
	assert.InDelta(t, 0.12, bars[1]/bars[0], 0.01)
}

func checkSorting(t *testing.T, b *tab) {
	first := shown(b)
	require.Equal(t, []string{"images", "queue", "search"}, first[:3])
	for _, step := range []struct {
		column int
		top    string
	}{{5, "search"}, {5, "queue"}, {3, "invoices"}, {3, "log-agent"}, {1, markup}, {1, "web"}} {
		b.click(fmt.Sprintf("#workloads th:nth-child(%d) button", step.column))
		assert.Equal(t, step.top, shown(b)[0], "after a click on column %d", step.column)
	}
	b.click("#workloads th:nth-child(2) button")
	assert.Equal(t, first, shown(b))
}

func checkFilter(t *testing.T, b *tab) {
	b.click("#filter")
	b.press("SHOP e")
	assert.Equal(t, []string{"images", "queue", "search", "web", "checkout", "new-ui", "cache", markup}, shown(b))
	b.press(tabKey + downKey)
	assert.Equal(t, []string{"images"}, shown(b), "the first verdict")
	assert.Equal(t, "1 of 10 shown", evaluate[string](b, `all("#shown")[0].innerText`))
}
