package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// past is an add-on's record with the revisions of its release, oldest first.
type past struct {
	def       *addon.Definition
	record    record.Record
	revisions []helm.Stored
}

func (c *Client) past(ctx context.Context, name string) (p past, err error) {
	p.def, err = find(c.catalog, name)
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
	var before map[string]any
	for i, r := range p.revisions {
		entry := report.Revision{
			Revision: r.Revision, Time: r.Time, By: cmp.Or(r.Note.By, "helm"), Reason: r.Note.Reason, Status: r.Status,
			Version: r.AppVersion, KubernetesVersion: r.Note.Kubernetes, Changed: []string{},
		}
		if p.failed(i) {
			entry.Status = "failed"
		}
		// The oldest revision that is kept has nothing to be compared with.
		if i > 0 || r.Revision == 1 {
			entry.Changed = append(entry.Changed, values.Changed(before, r.Values)...)
		}
		history, before = append(history, entry), r.Values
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
	kubernetes, err := observe.ServerVersion(ctx, c.cluster)
	if err != nil {
		return nil, c.engine.Explain(err)
	}
	constraint := cmp.Or(to.Note.Constraint, addon.AutoVersion)
	// Unless it is pinned, the next pass would undo the rollback.
	choice, err := upgrade.Choose(p.def, constraint, kubernetes, p.record.Applied.Version)
	if err != nil || choice.Version.Number != to.AppVersion {
		constraint = to.AppVersion
	}
	return c.run(ctx, o, engine.Job{Def: p.def, Request: desire.Request{
		Change: &desire.Change{Version: constraint, Values: values.Normalize(to.Values), Whole: true},
		Reason: "roll back to revision " + strconv.Itoa(to.Revision), Retry: true,
	}})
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
		return r.AppVersion == p.record.Applied.Version && len(values.Changed(values.Normalize(r.Values), p.record.Applied.Spec.Values)) == 0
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
