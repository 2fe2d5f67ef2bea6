package command

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (a *app) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "history NAME",
		Short:             "List the revisions of an add-on: when, who, why, and what changed",
		Example:           `  addonctl history vpa`,
		Args:              a.oneAddon,
		ValidArgsFunction: a.completeOneAddon,
	}
	return reading(a, cmd, (*output.Text).History, func(ctx context.Context, e engine, args []string) (*output.History, error) {
		revisions, err := e.History(ctx, args[0])
		if err != nil {
			return nil, err
		}
		return &output.History{Addon: args[0], Revisions: revisions}, nil
	})
}

func (a *app) rollbackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rollback NAME [REVISION]",
		Short: "Go back to the version and settings of an earlier revision",
		Long: `Go back to the version and settings of an earlier revision.

The Addon is changed as well, so the next pass does not undo it. Going back is refused
where it is unsafe: a CRD's stored version has moved, or an upgrade hook may have migrated data.`,
		Example: `  # To the revision before this one
  addonctl rollback vpa

  # To one that "history" lists
  addonctl rollback vpa 3

  # You know that the older chart can read what the newer one's hook migrated
  addonctl rollback kyverno --force`,
		Args:              cobra.MatchAll(a.firstIsAddon, atMost(2)),
		ValidArgsFunction: a.completeOneAddon,
	}
	flags := addChangeFlags(cmd)
	cmd.Flags().BoolVar(&flags.run.Force, "force", false, "go back although it is unsafe")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		revision := 0
		if len(args) == 2 {
			var err error
			revision, err = strconv.Atoi(args[1])
			if err != nil || revision < 1 {
				return usagef("%.80q is not a revision; take a number from addonctl history %s", args[1], args[0])
			}
		}
		return a.change(cmd.Context(), flags, func(ctx context.Context, e engine, o lifecycle.RunOptions) (*report.Result, error) {
			return e.Rollback(ctx, args[0], revision, o)
		})
	}
	return cmd
}
