package command

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/upgrade"
)

// settingFlags are what enable and update say about an add-on.
type settingFlags struct {
	input.Settings
	version, namespace string
}

func (a *app) addSettingFlags(cmd *cobra.Command) *settingFlags {
	f := &settingFlags{}
	cmd.Flags().StringVar(&f.version, "version", "", "a version `CONSTRAINT` such as 1.5.1 or ~1.6, or auto to follow the cluster")
	addValueFlags(cmd, &f.Settings, a.chartOfArgument)
	cmd.Flags().StringArrayVar(&f.Unset, "unset", nil, "drop a `KEY`, so that its default applies again")
	complete(cmd, "unset", completeKeys(a.chartOfArgument, false))
	complete(cmd, "version", a.completeVersions)
	return f
}

func addValueFlags(cmd *cobra.Command, settings *input.Settings, chart chartFinder) {
	cmd.Flags().StringArrayVar(&settings.Set, "set", nil, "set a value, as `KEY=VALUE`; may be repeated")
	cmd.Flags().StringArrayVarP(&settings.Files, "values", "f", nil,
		"merge the values in a YAML or JSON `FILE`, or - for stdin; may be repeated")
	complete(cmd, "set", completeKeys(chart, true))
	complete(cmd, "values", completeDocuments)
}

// readChange reports every problem of the flags and their files at once.
func (a *app) readChange(cmd *cobra.Command, name string, f *settingFlags) (lifecycle.Change, error) {
	definition := a.catalog.Find(name)
	patch, unset, err := f.Read(definition.Chart, a.In)
	err = errors.Join(err, refuseEmpty(cmd.Flags(), "version", "namespace"),
		inFlag("version", upgrade.ValidateConstraint(definition, f.version)), inFlag("namespace", input.CheckNamespace(f.namespace)))
	change := lifecycle.Change{Name: name, Version: f.version, Namespace: f.namespace, Values: patch, Unset: unset}
	return change, badInput(err)
}

func inFlag(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("--%s: %w", name, err)
}

func (a *app) enableCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "enable NAME",
		Short: "Install or repair an add-on, and wait until it is proven to work",
		Long: `Install or repair an add-on, and wait until it is proven to work.

Leftovers of an earlier install are backed up, and then adopted or deleted. A live install
of someone else's is left alone until you pass --take-over. Earlier settings are kept.`,
		Example: `  addonctl enable vpa

  # Recommendations only: no pod is evicted or changed
  addonctl enable vpa --set updater.enabled=false,admissionController.enabled=false

  # Save what a take-over would carry over, ready for Git
  addonctl enable vpa --take-over --print-addon > vpa.yaml

  # One cluster first, then a quarter, then all
  addonctl enable vpa --contexts 'prod-*' --waves 1,25%,100%`,
		Args:              a.oneAddon,
		ValidArgsFunction: a.completeOneAddon,
	}
	settings := a.addSettingFlags(cmd)
	cmd.Flags().StringVarP(&settings.namespace, "namespace", "n", "", "the `NAMESPACE` that the add-on runs in (at first kube-system)")
	takeOver := cmd.Flags().Bool("take-over", false, "replace a live install of someone else's, and carry its settings over")
	flags := a.addIntentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *takeOver && flags.run.NoWait {
			return usagef("--take-over cannot go with --no-wait: the old install is retired only after the proof, and put back if that fails")
		}
		change, err := a.readChange(cmd, args[0], settings)
		if err != nil {
			return err
		}
		change.Enabled, change.TakeOver = new(true), *takeOver
		return a.apply(cmd.Context(), flags, change)
	}
	return cmd
}

func (a *app) updateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update NAME",
		Short: "Change some settings of an add-on, and keep the rest",
		Long: `Change some settings of an add-on, and keep the rest.

An update never enables, disables or moves an add-on. Only --unset drops a key.
A change that fails its proof is rolled back.`,
		Example: `  addonctl update vpa --set recommender.replicas=2

  # Pass a flag to a component, and later drop it again
  addonctl update vpa --set recommender.extraArgs.recommendation-margin-fraction=0.2
  addonctl update vpa --unset recommender.extraArgs.recommendation-margin-fraction

  # Stay on 1.6, whatever the cluster's version
  addonctl update vpa --version '~1.6'`,
		Args:              a.oneAddon,
		ValidArgsFunction: a.completeOneAddon,
	}
	settings := a.addSettingFlags(cmd)
	flags := a.addIntentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		change, err := a.readChange(cmd, args[0], settings)
		if err != nil {
			return err
		}
		if len(settings.Set)+len(settings.Unset)+len(settings.Files) == 0 && settings.version == "" && !flags.printAddon {
			return usagef("nothing to update; pass --set, --unset, --values or --version, or repair it with addonctl reconcile %s", args[0])
		}
		return a.apply(cmd.Context(), flags, change)
	}
	return cmd
}
