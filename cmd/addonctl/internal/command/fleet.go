package command

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/lifecycle/fleet"
	"addonctl.dev/addonctl/lifecycle/report"
)

// fleetFlags name several clusters.
type fleetFlags struct {
	cmd      *cobra.Command
	patterns []string
	all      bool
	parallel int
	waves    string
	// confirm, if set, may refuse the selected contexts before any is touched.
	confirm func(contexts []string) error
}

const defaultParallel = 8

func (a *app) addFleetFlags(cmd *cobra.Command) *fleetFlags {
	f := &fleetFlags{cmd: cmd}
	cmd.Flags().StringSliceVar(&f.patterns, "contexts", nil, "work on the kubeconfig contexts that match these `PATTERNS`, such as a,b,prod-*")
	cmd.Flags().BoolVar(&f.all, "all-contexts", false, "work on every context of the kubeconfig")
	cmd.Flags().IntVar(&f.parallel, "parallel", defaultParallel, "work on `N` clusters at once")
	complete(cmd, "contexts", a.connection.completeContexts)
	return f
}

// withWaves adds --waves, for a command that changes clusters.
func (f *fleetFlags) withWaves() *fleetFlags {
	f.cmd.Flags().StringVar(&f.waves, "waves", "",
		"roll out in waves of these running `TOTALS`, such as 1,25%,100%, and stop at the first failure")
	return f
}

// several reports whether any of the flags was given.
func (f *fleetFlags) several() bool {
	return f != nil && (f.all || slices.ContainsFunc([]string{"contexts", "parallel", "waves"}, f.cmd.Flags().Changed))
}

func (f *fleetFlags) options() (options fleet.Options, err error) {
	switch {
	case f.all && f.cmd.Flags().Changed("contexts"):
		return options, errors.New("--contexts and --all-contexts cannot go together; keep one")
	case !f.all && len(f.patterns) == 0:
		return options, errors.New("no clusters are named; pass --contexts a,b,prod-* or --all-contexts")
	case f.parallel < 1:
		return options, errors.New("--parallel must be 1 or more")
	case f.cmd.Flags().Changed("waves"):
		options.Waves, err = fleet.ParseWaves(f.waves)
	}
	options.Parallel = f.parallel
	return options, err
}

func (f *fleetFlags) contexts(kubeconfig clientcmdapi.Config) ([]string, error) {
	patterns := f.patterns
	if f.all {
		patterns = []string{"*"}
	}
	contexts, err := fleet.Select(contextNames(kubeconfig), patterns)
	return contexts, badInput(err)
}

// selectFleet checks the flags, and finds the contexts that they name.
func (a *app) selectFleet(flags *fleetFlags) (options fleet.Options, kubeconfig clientcmdapi.Config, contexts []string, err error) {
	options, err = flags.options()
	err = errors.Join(badInput(err), a.connection.checkFleet())
	if err == nil {
		kubeconfig, err = a.connection.kubeconfig()
	}
	if err == nil {
		contexts, err = flags.contexts(kubeconfig)
	}
	return options, kubeconfig, contexts, err
}

func executeOnFleet[T any](ctx context.Context, a *app, flags *fleetFlags, op operation[T]) error {
	results, err := runOnFleet(ctx, a, flags, op)
	if err != nil {
		return err
	}
	return show(a, operation[output.Fleet[T]]{
		succeeded: func(f *output.Fleet[T]) bool { return f.Succeeded },
		view:      output.View[output.Fleet[T]]{Text: func(t *output.Text, f *output.Fleet[T]) { f.Render(t, op.view) }},
	}, results, nil, nil)
}

// runOnFleet returns an error only if no cluster was tried.
func runOnFleet[T any](ctx context.Context, a *app, flags *fleetFlags, op operation[T]) (*output.Fleet[T], error) {
	options, kubeconfig, contexts, err := a.selectFleet(flags)
	if err == nil && flags.confirm != nil {
		err = badInput(flags.confirm(contexts))
	}
	if err != nil {
		return nil, err
	}
	progress, stop := a.startProgress(ctx)
	outcomes := fleet.Run(ctx, contexts, options, func(ctx context.Context, name string) (result *T, ok bool, err error) {
		config, err := a.connection.configFor(kubeconfig, name)
		if err == nil {
			result, err = op.on(ctx, a, config, func(news report.Progress) { progress.Report(name, news) })
		}
		ok = err == nil && op.passed(result)
		progress.Finished(name, ok)
		return result, ok, err
	})
	stop()
	return output.NewFleet(outcomes), nil
}
