// Package release tests what a user gets: the files of "make dist", a clone, and the quick start.
package release

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

func TestMain(m *testing.M) {
	for _, provide := range []func(context.Context) (string, error){programs.GoReleaser, programs.Actionlint} {
		if _, err := provide(context.Background()); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	kit.Main(m, sandbox.RealPrograms, "1.34")
}

func root(t *testing.T) string {
	t.Helper()
	dir, err := programs.Root()
	require.NoError(t, err)
	return dir
}

// run runs a program in a folder, with no cluster. It must succeed.
func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := programs.Command(t.Context(), "", program, args...)
	cmd.Dir = dir
	return succeed(t, cmd)
}

func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	result, err := programs.Run(cmd)
	require.NoError(t, err)
	require.Zero(t, result.Code, "%s: %s", strings.Join(cmd.Args, " "), result)
	return result.Stdout
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestTheWorkflowsAreValid(t *testing.T) {
	t.Parallel()
	actionlint, err := programs.Actionlint(t.Context())
	require.NoError(t, err)
	run(t, root(t), actionlint, ".github/workflows/test.yaml", ".github/workflows/release.yaml")
}
