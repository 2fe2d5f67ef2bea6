package kit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"
)

// Sum adds up the samples of a Prometheus metric that have all the labels, each written as name="value".
func Sum(metrics, name string, labels ...string) (sum float64) {
	for line := range strings.Lines(metrics) {
		lacks := func(label string) bool {
			return !strings.Contains(line, "{"+label) && !strings.Contains(line, ","+label)
		}
		if strings.HasPrefix(line, name+"{") && !slices.ContainsFunc(labels, lacks) {
			value, _ := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64) // The exporter wrote a number.
			sum += value
		}
	}
	return sum
}

// Served counts the requests with those labels that the API server has answered, for anyone.
func (c Cluster) Served(labels ...string) float64 {
	c.T.Helper()
	metrics, err := c.Clientset.RESTClient().Get().AbsPath("/metrics").DoRaw(c.T.Context())
	require.NoError(c.T, err)
	return Sum(string(metrics), "apiserver_request_total", labels...)
}

// Passes counts the manager's passes over one add-on.
func (m Manager) Passes(name string) float64 {
	return Sum(m.Metrics(), "addonctl_pass_duration_seconds_count", `addon="`+name+`"`)
}
