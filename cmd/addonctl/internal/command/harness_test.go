package command

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/manager"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// call is one request of a command to the lifecycle.
type call struct {
	cluster, method string
	args            []any
}

// shell runs command lines against a lifecycle whose answers a test writes. Nothing is dialled.
type shell struct {
	program, stdin string
	// answer gets each call, and returns the method's result. If it is nil, every change succeeds.
	answer  func(call, func(report.Progress)) (any, error)
	after   func(time.Duration) <-chan time.Time
	changes chan struct{}

	mutex          sync.Mutex
	calls          []call
	stdout, stderr strings.Builder
}

// newShell writes a kubeconfig whose current context is dev.
func newShell(t *testing.T) *shell {
	t.Helper()
	var clusters, contexts []string
	for _, name := range []string{"dev", "prod-1", "prod-2", "prod-3"} {
		clusters = append(clusters, fmt.Sprintf("{name: %s, cluster: {server: 'https://%[1]s.invalid'}}", name))
		contexts = append(contexts, fmt.Sprintf("{name: %s, context: {cluster: %[1]s}}", name))
	}
	useKubeconfig(t, fmt.Sprintf("current-context: dev\nclusters: [%s]\ncontexts: [%s]",
		strings.Join(clusters, ","), strings.Join(contexts, ",")))
	return &shell{program: "addonctl"}
}

func useKubeconfig(t *testing.T, text string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	t.Setenv("KUBECONFIG", path)
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
}

func (s *shell) run(ctx context.Context, line string) int {
	a := newApp(s.program, Streams{
		In: strings.NewReader(s.stdin), Out: output.Stream{Writer: &s.stdout}, Err: output.Stream{Writer: &s.stderr},
	})
	a.after = s.after
	a.newEngine = func(config *rest.Config, o lifecycle.Options) (engine, error) {
		return scripted{s, strings.TrimSuffix(strings.TrimPrefix(config.Host, "https://"), ".invalid"), o.Progress}, nil
	}
	a.runManager = func(_ context.Context, _ *rest.Config, o manager.Options) error {
		o.Logger.Info("started", "fleet", o.Fleet, "namespace", o.FleetNamespace, "metrics", o.MetricsAddress, "health", o.HealthAddress)
		return nil
	}
	if ctx.Err() != nil {
		return a.runCommand(ctx, strings.Fields(line)) // run would end before the line is read.
	}
	return a.run(ctx, strings.Fields(line))
}

func always(result any, err error) func(call, func(report.Progress)) (any, error) {
	return func(call, func(report.Progress)) (any, error) { return result, err }
}

type scripted struct {
	shell    *shell
	cluster  string
	progress func(report.Progress)
}

func ask[T any](s scripted, method string, args ...any) (T, error) {
	c, answer := call{s.cluster, method, args}, s.shell.answer
	s.shell.mutex.Lock()
	s.shell.calls = append(s.shell.calls, c)
	s.shell.mutex.Unlock()
	if answer == nil {
		answer = always(&report.Result{Succeeded: true}, nil)
	}
	result, err := answer(c, s.progress)
	typed, _ := result.(T)
	return typed, err
}

type runOptions = lifecycle.RunOptions

func (s scripted) Apply(_ context.Context, changes []lifecycle.Change, o runOptions) (*report.Result, error) {
	return ask[*report.Result](s, "Apply", changes, o)
}

func (s scripted) Reconcile(_ context.Context, names []string, o runOptions) (*report.Result, error) {
	return ask[*report.Result](s, "Reconcile", names, o)
}

func (s scripted) Rollback(_ context.Context, name string, revision int, o runOptions) (*report.Result, error) {
	return ask[*report.Result](s, "Rollback", name, revision, o)
}

func (s scripted) Pause(_ context.Context, name string, evictionsOnly bool, o runOptions) (*report.Result, error) {
	return ask[*report.Result](s, "Pause", name, evictionsOnly, o)
}

func (s scripted) Resume(_ context.Context, name string, o runOptions) (*report.Result, error) {
	return ask[*report.Result](s, "Resume", name, o)
}

func (s scripted) RestoreBackup(_ context.Context, id string, overwrite bool, o runOptions) (*report.Result, error) {
	return ask[*report.Result](s, "RestoreBackup", id, overwrite, o)
}

func (s scripted) DeleteBackup(_ context.Context, id string, o runOptions) (*report.Result, error) {
	return ask[*report.Result](s, "DeleteBackup", id, o)
}

func (s scripted) InstallManager(_ context.Context, m lifecycle.ManagerInstall, o runOptions) (*report.Result, error) {
	return ask[*report.Result](s, "InstallManager", m, o)
}

func (s scripted) UninstallManager(_ context.Context, o runOptions) (*report.Result, error) {
	return ask[*report.Result](s, "UninstallManager", o)
}

func (s scripted) Status(_ context.Context, names []string) (*report.Status, error) {
	return ask[*report.Status](s, "Status", names)
}

func (s scripted) Changes(context.Context) <-chan struct{} { return s.shell.changes }

func (s scripted) History(_ context.Context, name string) ([]report.Revision, error) {
	return ask[[]report.Revision](s, "History", name)
}

func (s scripted) Backups(context.Context) ([]report.Backup, error) {
	return ask[[]report.Backup](s, "Backups")
}

func (s scripted) Backup(_ context.Context, id string) (report.Backup, []*unstructured.Unstructured, error) {
	objects, err := ask[[]*unstructured.Unstructured](s, "Backup", id)
	return savedWebhook, objects, err
}

func (s scripted) List(context.Context) ([]report.Offer, string, error) {
	offers, err := ask[[]report.Offer](s, "List")
	return offers, "1.34.3", err
}

func (s scripted) UpgradeCheck(_ context.Context, to string) (*upgrade.Result, error) {
	return ask[*upgrade.Result](s, "UpgradeCheck", to)
}

func (s scripted) Catalog(context.Context) (addon.Catalog, error) {
	return ask[addon.Catalog](s, "Catalog")
}

func (s scripted) Chart(_ context.Context, name, constraint string) (*lifecycle.Chart, error) {
	return ask[*lifecycle.Chart](s, "Chart", name, constraint)
}

func (s scripted) FetchChart(_ context.Context, source lifecycle.ChartSource, secret *v1alpha1.SecretReference) (*lifecycle.Chart, error) {
	return ask[*lifecycle.Chart](s, "FetchChart", source, secret)
}
