package command

import (
	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/internal/phrase"
)

func (a *app) validateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate -f FOLDER",
		Short: "Check Addons and AddonDefinitions, without a cluster",
		Long: `Check Addons and AddonDefinitions, without a cluster.

It refuses what the API server or the manager would refuse on any cluster, with the file and
the line, and exit status 2. Objects of other kinds are passed over. It fetches no chart, so
the values of a declared add-on are not checked; "apply --dry-run" does that on a cluster.`,
		Example: `  addonctl validate -f clusters/

  # What Kustomize makes of them
  kubectl kustomize clusters/prod | addonctl validate -f -`,
		Args: atMost(0),
	}
	paths := cmd.Flags().StringArrayP("filename", "f", nil, "a YAML or JSON `FILE`, a folder of them, or - for stdin; may be repeated")
	complete(cmd, "filename", completeDocuments)
	cmd.RunE = func(*cobra.Command, []string) error {
		if len(*paths) == 0 {
			return usagef("validate needs input; pass -f FILE, -f FOLDER, or -f - for stdin")
		}
		valid, err := input.Validate(a.catalog, *paths, a.In)
		if err != nil {
			return badInput(err)
		}
		return show(a, operation[input.Valid]{view: output.View[input.Valid]{Text: renderValid}}, &valid, nil, nil)
	}
	return cmd
}

func renderValid(t *output.Text, valid *input.Valid) {
	t.Line("%s and %s are valid.", phrase.Count(valid.Addons, "Addon"), phrase.Count(valid.Definitions, "AddonDefinition"))
}
