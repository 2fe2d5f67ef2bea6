package output

import "addonctl.dev/addonctl/upgrade"

// Upgrade adds what stands in the way of a cluster upgrade, what it would change, and the conclusion.
func (t *Text) Upgrade(result *upgrade.Result) {
	t.Findings(result.Findings)
	t.Skipped(result.Skipped)
	var rows [][]string
	for _, move := range result.Addons {
		then := move.Then
		if then == move.Now && then != "" {
			then += " (stays)"
		}
		rows = append(rows, []string{move.Name, move.Constraint, move.Now, then})
	}
	t.Table([]string{"ADD-ON", "CONSTRAINT", "NOW", "ON " + result.To}, rows)
	if len(result.Images) > 0 {
		t.Heading("If you use a mirror, copy these images first:")
		for _, image := range result.Images {
			t.Line("  %s", image)
		}
	}
	conclusion := "no blocker was found"
	if result.Blocked() {
		conclusion = "blocked"
	}
	t.Paragraph()
	t.Sentence("Kubernetes %s to %s: %s (%s).", result.From, result.To, conclusion, coverage(result.Report))
}

// UpgradeSummary sums an upgrade check up in one line.
func UpgradeSummary(result *upgrade.Result) string {
	summary := "Kubernetes " + result.From + " to " + result.To
	for _, move := range result.Addons {
		if move.Now != move.Then && move.Now != "" {
			summary += ", " + move.Name + " " + move.Now + " to " + move.Then
		}
	}
	return summary
}
