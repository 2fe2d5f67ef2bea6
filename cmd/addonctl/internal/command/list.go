package command

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/internal/image"
	"addonctl.dev/addonctl/lifecycle"
)

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the add-ons, and the versions that this cluster would get",
		Long: `List the add-ons, and the versions that this cluster would get.

Those that an AddonDefinition declares are listed too. With no kubeconfig it lists the
built-in add-ons, and --images the images of every version. --images covers only
the built-in add-ons.`,
		Example: `  addonctl list

  # What to mirror for an air-gapped cluster
  addonctl list --images

  # Each image, and where image.registry=mirror.example.com/k8s looks for it
  addonctl list --images --registry mirror.example.com/k8s`,
		Args: atMost(0),
	}
	images := cmd.Flags().Bool("images", false, "print only the images, one to a line")
	mirror := cmd.Flags().String("registry", "", "with --images, print after each its place in this `MIRROR`")
	timeout := readTimeout(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("registry") {
			if !*images {
				return usagef("--registry needs --images")
			}
			if err := input.CheckMirror(*mirror); err != nil {
				return badInput(inFlag("registry", err))
			}
		}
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
		return a.list(cmd.Context(), op, *mirror)
	}
	return cmd
}

// list falls back to the whole catalogue. That is a failure only if there is a cluster that should have answered.
func (a *app) list(ctx context.Context, op operation[output.Catalog], mirror string) error {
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
	if mirror != "" {
		for _, source := range catalog.Images() {
			catalog.Mirror = append(catalog.Mirror, output.ImageCopy{Source: source, Target: image.InMirror(source, mirror)})
		}
	}
	if errors.Is(failure, errNoCluster) {
		note := a.text(a.Err)
		note.Line("No cluster is configured, so this is the whole catalogue.")
		_ = note.Flush() // There is nowhere left to report this.
		failure = nil
	}
	return show(a, op, catalog, nil, failure)
}
