package command

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/lifecycle"
)

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the add-ons, and the versions that this cluster would get",
		Long: `List the add-ons, and the versions that this cluster would get.

Those that an AddonDefinition declares are listed too. With no kubeconfig it lists the
built-in add-ons, and --images the images of every version.`,
		Example: `  addonctl list

  # What to mirror for an air-gapped cluster
  addonctl list --images`,
		Args: atMost(0),
	}
	images := cmd.Flags().Bool("images", false, "print only the images, one to a line")
	timeout := readTimeout(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		op := operation[output.Catalog]{
			do: func(ctx context.Context, e engine) (*output.Catalog, error) {
				offers, version, err := e.List(ctx)
				return &output.Catalog{KubernetesVersion: version, Addons: offers}, err
			},
			view:    output.View[output.Catalog]{Text: (*output.Text).Catalog},
			timeout: *timeout,
		}
		if *images {
			op.view.Text = (*output.Text).Images
		}
		return a.list(cmd.Context(), op)
	}
	return cmd
}

// list falls back to the whole catalogue. That is a failure only if there is a cluster that should have answered.
func (a *app) list(ctx context.Context, op operation[output.Catalog]) error {
	catalog, _, failure := executeOnOne(ctx, a, op)
	if isBadInput(failure) {
		return failure
	}
	if failure != nil {
		offers, err := lifecycle.Offers(a.catalog)
		if err != nil {
			return err
		}
		catalog = &output.Catalog{Addons: offers}
	}
	if errors.Is(failure, errNoCluster) {
		note := a.text(a.Err)
		note.Line("No cluster is configured, so this is the whole catalogue.")
		_ = note.Flush() // There is nowhere left to report this.
		failure = nil
	}
	return show(a, op, catalog, nil, failure)
}
