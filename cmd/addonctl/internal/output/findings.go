package output

import (
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
)

var (
	severities     = []addon.Severity{addon.Error, addon.Warning, addon.Info}
	severityColors = map[addon.Severity]color{addon.Error: red, addon.Warning: yellow, addon.Info: cyan}
)

func gravestFirst(findings []addon.Finding) []addon.Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b addon.Finding) int {
		return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
	})
}

// Findings adds each finding with its cause and its cure, the gravest first. One that repeats is shown once.
func (t *Text) Findings(findings []addon.Finding) {
	shown := map[addon.Finding]bool{}
	for _, f := range gravestFirst(findings) {
		if shown[f] {
			continue
		}
		shown[f] = true
		t.Paragraph()
		t.painted(t.stream.paint(severityColors[f.Severity], string(f.Severity)+":") + " " +
			t.stream.paint(bold, string(f.Code)) + "  " + t.stream.paint(plain, objectName(f.Object)))
		t.prose("  ", f.Message)
		t.block("    ", faint, f.Detail)
		if f.Remedy != "" {
			first, rest, _ := strings.Cut(t.Invocation.adapt(f.Remedy), "\n")
			t.painted("  " + t.stream.paint(green, "fix:") + " " + t.stream.paint(plain, first))
			t.block("       ", plain, rest)
		}
	}
	t.Paragraph()
}

// Skipped adds the checks that could not run, one line for each reason.
func (t *Text) Skipped(skipped []addon.Skipped) {
	var reasons []string
	codes := map[string][]string{}
	for _, s := range skipped {
		if codes[s.Why] == nil {
			reasons = append(reasons, s.Why)
		}
		if !slices.Contains(codes[s.Why], string(s.Code)) {
			codes[s.Why] = append(codes[s.Why], string(s.Code))
		}
	}
	t.Paragraph()
	for _, why := range reasons {
		t.painted(t.stream.paint(faint, "skipped:") + " " + t.stream.paint(plain, strings.Join(codes[why], ", ")+": "+why))
	}
}

// Tally counts findings by severity: "1 error, 2 warnings".
func Tally(findings []addon.Finding) string {
	totals := map[addon.Severity]int{}
	for _, f := range findings {
		totals[f.Severity]++
	}
	var parts []string
	for i, noun := range []string{"error", "warning", "note"} {
		if total := totals[severities[i]]; total > 0 {
			parts = append(parts, count(total, noun))
		}
	}
	if len(parts) == 0 {
		return "no findings"
	}
	return strings.Join(parts, ", ")
}

// split parts what needs attention from what is only worth knowing.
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
