package command

import (
	"errors"
	"io/fs"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/lifecycle"
)

func (a *app) managerManifestsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "manifests --image REF",
		Short: "Print the manager with its CRDs, for Git or kubectl apply",
		Long: `Print the manager with its CRDs, for Git or kubectl apply.

It needs no cluster. Once these objects are applied, an Addon is enough to turn an add-on on.`,
		Example: `  addonctl manager manifests --image registry.example.com/addonctl:1.2.3 -n addonctl > manager.yaml

  # With the rights for any chart, and for a take-over from Git
  addonctl manager manifests --image registry.example.com/addonctl:1.2.3 --set rbac.clusterAdmin=true`,
		Args: atMost(0),
	}
	var install lifecycle.ManagerInstall
	var settings input.Settings
	cmd.Flags().StringVar(&install.Image, "image", "", "the full `REF` of an addonctl image")
	cmd.Flags().StringVarP(&install.Namespace, "namespace", "n", "", "the `NAMESPACE` that the manager runs in (default kube-system)")
	addValueFlags(cmd, &settings, func([]string) fs.FS { return charts.Manager() })
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var err error
		install.Values, _, err = settings.Read(charts.Manager(), a.In)
		if cmd.Flags().Changed("image") || err == nil && install.Values["image"] == nil {
			err = errors.Join(err, inFlag("image", input.CheckManagerImage(install.Image)))
		}
		err = errors.Join(err, refuseEmpty(cmd.Flags(), "namespace"), inFlag("namespace", input.CheckNamespace(install.Namespace)))
		if err != nil {
			return badInput(err)
		}
		objects, err := lifecycle.ManagerManifests(install)
		if err != nil {
			return err
		}
		if a.format == output.JSON {
			return a.format.Encode(a.Out, &map[string]any{"apiVersion": "v1", "kind": "List", "items": objects})
		}
		return output.Documents(a.Out, objects)
	}
	return cmd
}
