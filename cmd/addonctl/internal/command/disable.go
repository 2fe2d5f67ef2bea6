package command

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/lifecycle"
)

func (a *app) disableCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "disable NAME",
		Short: "Remove an add-on, and keep its settings, its CRDs and your objects",
		Long: `Remove an add-on, and keep its settings, its CRDs and your objects.

An add-on that others still need is not removed without --force. With --purge the CRDs go
too, and every object of their kinds, after a backup. --force also skips the delete hooks of
a chart, for when one of them fails.`,
		Example: `  addonctl disable vpa

  # Also delete every VerticalPodAutoscaler; "backup restore" brings them back
  addonctl disable vpa --purge --yes`,
		Args:              a.oneAddon,
		ValidArgsFunction: a.completeOneAddon,
	}
	purge := cmd.Flags().Bool("purge", false, "also delete the CRDs and your objects of their kinds; needs --yes")
	yes := cmd.Flags().BoolP("yes", "y", false, "confirm --purge, or the removal from several clusters")
	force := cmd.Flags().Bool("force", false, "go on though others need the add-on, and skip its chart's delete hooks")
	flags := addChangeFlags(cmd)
	flags.fleet = a.addFleetFlags(cmd).withWaves()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *purge && !*yes {
			return usagef("--purge deletes the CRDs of %s and every object of their kinds; add --yes to go on, or --yes --dry-run to see the steps",
				args[0])
		}
		flags.fleet.confirm = confirmRemoval(args[0], *yes)
		return a.apply(cmd.Context(), flags, lifecycle.Change{Name: args[0], Enabled: new(false), Purge: *purge, Force: *force})
	}
	return cmd
}

// confirmRemoval keeps a pattern that matches more than was meant from emptying a fleet.
func confirmRemoval(name string, yes bool) func(contexts []string) error {
	return func(contexts []string) error {
		if yes || len(contexts) == 1 {
			return nil
		}
		return fmt.Errorf("this would remove %s from %d clusters:\n  %s\nadd --yes to go on, or --yes --dry-run to see the steps",
			name, len(contexts), strings.Join(contexts, "\n  "))
	}
}
