package command

import (
	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
)

func (a *app) applyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply -f FILE",
		Short: "Change add-ons as Addon documents say, whole or partial",
		Long: `Change add-ons as Addon documents say, whole or partial.

What a document omits, or sets to null, keeps its last value, and so does an add-on that
the input omits. Only "enabled: false" removes. All documents are checked before the first
is applied.`,
		Example: `  addonctl apply -f vpa.yaml

  # See what a folder would change
  addonctl apply -f clusters/prod/ --dry-run

  # Copy the settings of one cluster to another
  kubectl --context staging get addons -o yaml | addonctl apply --context prod -f -`,
		Args: atMost(0),
	}
	paths := cmd.Flags().StringArrayP("filename", "f", nil, "a YAML or JSON `FILE`, a folder of them, or - for stdin; may be repeated")
	complete(cmd, "filename", completeDocuments)
	yes := cmd.Flags().BoolP("yes", "y", false, `confirm that "enabled: false" removes from several clusters`)
	force := cmd.Flags().Bool("force", false, `let "enabled: false" remove what others still need`)
	flags := a.addIntentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if len(*paths) == 0 {
			return usagef("apply needs input; pass -f FILE, -f FOLDER, or -f - for stdin")
		}
		changes, err := input.Addons(a.catalog, *paths, a.In)
		if err != nil {
			return badInput(err)
		}
		for i, change := range changes {
			if change.Enabled != nil && !*change.Enabled {
				changes[i].Force = *force
				flags.fleet.confirm = confirmRemoval(change.Name, *yes)
			}
		}
		return a.apply(cmd.Context(), flags, changes...)
	}
	return cmd
}
