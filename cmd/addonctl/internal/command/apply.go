package command

import (
	"errors"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
	"addonctl.dev/addonctl/lifecycle"
)

func (a *app) applyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply -f FILE",
		Short: "Change add-ons as Addon and AddonDefinition documents say",
		Long: `Change add-ons as Addon and AddonDefinition documents say.

What an Addon omits, or sets to null, keeps its last value, and so does an add-on that
the input omits. Only "enabled: false" removes. All documents are checked before the first
is applied.

An AddonDefinition makes a Helm chart an add-on, in whose values null means what it means to
Helm. The chart of each of its versions is fetched, and stored in the cluster. A path to a
chart starts at the file that names it, and the charts below a folder are not read as input.`,
		Example: `  addonctl apply -f vpa.yaml

  # The AddonDefinitions and Addons of a platform, with charts from a private registry
  addonctl apply -f platform/ --ca-file registry-ca.pem

  # See what a folder would change
  addonctl apply -f clusters/prod/ --dry-run

  # Copy the settings of one cluster to another
  kubectl --context staging get addons -o yaml | addonctl apply --context prod -f -`,
		Args: atMost(0),
	}
	paths := cmd.Flags().StringArrayP("filename", "f", nil, "a YAML or JSON `FILE`, a folder of them, or - for stdin; may be repeated")
	complete(cmd, "filename", completeDocuments)
	var access lifecycle.ChartSource
	addAccessFlags(cmd, &access)
	yes := cmd.Flags().BoolP("yes", "y", false, `confirm that "enabled: false" removes from several clusters`)
	force := cmd.Flags().Bool("force", false, `let "enabled: false" remove what others still need`)
	flags := a.addIntentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if len(*paths) == 0 {
			return usagef("apply needs input; pass -f FILE, -f FOLDER, or -f - for stdin")
		}
		changes, err := a.readDocuments(cmd, *paths, access, flags.fleet)
		if err != nil {
			return err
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

// readDocuments turns the input into changes, with the charts of their definitions.
func (a *app) readDocuments(
	cmd *cobra.Command, paths []string, access lifecycle.ChartSource, fleet *fleetFlags,
) ([]lifecycle.Change, error) {
	requests, err := input.Requests(a.catalog, paths, a.In)
	if err := errors.Join(err, checkAccessFlags(cmd, access)); err != nil {
		return nil, badInput(err)
	}
	if err := a.fetchRows(cmd.Context(), requests, access, fleet); err != nil {
		return nil, a.showFailure(err)
	}
	changes := make([]lifecycle.Change, len(requests))
	for i, request := range requests {
		changes[i] = request.Change
		named := addonName{text: request.Name, place: request.NamedAt.String() + ": "}
		if request.Definition != nil {
			named.origin = inInput
		}
		a.named = append(a.named, named)
	}
	return changes, nil
}
