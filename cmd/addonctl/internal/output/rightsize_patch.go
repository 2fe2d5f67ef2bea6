package output

import (
	"fmt"

	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/rightsize/patch"
)

// Patch adds the snippets for charts, what was left, and then the diff. Git ignores all that stands before a diff.
func (t *Text) Patch(r *patch.Result) {
	for _, chart := range r.Charts {
		maker := "The Helm release " + chart.Release
		if chart.Addon != "" {
			maker = "The add-on " + chart.Addon
		}
		t.Heading(fmt.Sprintf("%s makes %s. In its values, give the container %s:", maker, chart.Object, chart.Container))
		t.block("  ", plain, chart.Snippet)
		for _, note := range chart.Notes {
			t.labelled("", cyan, "note:", note)
		}
	}
	t.Paragraph()
	for _, group := range ordered.Groups(r.Left, func(left patch.Left) string { return left.Why }) {
		var places []string
		for _, left := range group {
			places = append(places, left.String())
		}
		t.labelled("", yellow, "left:", phrase.Some(places)+": "+group[0].Why)
	}
	changes := 0
	for _, f := range r.Files {
		changes += len(f.Changes)
		t.patchNotes(f, r.Written)
	}
	t.Paragraph()
	switch requests, files := phrase.Count(changes, "request"), phrase.Count(len(r.Files), "file"); {
	case changes == 0:
		t.Line("No file needs a change.")
	case r.Written:
		t.Line("Changed %s in %s.", requests, files)
	default:
		t.Line("This would change %s in %s. Pass --write, or pipe it into git apply.", requests, files)
	}
	for _, f := range r.Files {
		// A diff must keep its tabs and line ends. YAML admits no other control character.
		t.buffer.WriteString("\n" + f.Diff)
	}
}

func (t *Text) patchNotes(f patch.File, written bool) {
	if f.UTF16 && !written {
		t.labelled("", cyan, "note:", f.Path+" is UTF-16, to which Git applies no diff; use --write")
	}
	for _, change := range f.Changes {
		for _, note := range change.Notes {
			t.labelled("", cyan, "note:", change.String()+": "+note)
		}
	}
}
