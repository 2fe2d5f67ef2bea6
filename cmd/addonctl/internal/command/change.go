package command

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
)

// changeFlags are those of every command that changes a cluster.
type changeFlags struct {
	run        lifecycle.RunOptions
	printAddon bool
	// fleet is nil for a command that works on one cluster only.
	fleet *fleetFlags
}

func addChangeFlags(cmd *cobra.Command) *changeFlags {
	f := &changeFlags{run: lifecycle.RunOptions{Timeout: 5 * time.Minute}}
	cmd.Flags().BoolVar(&f.run.DryRun, "dry-run", false, "print the steps with their reasons and diffs, and change nothing")
	cmd.Flags().BoolVar(&f.run.NoWait, "no-wait", false, "exit once the change is applied, without waiting for the proof")
	cmd.Flags().Var((*positiveDuration)(&f.run.Timeout), "timeout", "how long to wait for each cluster")
	return f
}

// addIntentFlags is for the commands that write an Addon.
func (a *app) addIntentFlags(cmd *cobra.Command) *changeFlags {
	f := addChangeFlags(cmd)
	cmd.Flags().BoolVar(&f.printAddon, "print-addon", false, "do a dry run, and print only the Addon and its AddonDefinition, as YAML for Git")
	f.fleet = a.addFleetFlags(cmd).withWaves()
	return f
}

func (f *changeFlags) inWaves() bool { return f.fleet != nil && f.fleet.waves != "" }

type changeFunc func(context.Context, engine, lifecycle.RunOptions) (*report.Result, error)

// apply checks changes without a cluster, and then makes them.
func (a *app) apply(ctx context.Context, flags *changeFlags, changes ...lifecycle.Change) error {
	if err := lifecycle.Validate(a.catalog, changes); err != nil {
		return err
	}
	return a.change(ctx, flags, func(ctx context.Context, e engine, o lifecycle.RunOptions) (*report.Result, error) {
		return e.Apply(ctx, changes, o)
	})
}

// change runs an operation that changes clusters, and prints the result.
func (a *app) change(ctx context.Context, flags *changeFlags, do changeFunc) error {
	run := flags.run
	run.DryRun = run.DryRun || flags.printAddon
	if run.NoWait && flags.inWaves() {
		return usagef("--waves moves on only when a wave is proven, so it cannot go with --no-wait")
	}
	op := operation[report.Result]{
		do: func(ctx context.Context, e engine) (*report.Result, error) {
			result, err := do(ctx, e, run)
			if ctx.Err() != nil && err != nil && !run.DryRun {
				result = withStatus(ctx, e, result)
			}
			return result, err
		},
		succeeded: func(r *report.Result) bool {
			return r.Succeeded && (run.DryRun || !flags.inWaves() || !slices.ContainsFunc(r.Addons, unproven))
		},
		view: output.View[report.Result]{
			Text:     (*output.Text).Result,
			Summary:  output.ResultSummary,
			Findings: func(r *report.Result) []addon.Finding { return output.Gather(r.Addons).Findings },
			Whole:    run.DryRun,
		},
	}
	if flags.printAddon {
		return a.printAddons(ctx, flags, op)
	}
	return execute(ctx, a, flags.fleet, op)
}

func unproven(a report.Addon) bool { return a.Enabled && a.Phase != v1alpha1.PhaseReady }

// finalStatusTimeout bounds how long an interrupted command still takes.
const finalStatusTimeout = 5 * time.Second

// withStatus adds the status of the add-ons to the result of an interrupted operation, if it has none.
func withStatus(ctx context.Context, e engine, result *report.Result) *report.Result {
	if result != nil && len(result.Addons) > 0 {
		return result
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), finalStatusTimeout)
	defer cancel()
	status, err := e.Status(ctx, nil)
	if err != nil {
		return result
	}
	if result == nil {
		result = &report.Result{}
	}
	result.Addons = status.Addons
	return result
}

// printAddons gives stdout to the documents, and the plan to stderr.
func (a *app) printAddons(ctx context.Context, flags *changeFlags, op operation[report.Result]) error {
	switch {
	case flags.fleet.several():
		return usagef("--print-addon is for one cluster; name it with --context")
	case a.format == output.JSON:
		return usagef(`--print-addon prints YAML; for JSON, use --dry-run -o json and read "documents"`)
	}
	if err := a.refuseSlips(ctx, nil); err != nil {
		return err
	}
	result, _, err := executeOnOne(ctx, a, op)
	if result == nil {
		return err
	}
	plan := a.text(a.Err)
	plan.Result(result)
	if err := errors.Join(err, plan.Flush()); err != nil {
		return err
	}
	// After a change that was rolled back, the settings in force are still worth having.
	findings := output.Gather(result.Addons).Findings
	rolledBack := slices.ContainsFunc(findings, func(f addon.Finding) bool { return f.Code == addon.ChangeRolledBack })
	if !result.Succeeded && !rolledBack {
		return errReported
	}
	if err := output.Documents(a.Out, documentsOf(result, a.names())); err != nil || result.Succeeded {
		return err
	}
	return errReported
}

// documentsOf lists the AddonDefinitions and then the Addons with those names, without what the cluster added to them.
func documentsOf(result *report.Result, names []string) (documents []runtime.Object) {
	for _, d := range result.Definitions {
		if slices.Contains(names, d.Name) {
			clean := &v1alpha1.AddonDefinition{Spec: d.Spec}
			clean.APIVersion, clean.Kind, clean.Name = v1alpha1.GroupVersion.String(), v1alpha1.DefinitionKind, d.Name
			documents = append(documents, clean)
		}
	}
	for _, d := range result.Documents {
		if slices.Contains(names, d.Name) {
			clean := &v1alpha1.Addon{Spec: d.Spec}
			clean.APIVersion, clean.Kind, clean.Name = v1alpha1.GroupVersion.String(), v1alpha1.Kind, d.Name
			documents = append(documents, clean)
		}
	}
	return documents
}
