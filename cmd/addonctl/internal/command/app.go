// Package command holds addonctl's commands. They read input, call the lifecycle and render what it returns.
package command

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/manager"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// Streams are the standard streams of a run.
type Streams struct {
	In       io.Reader
	Out, Err output.Stream
}

// engine is what the commands ask of a lifecycle.Client.
type engine interface {
	sizer
	Apply(context.Context, []lifecycle.Change, lifecycle.RunOptions) (*report.Result, error)
	Reconcile(ctx context.Context, names []string, o lifecycle.RunOptions) (*report.Result, error)
	Rollback(ctx context.Context, name string, revision int, o lifecycle.RunOptions) (*report.Result, error)
	Pause(ctx context.Context, name string, evictionsOnly bool, o lifecycle.RunOptions) (*report.Result, error)
	Resume(ctx context.Context, name string, o lifecycle.RunOptions) (*report.Result, error)
	RestoreBackup(ctx context.Context, id string, overwrite bool, o lifecycle.RunOptions) (*report.Result, error)
	DeleteBackup(ctx context.Context, id string, o lifecycle.RunOptions) (*report.Result, error)
	InstallManager(context.Context, lifecycle.ManagerInstall, lifecycle.RunOptions) (*report.Result, error)
	UninstallManager(context.Context, lifecycle.RunOptions) (*report.Result, error)
	Status(ctx context.Context, names []string) (*report.Status, error)
	Changes(context.Context) <-chan struct{}
	History(ctx context.Context, name string) ([]report.Revision, error)
	Backups(context.Context) ([]report.Backup, error)
	Backup(ctx context.Context, id string) (report.Backup, []*unstructured.Unstructured, error)
	List(context.Context) (offers []report.Offer, kubernetesVersion string, err error)
	UpgradeCheck(ctx context.Context, to string) (*upgrade.Result, error)
	Snapshot(ctx context.Context, namespace string) (*snapshot.Snapshot, error)
	WorkloadSnapshot(ctx context.Context, namespace string) (*snapshot.Snapshot, error)
	Catalog(context.Context) (addon.Catalog, error)
	Chart(ctx context.Context, name, versionConstraint string) (*lifecycle.Chart, error)
	FetchChart(ctx context.Context, source lifecycle.ChartSource, pullSecret *v1alpha1.SecretReference) (*lifecycle.Chart, error)
}

// app is what all commands of one run share.
type app struct {
	Streams
	// program is what the user types to call addonctl.
	program string
	// catalog holds the built-in add-ons. Each cluster may declare more.
	catalog    addon.Catalog
	connection *connection
	format     output.Format
	// named lists the add-ons that the user asked for, without those that they need.
	named []addonName
	// parsed is true once the command line has been understood. Any error before that is one of usage.
	parsed bool

	newEngine  func(*rest.Config, lifecycle.Options) (engine, error)
	runManager func(context.Context, *rest.Config, manager.Options) error
	after      func(time.Duration) <-chan time.Time
}

// Run runs a command line, whose first word is the program, and returns the exit status.
func Run(ctx context.Context, args []string, streams Streams) int {
	return newApp(args[0], streams).run(ctx, args[1:])
}

func newApp(path string, streams Streams) *app {
	a := &app{
		Streams:    streams,
		program:    "addonctl",
		catalog:    catalog.Default(),
		connection: newConnection(),
		format:     output.Human,
		newEngine:  func(c *rest.Config, o lifecycle.Options) (engine, error) { return lifecycle.New(c, o) },
		runManager: manager.Run,
		after:      time.After,
	}
	if strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe") == "kubectl-addon" {
		a.program = "kubectl addon"
	}
	return a
}

func (a *app) text(stream output.Stream) *output.Text {
	return output.NewText(stream, output.Invocation{
		Program: a.program, Context: *a.connection.flags.Context, Kubeconfig: *a.connection.flags.KubeConfig,
	})
}
