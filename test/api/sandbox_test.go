package api

import (
	"net"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/test/internal/sandbox"
)

func TestASandboxHasNoRouteOutAndLeavesNothing(t *testing.T) {
	c := start(t)
	if sandbox.Isolated() || os.Getenv("CI") != "" {
		interfaces, err := net.Interfaces()
		require.NoError(t, err)
		for _, each := range interfaces {
			assert.Equal(t, each.Flags&net.FlagLoopback != 0, each.Flags&net.FlagUp != 0, each.Name)
		}
	}
	pid := c.APIServerPID()
	require.NoError(t, c.Stop())
	assert.ErrorIs(t, syscall.Kill(pid, 0), syscall.ESRCH)
	assert.NoDirExists(t, c.Dir)
}
