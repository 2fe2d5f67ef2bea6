package kit

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/test/internal/disposable"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// attachedPatience also covers pulls, and a kubelet's back-off.
const attachedPatience = 2 * patience

// Attach gives a test the disposable cluster of a kubeconfig, and afterwards deletes what the test has added.
func Attach(t testing.TB, kubeconfig string) Cluster {
	t.Helper()
	attached, err := sandbox.Attach(t.Context(), kubeconfig)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, attached.Stop()) })
	baseline, err := disposable.Note(t.Context(), attached)
	require.NoError(t, err)
	c := Cluster{attached, t}
	t.Cleanup(func() {
		// The test's own context has ended by now.
		ctx, cancel := context.WithTimeout(context.Background(), attachedPatience)
		defer cancel()
		if t.Failed() {
			c.logState(ctx)
		}
		assert.NoError(t, baseline.Restore(ctx))
	})
	return c
}

// logState keeps the evidence that cleaning up destroys.
func (c Cluster) logState(ctx context.Context) {
	for _, args := range [][]string{
		{"get", "pods", "-A"},
		{"get", "events", "-A", "--field-selector=type=Warning", "--sort-by=lastTimestamp"},
		{"logs", "-n", System, "-l", "addonctl.dev/addon", "--prefix", "--tail=8"},
	} {
		output, _ := programs.Command(ctx, c.Kubeconfig, filepath.Join(c.Bin, "kubectl"), args...).CombinedOutput() // It holds any error.
		c.T.Logf("kubectl %s:\n%s", args, output)
	}
}
