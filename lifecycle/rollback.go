package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/charts"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// Rollback makes an earlier revision's version and values the intent. Revision 0 is the last one that differs from
// what runs or, after a change was rolled back, the one that runs.
func (c *Client) Rollback(ctx context.Context, name string, revision int, o RunOptions) (*report.Result, error) {
	p, err := c.past(ctx, name)
	if err != nil {
		return nil, err
	}
	to, err := p.choose(revision)
	if err != nil {
		return nil, err
	}
	target, err := p.target(to)
	if err != nil {
		return nil, err
	}
	if barrier := p.record.Barrier; barrier.Bars(target.Version, target.Frozen.Chart) && !o.Force {
		force := fmt.Sprintf("addonctl rollback %s %d --force", shell.Quote(name), to.Revision)
		refusal := judge.Failure(name, addon.Finding{
			Code: addon.RollbackUnsafe, Severity: addon.Error, Object: desire.AddonRef(p.def),
			Message: fmt.Sprintf("going back to %s is unsafe, since %s", target.Version, barrier.Reason),
			Remedy:  "if that chart can work with the data as it is now: " + force,
		})
		return &report.Result{Steps: []report.Step{}, Addons: []report.Addon{refusal.Addon}, DryRun: o.DryRun}, nil
	}
	request := desire.Request{Reason: "roll back to revision " + strconv.Itoa(to.Revision), Retry: true, Revision: &target}
	if to.Note.Declared != nil {
		request.Definition = p.definitionOf(to.Note.Declared)
	}
	p.client, err = p.client.declare([]Change{{Name: name, Definition: request.Definition}})
	if err != nil {
		return nil, err
	}
	kubernetes, err := observe.ServerVersion(ctx, c.cluster)
	if err != nil {
		return nil, c.engine.Explain(err)
	}
	def, constraint := p.client.catalog.Find(name), cmp.Or(to.Note.Constraint, addon.AutoVersion)
	// Unless it is pinned, the next pass would undo the rollback.
	choice, err := upgrade.Choose(def, constraint, kubernetes, p.record.Applied.Version)
	if err != nil || choice.Version.Number != target.Version {
		constraint = target.Version
	}
	request.Change = &desire.Change{Version: constraint, Values: target.Spec.Values, Whole: true, Options: p.options(target.Spec)}
	return p.client.run(ctx, o, engine.Job{Def: def, Request: request})
}

func (p past) choose(revision int) (helm.Stored, error) {
	refuse := func(format string, a ...any) error { return &report.InputError{Message: fmt.Sprintf(format, a...)} }
	if p.record.Applied == nil || len(p.revisions) == 0 {
		return helm.Stored{}, refuse("%s is not installed, so it has no revisions; run: addonctl enable %s", p.def.Name, p.def.Name)
	}
	runs := func(r helm.Stored) bool {
		was, _ := p.target(r) // Rollback reports this error if the revision is chosen.
		is := p.record.Applied.Target
		return was.Version == is.Version && was.Frozen.Inputs == is.Frozen.Inputs &&
			len(record.Changed(was.Spec.Rendered(), is.Spec.Rendered())) == 0
	}
	var numbers []string
	for i, r := range slices.Backward(p.revisions) {
		if r.Revision == revision || revision == 0 && !p.failed(i) && runs(r) == (p.record.Rejected != nil) {
			return r, nil
		}
		numbers = slices.Insert(numbers, 0, strconv.Itoa(r.Revision))
	}
	if revision == 0 {
		return helm.Stored{}, refuse("%s has no earlier revision with other settings; see: addonctl history %s", p.def.Name, p.def.Name)
	}
	return helm.Stored{}, refuse("%s has no revision %d; it has %s", p.def.Name, revision, strings.Join(numbers, ", "))
}

// options returns the valuesFrom, patches and extra objects of an earlier spec. Any that it lacked is cleared.
func (p past) options(earlier record.Spec) (options v1alpha1.Options) {
	now := p.record.Accepted
	if p.record.Rejected != nil {
		now.Options = record.OptionsOver(p.record.Rejected.Spec.Options, now.Options)
	}
	options.ValuesFrom = orCleared(earlier.ValuesFrom, now.ValuesFrom)
	options.Patches = orCleared(earlier.Patches, now.Patches)
	options.ExtraObjects = orCleared(earlier.ExtraObjects, now.ExtraObjects)
	return options
}

func orCleared[T any](earlier, now []T) []T {
	if earlier == nil && len(now) > 0 {
		return []T{}
	}
	return earlier
}

// definitionOf returns the definition with an earlier revision's chart and values, or nil if the present one has them.
func (p past) definitionOf(earlier *helm.Declared) *v1alpha1.AddonDefinitionSpec {
	spec, row := p.def.Declared.DeepCopy(), earlier.Row
	spec.Values = earlier.Values
	if listed, found := p.def.Version(row.Version); !found || charts.Key(*listed.Declared) != charts.Key(row) {
		spec.Versions = slices.DeleteFunc(spec.Versions, func(other v1alpha1.ChartVersion) bool {
			return other.Version == row.Version || len(p.def.Declared.Versions) == 1
		})
		spec.Versions = append(spec.Versions, row)
	}
	if engine.SameDefinition(*spec, *p.def.Declared) {
		return nil
	}
	return spec
}
