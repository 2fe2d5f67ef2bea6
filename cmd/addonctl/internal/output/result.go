package output

import (
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Result adds the steps of an operation, its problems, and where the add-ons stand.
func (t *Text) Result(result *report.Result) {
	t.steps(result)
	t.Findings(Gather(result.Addons).Findings)
	t.Skipped(Gather(result.Addons).Skipped)
	t.addons(result.Addons)
	t.Paragraph()
	if !result.DryRun {
		t.savedBackups(result.Backups)
	}
	switch changes := Changes(result); {
	case result.DryRun && !result.Succeeded:
		t.Line("Dry run: the real run would not succeed. Nothing was changed.")
	case result.DryRun && changes > 0:
		t.Line("Dry run: %s planned. Nothing was changed.", phrase.Count(changes, "change"))
	case result.DryRun:
		t.Line("Dry run: nothing to change.")
	case result.Succeeded && changes == 0:
		t.Line("Nothing to change.")
	case !result.Succeeded:
		// After a rollback every row is Ready, so the table alone would read as a success.
		t.painted(t.stream.paint(red, failure(result)))
	}
	if m := result.Manager; m != nil && !m.Watching && m.Unknown == "" && !result.DryRun {
		t.Advice("No manager is watching, so nothing repairs this or follows the next cluster upgrade. To install one: %s",
			"addonctl manager install --push REGISTRY/addonctl")
	}
}

func failure(result *report.Result) string {
	started := func(a report.Addon) bool { return a.Phase != v1alpha1.PhaseBlocked }
	switch changes := Changes(result); {
	case changes > 0:
		return "Failed, after " + phrase.Count(changes, "change") + "."
	case len(result.Addons) > 0 && !slices.ContainsFunc(result.Addons, started):
		return "Blocked. Nothing was changed."
	}
	return "Failed." // A step that failed halfway is not counted, and may have written.
}

func (t *Text) savedBackups(ids []string) {
	switch len(ids) {
	case 0:
	case 1:
		t.Advice("Saved backup %s. To see it: addonctl backup show %s", ids[0], shell.Quote(ids[0]))
	default:
		t.Advice("Saved %d backups. To see them: addonctl backup list", len(ids))
	}
}

// Changes counts the steps that write.
func Changes(result *report.Result) int {
	changes := 0
	for _, step := range result.Steps {
		if step.Action != report.Wait && step.Action != report.Prove && step.Action != report.Keep {
			changes++
		}
	}
	return changes
}

// ResultSummary sums a result up in one line.
func ResultSummary(result *report.Result) string {
	changes := phrase.Count(Changes(result), "change")
	if result.DryRun {
		changes += " planned"
	}
	return strings.TrimSpace(Summary(result.Addons) + " (" + changes + ")")
}

func (t *Text) steps(result *report.Result) {
	var run stepRun
	section := ""
	flush := func() {
		if len(run) > 0 {
			for _, line := range run.lines(t.stream, "  ", 2) {
				t.painted(line)
			}
			if result.DryRun {
				t.diff(run[0].Diff)
			}
		}
		run = nil
	}
	for _, step := range result.Steps {
		if t.Shown != nil && t.Shown(step) {
			continue
		}
		// A plan is read before it is agreed to, so it hides nothing.
		if result.DryRun || !t.stream.Terminal || !run.continuedBy(step) {
			flush()
		}
		if step.Addon != section && step.Addon != "" {
			section = step.Addon
			t.Heading(section)
		}
		run = append(run, step)
	}
	flush()
}

func (t *Text) diff(diff string) {
	colors := map[byte]color{'+': green, '-': red, '@': cyan}
	for line := range strings.Lines(diff) {
		t.block("      ", colors[line[0]], line)
	}
}

// stepRun is steps in a row that can share one line.
type stepRun []report.Step

// routine actions only put addonctl's own objects in place. What adopts or deletes always gets a line of its own.
var routine = []report.Action{report.Create, report.Update, report.Restore}

func (r stepRun) continuedBy(step report.Step) bool {
	return len(r) > 0 && slices.Contains(routine, step.Action) &&
		r[0].Addon == step.Addon && r[0].Action == step.Action && r[0].Reason == step.Reason
}

var actionColors = map[report.Action]color{
	report.Delete: red, report.Uninstall: red, report.Retire: red, report.Withdraw: red, report.Stop: red,
	report.Adopt: yellow, report.Replace: yellow, report.Repair: yellow, report.RollBack: yellow, report.Recover: yellow,
	report.Hook: cyan, report.Keep: yellow,
	report.Wait: faint, report.Record: faint,
}

// lines start with a lead that takes that many columns. A reason that does not fit goes below its object.
func (r stepRun) lines(s Stream, lead string, columns int) []string {
	step := r[0]
	c, special := actionColors[step.Action]
	if !special {
		c = green
	}
	subject := objectName(step.Object)
	if len(r) > 1 {
		subject += fmt.Sprintf(" and %d more", len(r)-1)
	}
	if step.Object != (addon.ObjectRef{}) && step.Reason != "" {
		subject += ": "
	}
	gap := strings.Repeat(" ", max(len(report.Uninstall)-len(step.Action), 0)+1)
	first := lead + s.paint(c, string(step.Action)) + gap
	columns += len(step.Action) + len(gap)
	if s.room(columns) == 0 || columns+width(subject+step.Reason) <= s.Width {
		return []string{first + s.paint(plain, subject) + s.paint(faint, step.Reason)}
	}
	lines := []string{first + s.paint(plain, strings.TrimSuffix(subject, " "))}
	const indent = 2
	for _, line := range Wrap(harmless(step.Reason), s.room(columns+indent)) {
		if line != "" {
			lines = append(lines, strings.Repeat(" ", columns+indent)+s.paint(faint, quoted(line)))
		}
	}
	return lines
}
