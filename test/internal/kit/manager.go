package kit

import (
	"io"
	"net/http"
	"path/filepath"

	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/test/internal/process"
	"addonctl.dev/addonctl/test/internal/programs"
)

// Manager is `addonctl manager run` in a process of its own.
type Manager struct {
	*process.Process
	metrics string
}

// StartManager runs a manager outside the cluster until the test ends.
func (c Cluster) StartManager(args ...string) Manager {
	c.T.Helper()
	binary, err := programs.Build(c.T.Context(), "./cmd/addonctl")
	require.NoError(c.T, err)
	m := Manager{metrics: process.Address(process.Port())}
	args = append([]string{"manager", "run", "--kubeconfig=" + c.Kubeconfig, "--metrics-address=" + m.metrics}, args...)
	m.Process, err = process.Start(filepath.Join(c.T.TempDir(), "manager.log"), nil, binary, args...)
	require.NoError(c.T, err)
	c.T.Cleanup(func() {
		if m.Stop(0); c.T.Failed() {
			c.T.Log("the end of the manager's log:\n" + m.Tail(6000))
		}
	})
	return m
}

// Metrics is what the manager serves to Prometheus, or empty while it does not.
func (m Manager) Metrics() string {
	response, err := http.Get("http://" + m.metrics + "/metrics")
	if err != nil {
		return ""
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body) // A part is as good as nothing.
	return string(text)
}
