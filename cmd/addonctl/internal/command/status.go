package command

import (
	"context"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [NAME]",
		Short: "Show what runs, whether it works, and why not",
		Long: `Show what runs, whether it works, and why not.

The proofs are run afresh, and nothing is changed. The exit status is 1 when an enabled
add-on is not Ready. With a NAME, its components and settings are shown too.
--watch looks again whenever an add-on changes, and at least every 15 seconds.`,
		Example: `  addonctl status

  # Follow one add-on, and print it again whenever it changes
  addonctl status vpa --watch

  # One row for each cluster
  addonctl status --all-contexts`,
		Args:              a.allAreAddons,
		ValidArgsFunction: a.completeAddons,
	}
	watch := cmd.Flags().BoolP("watch", "w", false, "keep looking, and print each change")
	timeout := readTimeout(cmd)
	fleet := a.addFleetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		op := operation[report.Status]{
			do: func(ctx context.Context, e engine) (*report.Status, error) {
				return e.Status(ctx, ordered.Distinct(args))
			},
			succeeded: (*report.Status).Working,
			view: output.View[report.Status]{
				Text: func(t *output.Text, s *report.Status) { t.Status(s, len(args) > 0) },
				Summary: func(s *report.Status) string {
					return "Kubernetes " + s.KubernetesVersion + ", " + output.Summary(s.Addons)
				},
				Findings: func(s *report.Status) []addon.Finding { return output.Gather(s.Addons).Findings },
			},
			timeout: *timeout,
		}
		switch {
		case *watch && fleet.several():
			return usagef("--watch follows one cluster; name it with --context")
		case *watch:
			return a.watch(cmd.Context(), op)
		}
		return execute(cmd.Context(), a, fleet, op)
	}
	return cmd
}
