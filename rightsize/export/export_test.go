package export

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/rightsize"
)

func shop(t *testing.T) *rightsize.Report {
	t.Helper()
	s, err := snapshot.Read([]string{"../testdata/shop.yaml"}, nil, "")
	require.NoError(t, err)
	return rightsize.Advise(s, rightsize.Options{MinHistory: rightsize.DefaultMinHistory})
}

func written(t *testing.T, write func(io.Writer, []Cluster) error, clusters ...Cluster) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, write(&out, clusters))
	return out.String()
}

// named puts a text wherever a dump or a kubeconfig can put one.
func named(t *testing.T, text string) []Cluster {
	r := shop(t)
	w := &r.Workloads[0]
	w.Object.Name, w.Object.Namespace, w.VPA, w.Containers[0].Name, w.Containers[0].Notes[0].Message = text, text, text, text, text
	r.Namespaces[0].Name, r.Unread = text, []string{text}
	return []Cluster{{Context: text, Report: r}, {Context: text, Error: text}}
}

func TestTheColumnsOfTheCSVAddUp(t *testing.T) {
	r := shop(t)
	rows, err := csv.NewReader(strings.NewReader(written(t, CSV, Cluster{Report: r}))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 1+len(r.Workloads)+1, "search has two containers")
	var sum int64
	for _, row := range rows[1:] {
		change, _ := strconv.ParseInt(row[slices.Index(rows[0], "workload_cpu_change_millis")], 10, 64)
		sum += change
	}
	assert.Equal(t, r.Total.CPUMillis, sum)
}

func TestNamesAreNoFormulas(t *testing.T) {
	for _, name := range []string{"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =\"a,b\"\n"} {
		rows, err := csv.NewReader(strings.NewReader(written(t, CSV, named(t, name)...))).ReadAll()
		require.NoError(t, err)
		for _, column := range []string{"context", "namespace", "name", "vpa", "container", "memory_notes"} {
			assert.True(t, strings.HasPrefix(rows[1][slices.Index(rows[0], column)], "'"+oneLine(name)), "%q as the %s", name, column)
		}
	}
}

func TestNamesAreNoMarkup(t *testing.T) {
	const name = "a|b\n# <img src=x> [link](https://example.com) *c* `d` &lt;"
	const escaped = `a\|b \# &lt;img src=x&gt; \[link\](https\://example.com) \*c\* ` + "\\`d\\` &amp;lt;"
	text := written(t, Markdown, named(t, name)...)
	assert.Equal(t, 9, strings.Count(text, escaped))
	assert.NotContains(t, strings.ReplaceAll(text, escaped, ""), "img")
	assert.NotContains(t, written(t, HTML, named(t, name)...), "<img")
}

func TestNoLayoutShowsMoneyOrAnUpperBoundUnasked(t *testing.T) {
	for _, write := range []func(io.Writer, []Cluster) error{CSV, Markdown, HTML} {
		assert.NotRegexp(t, "freed|100T|100G", written(t, write, Cluster{Report: shop(t)}))
		assert.NotEmpty(t, written(t, write, Cluster{Report: &rightsize.Report{}}))
	}
}

func TestThePageSumsUpAFleetAndNamesWhatIsMissing(t *testing.T) {
	page := written(t, HTML, Cluster{"eu", shop(t), ""}, Cluster{"us", shop(t), ""}, Cluster{"asia", nil, "no answer"})
	for _, part := range []string{
		"18 workloads", "-15.23 cores", "eu / shop", "us / shop", "asia / not read, and not in the totals: no answer",
	} {
		assert.Contains(t, page, part)
	}
}
