package command

import (
	"context"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/upgrade"
)

func (a *app) upgradeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check --to VERSION",
		Short: "Show what a cluster upgrade would change or break",
		Long: `Show what a cluster upgrade would change or break.

It only reads, and exits 1 on a blocker, so that a pipeline can gate on it.`,
		Example: `  addonctl upgrade check --to 1.34

  addonctl upgrade check --to 1.34 --contexts 'prod-*' -o json`,
		Args: atMost(0),
	}
	to := cmd.Flags().String("to", "", "the Kubernetes `VERSION` to upgrade to, such as 1.34")
	timeout := readTimeout(cmd)
	fleet := a.addFleetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *to == "" {
			return usagef("upgrade check needs the Kubernetes version to upgrade to, such as --to 1.34")
		}
		if _, err := upgrade.ParseKubernetes(*to); err != nil {
			return badInput(inFlag("to", err))
		}
		return execute(cmd.Context(), a, fleet, operation[upgrade.Result]{
			do: func(ctx context.Context, e engine) (*upgrade.Result, error) {
				return e.UpgradeCheck(ctx, *to)
			},
			succeeded: func(r *upgrade.Result) bool { return !r.Blocked() },
			view: output.View[upgrade.Result]{
				Text:     (*output.Text).Upgrade,
				Summary:  output.UpgradeSummary,
				Findings: func(r *upgrade.Result) []addon.Finding { return r.Findings },
			},
			timeout: *timeout,
		})
	}
	return parent("upgrade", "Prepare for an upgrade of the cluster", cmd)
}
