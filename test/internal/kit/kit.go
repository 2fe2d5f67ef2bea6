// Package kit is what the tests with a cluster share: a sandbox for each test, and a user's tools on it.
package kit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// patience only bounds a test that fails. No test passes or fails by being fast.
const patience = 4 * time.Minute

// Main provides the programs, and runs the tests where there is no route out.
// Outside CI, a user who may not make a namespace still gets the tests that need only an API server.
func Main(m *testing.M, workloads sandbox.Workloads, kubernetes ...string) {
	lifecycle.ServeRenders()
	err := sandbox.Isolate(func() error {
		ctx := context.Background()
		for _, version := range []string{programs.Helm3, programs.Helm4} {
			if _, err := programs.Helm(ctx, version); err != nil {
				return err
			}
		}
		return sandbox.Provide(ctx, workloads, kubernetes...)
	})
	switch mayDoWithout := errors.Is(err, sandbox.ErrNoNamespace) && os.Getenv("CI") == ""; {
	case mayDoWithout && workloads == sandbox.RealPrograms:
		fmt.Println("LEFT OUT: the tests with the real VPA, since", err)
		return
	case err != nil && !mayDoWithout:
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	klog.SetLogger(logr.Discard())
	log.SetLogger(logr.Discard())
	m.Run()
}

// Cluster is a sandbox whose helpers fail the test.
type Cluster struct {
	*sandbox.Cluster
	T testing.TB
}

// Start gives a test a cluster of its own.
func Start(t testing.TB, o sandbox.Options) Cluster {
	t.Helper()
	c, err := sandbox.Start(t.Context(), o)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, c.Stop()) })
	return Cluster{c, t}
}

// In is the same cluster for a subtest.
func (c Cluster) In(t testing.TB) Cluster { return Cluster{c.Cluster, t} }

// Addonctl runs the binary, and requires that exit status.
func (c Cluster) Addonctl(status int, args ...string) programs.Result {
	c.T.Helper()
	result := programs.Addonctl(c.T, c.Kubeconfig, args...)
	require.Equal(c.T, status, result.Code, "addonctl %s: %s", strings.Join(args, " "), result)
	return result
}

// JSON runs the binary with -o json, and decodes what it prints.
func JSON[T any](c Cluster, status int, args ...string) T {
	c.T.Helper()
	var decoded T
	result := c.Addonctl(status, append(slices.Clone(args), "-o", "json")...)
	require.NoError(c.T, json.Unmarshal([]byte(result.Stdout), &decoded), result)
	return decoded
}

// Change runs a changing command.
func (c Cluster) Change(status int, args ...string) report.Result {
	c.T.Helper()
	return JSON[report.Result](c, status, args...)
}

// State is what `status` says of one add-on.
func (c Cluster) State(status int, name string) report.Addon {
	c.T.Helper()
	return JSON[report.Status](c, status, "status", name).Addons[0]
}

func (c Cluster) try(stdin, program string, args ...string) programs.Result {
	c.T.Helper()
	cmd := programs.Command(c.T.Context(), c.Kubeconfig, program, args...)
	cmd.Stdin, cmd.Env = strings.NewReader(stdin), append(cmd.Env, "HOME="+c.Dir)
	result, err := programs.Run(cmd)
	require.NoError(c.T, err)
	return result
}

func (c Cluster) run(stdin, program string, args ...string) string {
	c.T.Helper()
	result := c.try(stdin, program, args...)
	require.Zero(c.T, result.Code, "%s %s: %s", filepath.Base(program), strings.Join(args, " "), result)
	return result.Stdout
}

// Kubectl runs kubectl, which must succeed.
func (c Cluster) Kubectl(args ...string) string {
	c.T.Helper()
	return c.Pipe("", args...)
}

// Pipe runs kubectl with that input.
func (c Cluster) Pipe(stdin string, args ...string) string {
	c.T.Helper()
	return c.run(stdin, filepath.Join(c.Bin, "kubectl"), args...)
}

// TryKubectl runs kubectl, which may fail.
func (c Cluster) TryKubectl(stdin string, args ...string) programs.Result {
	c.T.Helper()
	return c.try(stdin, filepath.Join(c.Bin, "kubectl"), args...)
}

// Helm runs that version of Helm, which must succeed.
func (c Cluster) Helm(version string, args ...string) string {
	c.T.Helper()
	helm, err := programs.Helm(c.T.Context(), version)
	require.NoError(c.T, err)
	return c.run("", helm, args...)
}

// Eventually waits for a condition.
func (c Cluster) Eventually(what string, holds func() bool) {
	c.T.Helper()
	limit, interval := patience, 50*time.Millisecond
	if c.Attached() {
		limit, interval = attachedPatience, 500*time.Millisecond
	}
	for deadline := time.Now().Add(limit); !holds(); time.Sleep(interval) {
		require.False(c.T, time.Now().After(deadline), "gave up waiting until %s", what)
	}
}

// Requests lists what addonctl has sent since a time that could change the cluster, dry runs included.
func (c Cluster) Requests(since time.Time) []sandbox.Write {
	c.T.Helper()
	writes, err := c.Writes(since)
	require.NoError(c.T, err)
	return slices.DeleteFunc(writes, func(w sandbox.Write) bool { return !strings.HasPrefix(w.UserAgent, "addonctl/") })
}

// Changes lists what addonctl has really written since a time.
func (c Cluster) Changes(since time.Time) []sandbox.Write {
	c.T.Helper()
	return slices.DeleteFunc(c.Requests(since), func(w sandbox.Write) bool { return !w.Changes() })
}

// Quiet requires that addonctl writes nothing while do runs.
func (c Cluster) Quiet(do func()) {
	c.T.Helper()
	since := time.Now()
	do()
	require.Empty(c.T, c.Changes(since))
}

// Codes lists the codes of the add-ons' findings.
func Codes(addons ...report.Addon) []addon.Code {
	var codes []addon.Code
	for _, a := range addons {
		for _, finding := range a.Findings {
			codes = append(codes, finding.Code)
		}
	}
	return codes
}

// Finding returns the first finding with that code.
func Finding(t testing.TB, code addon.Code, addons ...report.Addon) addon.Finding {
	t.Helper()
	for _, a := range addons {
		if i := slices.IndexFunc(a.Findings, func(f addon.Finding) bool { return f.Code == code }); i >= 0 {
			return a.Findings[i]
		}
	}
	require.Failf(t, "missing finding", "no %s in %+v", code, addons)
	return addon.Finding{}
}

// Steps lists a result's steps as "action Kind namespace/name".
func Steps(result report.Result) []string {
	var steps []string
	for _, step := range result.Steps {
		steps = append(steps, string(step.Action)+" "+step.Object.String())
	}
	return steps
}

// Shell runs a command line as a user would paste it, with kubectl and addonctl on the path. It must succeed.
func (c Cluster) Shell(line string) string {
	c.T.Helper()
	binary, err := programs.Build(c.T.Context(), "./cmd/addonctl")
	require.NoError(c.T, err)
	return c.run("", "sh", "-c", `PATH="$1:$2:$PATH"; `+line, "sh", c.Bin, filepath.Dir(binary))
}
