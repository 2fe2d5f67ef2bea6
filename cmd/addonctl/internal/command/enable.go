package command

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
)

// settingFlags are what enable and update say about an add-on.
type settingFlags struct {
	input.Settings
	version, namespace string
	chart              lifecycle.ChartSource
}

func (a *app) addSettingFlags(cmd *cobra.Command) *settingFlags {
	f := &settingFlags{}
	cmd.Flags().StringVar(&f.version, "version", "", "a version `CONSTRAINT` such as 1.5.1 or ~1.6, or auto to follow the cluster")
	addValueFlags(cmd, &f.Settings, a.chartOfArgument)
	cmd.Flags().StringArrayVar(&f.Unset, "unset", nil, "drop a `KEY`, so that its default applies again")
	complete(cmd, "unset", completeKeys(a.chartOfArgument, false))
	complete(cmd, "version", a.completeVersions)
	addChartFlags(cmd, &f.chart)
	return f
}

func addValueFlags(cmd *cobra.Command, settings *input.Settings, chart chartFinder) {
	cmd.Flags().StringArrayVar(&settings.Set, "set", nil, "set a value, as `KEY=VALUE`; may be repeated")
	cmd.Flags().StringArrayVarP(&settings.Files, "values", "f", nil,
		"merge the values in a YAML or JSON `FILE`, or - for stdin; may be repeated")
	complete(cmd, "set", completeKeys(chart, true))
	complete(cmd, "values", completeDocuments)
}

// applySettings completes a change from the flags, and makes it. It reports every problem of the flags and their files at once.
func (a *app) applySettings(cmd *cobra.Command, change lifecycle.Change, f *settingFlags, flags *changeFlags) error {
	definition := a.catalog.Find(change.Name)
	change.Version, change.Namespace = f.version, f.namespace
	problems := errors.Join(refuseEmpty(cmd.Flags(), "version", "namespace"), checkChartFlags(cmd, f.chart, definition),
		inFlag("version", input.CheckVersion(definition, f.version)), inFlag("namespace", input.CheckNamespace(f.namespace)))
	var untyped input.Untyped
	var err error
	if definition == nil {
		untyped, change.Unset, err = f.ReadAsHelm(a.In)
	} else {
		change.Values, change.Unset, err = f.Read(definition.Chart, a.In)
	}
	if err := errors.Join(err, problems); err != nil {
		return badInput(err)
	}
	if definition != nil {
		return a.apply(cmd.Context(), flags, change)
	}
	return a.applyDeclared(cmd.Context(), change, untyped, f, flags)
}

// applyDeclared types the values by the chart: that of --chart, or else each cluster's own.
func (a *app) applyDeclared(
	ctx context.Context, change lifecycle.Change, untyped input.Untyped, f *settingFlags, flags *changeFlags,
) error {
	var hint values.Hint
	switch {
	case f.chart.Chart != "":
		if err := declareChart(ctx, &change, f.chart); err != nil {
			return a.showFailure(err)
		}
		a.named[0].origin = inInput
		if len(f.Set) > 0 {
			hint = hintOf(change.Charts[0])
		}
	case change.TakeOver:
		a.named[0].origin = inRelease
	}
	return a.change(ctx, flags, func(ctx context.Context, e engine, o lifecycle.RunOptions) (*report.Result, error) {
		change, hint := change, hint // The clusters of a fleet run side by side.
		if len(f.Set) > 0 && f.chart.Chart == "" {
			stored, err := e.Chart(ctx, change.Name, change.Version)
			if err != nil {
				return nil, err
			}
			hint = hintOf(stored)
		}
		change.Values = untyped.Typed(hint)
		return e.Apply(ctx, []lifecycle.Change{change}, o)
	})
}

// hintOf takes nil for a chart that the cluster does not have yet.
func hintOf(chart *lifecycle.Chart) values.Hint {
	if chart == nil {
		return values.Hint{}
	}
	return values.NewHint(chart.Schema(), chart.Defaults())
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
of someone else's is left alone until you pass --take-over. Earlier settings are kept.

With --chart, any Helm chart becomes the add-on NAME. The chart is fetched once, at --version,
and stored in the cluster. --set takes its type from the chart's schema, else from its default
value, else as in Helm. Values files and null mean what they mean to Helm.`,
		Example: `  addonctl enable vpa

  # Recommendations only: no pod is evicted or changed
  addonctl enable vpa --set updater.enabled=false,admissionController.enabled=false

  # Any chart: from a folder or a .tgz, from a registry, or from a repository
  addonctl enable reloader --chart ./reloader -n tools
  addonctl enable cert-manager --chart oci://mirror.example.com/charts/cert-manager --version '~1.19' -n cert-manager
  addonctl enable external-dns --chart external-dns --repo https://charts.example.com -f values.yaml

  # Manage the Helm release that is there, and restart no pod
  addonctl enable reloader --take-over -n tools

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
		if *takeOver && flags.run.NoWait && a.catalog.Find(args[0]) != nil {
			return usagef("--take-over cannot go with --no-wait: the old install is retired only after the proof, and put back if that fails")
		}
		return a.applySettings(cmd, lifecycle.Change{Name: args[0], Enabled: new(true), TakeOver: *takeOver}, settings, flags)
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
  addonctl update vpa --version '~1.6'

  # A new chart; the settings are kept
  addonctl update reloader --chart ./reloader

  # Remove one of a chart's defaults, as in Helm
  addonctl update reloader --set reloader.deployment.securityContext.runAsUser=null`,
		Args:              a.oneAddon,
		ValidArgsFunction: a.completeOneAddon,
	}
	settings := a.addSettingFlags(cmd)
	flags := a.addIntentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		said := slices.ContainsFunc(slices.Concat([]string{"set", "unset", "values", "version"}, chartFlags), cmd.Flags().Changed)
		if !said && !flags.printAddon {
			return usagef("nothing to update; pass --set, --unset, --values, --version or --chart, or repair it with addonctl reconcile %s",
				args[0])
		}
		return a.applySettings(cmd, lifecycle.Change{Name: args[0]}, settings, flags)
	}
	return cmd
}
