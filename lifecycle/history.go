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
	"addonctl.dev/addonctl/internal/values"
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

// past is an add-on's record with the revisions of its release, oldest first.
type past struct {
	client    *Client
	def       *addon.Definition
	record    record.Record
	revisions []helm.Stored
}

func (c *Client) past(ctx context.Context, name string) (p past, err error) {
	if p.client, err = c.knowing(ctx, name); err != nil {
		return p, err
	}
	p.def, err = find(p.client.catalog, name)
	if err != nil {
		return p, err
	}
	if err := c.engine.Reach(ctx); err != nil {
		return p, err
	}
	p.record, err = c.engine.Record(ctx, p.def)
	if err == nil {
		namespace := record.Spec{}.Over(p.record.Accepted).Namespace
		p.revisions, err = helm.History(c.cluster, helm.Name{Namespace: namespace, Name: p.def.Release()})
	}
	return p, c.engine.Explain(err)
}

// History lists the last ten revisions of an add-on, oldest first.
func (c *Client) History(ctx context.Context, name string) ([]report.Revision, error) {
	p, err := c.past(ctx, name)
	history := []report.Revision{}
	var before helm.Stored
	for i, r := range p.revisions {
		entry := report.Revision{
			Revision: r.Revision, Time: r.Time, By: cmp.Or(r.Note.By, "helm"), Reason: r.Note.Reason, Status: r.Status,
			Version: p.version(r), KubernetesVersion: r.Note.Kubernetes, Changed: []string{},
		}
		if !p.def.BuiltIn() && r.Note.Format == 0 {
			// Helm's description of a failure may quote what it wrote.
			entry.Reason, _, _ = strings.Cut(entry.Reason, ":")
		}
		if p.failed(i) {
			entry.Status = "failed"
		}
		// The oldest revision that is kept has nothing to be compared with.
		if i > 0 || r.Revision == 1 {
			entry.Changed = append(entry.Changed, p.changed(before, r)...)
		}
		history, before = append(history, entry), r
	}
	return history, err
}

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
	if p.client, err = p.client.declare([]Change{{Name: name, Definition: request.Definition}}); err != nil {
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

// changed names no key of what valuesFrom has read.
func (p past) changed(before, after helm.Stored) []string {
	was, _ := p.target(before) // A revision that Helm made has no spec of its own.
	is, _ := p.target(after)
	if len(was.Spec.ValuesFrom)+len(is.Spec.ValuesFrom) == 0 && (after.Note.Format > 0 || len(p.record.Accepted.ValuesFrom) == 0) {
		return slices.Concat(values.Changed(before.Values, after.Values),
			record.Changed(record.Spec{Options: was.Spec.Rendered().Options}, record.Spec{Options: is.Spec.Rendered().Options}))
	}
	keys := record.Changed(was.Spec.Rendered(), is.Spec.Rendered())
	if len(keys) == 0 && after.Note.Format > 0 && len(values.Changed(before.Values, after.Values)) > 0 {
		return []string{"valuesFrom"}
	}
	return keys
}

func (p past) version(r helm.Stored) string {
	if !p.def.BuiltIn() && r.Note.Declared == nil {
		return r.ChartVersion
	}
	return r.AppVersion
}

// target refuses a revision whose values may hold what must not reach the Addon.
func (p past) target(r helm.Stored) (record.Target, error) {
	if r.Note.Format == 0 && (!p.def.BuiltIn() || len(p.record.Accepted.ValuesFrom) > 0) {
		return record.Target{}, &report.InputError{Message: fmt.Sprintf(
			"Helm made revision %d, so nothing says which of its values are secret; set what you need with: addonctl update %s",
			r.Revision, shell.Quote(p.def.Name))}
	}
	return observe.TargetOf(p.def, p.record.Accepted, r.Note, r.AppVersion, r.Values, r.Digest)
}

// options are those that shape the render, as an earlier spec had them. One that it lacked is cleared.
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

// failed reports whether a revision did not work. In format 1 only the note of the next one says so.
func (p past) failed(i int) bool {
	return p.revisions[i].Status == "failed" || i+1 < len(p.revisions) && p.revisions[i+1].Note.TakesBack
}

func (p past) choose(revision int) (helm.Stored, error) {
	refuse := func(format string, a ...any) error { return &report.InputError{Message: fmt.Sprintf(format, a...)} }
	if p.record.Applied == nil || len(p.revisions) == 0 {
		return helm.Stored{}, refuse("%s is not installed, so it has no revisions; run: addonctl enable %s", p.def.Name, p.def.Name)
	}
	runs := func(r helm.Stored) bool {
		was, _ := p.target(r) // What cannot be gone back to is refused once it is chosen.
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
