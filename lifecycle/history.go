package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// past is an add-on's record with the revisions of its release, oldest first.
type past struct {
	client    *Client
	def       *addon.Definition
	record    record.Record
	revisions []helm.Stored
}

func (c *Client) past(ctx context.Context, name string) (p past, err error) {
	p.client, err = c.knowing(ctx, name)
	if err != nil {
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

// changed lists the settings that differ between two revisions. It leaves out the keys that valuesFrom has read, which may be secret.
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

// target returns what a revision was deployed for. It refuses one that Helm made if its values may hold secrets.
func (p past) target(r helm.Stored) (record.Target, error) {
	if r.Note.Format == 0 && (!p.def.BuiltIn() || len(p.record.Accepted.ValuesFrom) > 0) {
		return record.Target{}, &report.InputError{Message: fmt.Sprintf(
			"Helm made revision %d, so nothing says which of its values are secret; set what you need with: addonctl update %s --set KEY=VALUE",
			r.Revision, shell.Quote(p.def.Name))}
	}
	return observe.TargetOf(p.def, p.record.Accepted, r.Note, r.AppVersion, r.Values, r.Digest)
}

// failed reports whether a revision did not work. In format 1 only the note of the next one says so.
func (p past) failed(i int) bool {
	return p.revisions[i].Status == "failed" || i+1 < len(p.revisions) && p.revisions[i+1].Note.TakesBack
}
