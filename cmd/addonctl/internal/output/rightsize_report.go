package output

import (
	"strings"

	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/rightsize"
	"addonctl.dev/addonctl/rightsize/export"
)

// Sizes adds a right-sizing report. where names its scope in words, and flags as rightsize observe takes it.
func (t *Text) Sizes(r *rightsize.Report, where, flags string) {
	t.exported(export.Workloads(r))
	t.exported(export.Namespaces(r))
	t.Findings(r.Findings)
	for _, why := range r.Unread {
		t.labelled("", faint, "skipped:", why)
	}
	t.Paragraph()
	t.Sentence("In %s: %s.", where, export.Tally(r))
	unobserved := r.Count(rightsize.Unobserved)
	if unobserved+r.Count(rightsize.Unmeasured) < len(r.Workloads) {
		t.prose("", export.Outcome(r))
		t.prose("", export.Worth(r))
		t.prose("", export.Blind)
	}
	if unobserved > 0 {
		t.Advice("For the %s without a VPA, run: addonctl rightsize observe %s", phrase.Count(unobserved, "workload"), flags)
	}
}

func (t *Text) exported(table *export.Table) {
	header := make([]string, len(table.Header))
	for i, title := range table.Header {
		header[i] = strings.ToUpper(title)
	}
	t.Table(header, table.Rows)
	t.Paragraph()
	for i, footnote := range table.Footnotes {
		t.Sentence("[%d] %s", i+1, footnote)
	}
}
