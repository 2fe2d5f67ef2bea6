package command

import (
	"context"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (a *app) reconcileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reconcile [NAME]",
		Short: "Repair what is enabled, and fit it to the cluster's version",
		Long: `Repair what is enabled, and fit it to the cluster's version.

This is one pass of what the manager does all the time, for a cron job or an upgrade
pipeline. It changes no setting, and with nothing to do it writes nothing.`,
		Example: `  addonctl reconcile

  # Try a change again that was rolled back
  addonctl reconcile vpa --retry`,
		Args:              a.allAreAddons,
		ValidArgsFunction: a.completeAddons,
	}
	flags := addChangeFlags(cmd)
	cmd.Flags().BoolVar(&flags.run.Retry, "retry", false, "try a change again that was rejected or rolled back")
	flags.fleet = a.addFleetFlags(cmd).withWaves()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.change(cmd.Context(), flags, func(ctx context.Context, e engine, o lifecycle.RunOptions) (*report.Result, error) {
			return e.Reconcile(ctx, ordered.Distinct(args), o)
		})
	}
	return cmd
}

func (a *app) pauseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pause NAME",
		Short: "Stop all repair of an add-on, or only its evictions",
		Long: `Stop all repair of an add-on, or only its evictions.

The add-on keeps running. A pause binds the manager and the commands alike, until resume.`,
		Example: `  # Edit its objects by hand without having them put back
  addonctl pause vpa

  # No evictions during a busy day
  addonctl pause vpa --evictions`,
		Args:              a.oneAddon,
		ValidArgsFunction: a.completeOneAddon,
	}
	evictions := cmd.Flags().Bool("evictions", false, "stop only the evictions; repair goes on")
	flags := addChangeFlags(cmd)
	flags.fleet = a.addFleetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.change(cmd.Context(), flags, func(ctx context.Context, e engine, o lifecycle.RunOptions) (*report.Result, error) {
			return e.Pause(ctx, args[0], *evictions, o)
		})
	}
	return cmd
}

func (a *app) resumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "resume NAME",
		Short:             "End a pause",
		Example:           `  addonctl resume vpa`,
		Args:              a.oneAddon,
		ValidArgsFunction: a.completeOneAddon,
	}
	flags := addChangeFlags(cmd)
	flags.fleet = a.addFleetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.change(cmd.Context(), flags, func(ctx context.Context, e engine, o lifecycle.RunOptions) (*report.Result, error) {
			return e.Resume(ctx, args[0], o)
		})
	}
	return cmd
}
