package programs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Result is how a program ended.
type Result struct {
	// Code is the exit status, or -1 after a signal.
	Code           int
	Stdout, Stderr string
}

// String suits the message of a failed assertion.
func (r Result) String() string {
	return fmt.Sprintf("exit status %d\nstdout:\n%s\nstderr:\n%s", r.Code, r.Stdout, r.Stderr)
}

// Command prepares a program that can reach no cluster but the kubeconfig's. With an empty path it reaches none.
func Command(ctx context.Context, kubeconfig, program string, args ...string) *exec.Cmd {
	if kubeconfig == "" {
		kubeconfig = os.DevNull
	}
	cmd := exec.CommandContext(ctx, program, args...)
	for _, variable := range os.Environ() {
		// These would name another cluster: the one that the tests run in, or Helm's.
		if !strings.HasPrefix(variable, "KUBERNETES_") && !strings.HasPrefix(variable, "HELM_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	cmd.Env = append(cmd.Env, "KUBECONFIG="+kubeconfig)
	return cmd
}

// Run runs the command to its end. An exit status other than 0 is a result, not an error.
func Run(cmd *exec.Cmd) (Result, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	var exit *exec.ExitError
	if err := cmd.Run(); err != nil && !errors.As(err, &exit) {
		return Result{}, err
	}
	return Result{Code: cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}, nil
}

// AddonctlCommand prepares the checkout's addonctl, for a test that gives it input or signals.
func AddonctlCommand(t testing.TB, kubeconfig string, args ...string) *exec.Cmd {
	t.Helper()
	binary, err := Build(t.Context(), "./cmd/addonctl")
	require.NoError(t, err)
	return Command(t.Context(), kubeconfig, binary, args...)
}

// Addonctl runs the checkout's addonctl to its end.
func Addonctl(t testing.TB, kubeconfig string, args ...string) Result {
	t.Helper()
	result, err := Run(AddonctlCommand(t, kubeconfig, args...))
	require.NoError(t, err)
	return result
}
