package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/phrase"
)

var severityColors = map[addon.Severity]color{addon.Error: red, addon.Warning: yellow, addon.Info: cyan}

func gravestFirst(findings []addon.Finding) []addon.Finding {
	return slices.SortedStableFunc(slices.Values(findings), addon.BySeverity)
}

// Findings adds each finding with its cause and its cure, the gravest first. One that repeats is shown once.
func (t *Text) Findings(findings []addon.Finding) {
	for _, f := range ordered.Distinct(gravestFirst(findings)) {
		t.Paragraph()
		t.painted(t.stream.paint(severityColors[f.Severity], string(f.Severity)+":") + " " +
			t.stream.paint(bold, string(f.Code)) + "  " + t.stream.paint(plain, objectName(f.Object)))
		if f.File != "" {
			t.painted("  " + t.stream.paint(faint, fmt.Sprintf("at %s:%d", f.File, f.Line)))
		}
		t.prose("  ", f.Message)
		t.block("    ", faint, f.Detail)
		if f.Remedy != "" {
			t.labelled("  ", green, "fix:", f.Remedy)
		}
	}
	t.Paragraph()
}

// Skipped adds the checks that could not run, one line for each reason.
func (t *Text) Skipped(skipped []addon.Skipped) {
	t.Paragraph()
	for _, group := range ordered.Groups(ordered.Distinct(skipped), func(s addon.Skipped) string { return s.Why }) {
		var codes []string
		for _, s := range group {
			codes = append(codes, string(s.Code))
		}
		t.labelled("", faint, "skipped:", harmless(strings.Join(codes, ", ")+": "+group[0].Why))
	}
}

// Tally counts findings by severity: "1 error, 2 warnings".
func Tally(findings []addon.Finding) string {
	nouns := map[addon.Severity]string{addon.Error: "error", addon.Warning: "warning", addon.Info: "note"}
	var parts []string
	for _, group := range ordered.Groups(gravestFirst(findings), func(f addon.Finding) addon.Severity { return f.Severity }) {
		parts = append(parts, phrase.Count(len(group), nouns[group[0].Severity]))
	}
	return cmp.Or(strings.Join(parts, ", "), "no findings")
}

// split separates what needs attention from what is only worth knowing.
func split(findings []addon.Finding) (problems, notes []addon.Finding) {
	for _, f := range findings {
		if f.Severity == addon.Info {
			notes = append(notes, f)
		} else {
			problems = append(problems, f)
		}
	}
	return problems, notes
}

func objectName(object addon.ObjectRef) string { return strings.TrimSpace(object.String()) }
