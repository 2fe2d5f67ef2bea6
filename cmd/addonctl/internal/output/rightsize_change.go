package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Observed adds the result of rightsize observe.
func (t *Text) Observed(s *report.Sizing) {
	var rows [][]string
	for _, w := range s.With(report.Created, report.Retargeted) {
		rows = append(rows, []string{w.Object.Namespace, w.Object.Kind + "/" + w.Object.Name, w.VPA, outcomeText(w.Outcome, s.DryRun)})
	}
	t.Table([]string{"NAMESPACE", "WORKLOAD", "VPA", "RESULT"}, rows)
	t.outcomes(s, report.LeftOut, report.Failed)
	t.Findings(s.Findings)
	if len(s.Workloads) == 0 {
		t.Line("No workload was found.")
		return
	}
	t.Line("%s.", tally(s, map[report.Outcome]string{report.Unchanged: "observed already"}))
	if len(rows) > 0 && !s.DryRun {
		t.Advice("The first recommendations come within minutes, and reductions after a week: addonctl rightsize report")
	}
}

// ResizePlan adds what rightsize apply would do.
func (t *Text) ResizePlan(s *report.Sizing) {
	for _, w := range s.With(report.Planned) {
		heading := w.Object.String()
		if w.Mode != "" {
			heading += fmt.Sprintf(": the VPA %s gets the mode %s", w.VPA, w.Mode)
		}
		t.Heading(heading)
		t.sizingDetails(w)
	}
	t.outcomes(s, report.InGit, report.LeftOut)
	t.Findings(s.Findings)
	if len(s.Workloads) == 0 {
		t.Line("No workload was found.")
		return
	}
	t.Line("%s.", tally(s, map[report.Outcome]string{report.Planned: "to change"}))
}

// Resized adds the result of rightsize apply, whose plan has been shown.
func (t *Text) Resized(s, plan *report.Sizing) {
	for _, w := range s.With(report.Applied) {
		t.painted(t.stream.paint(green, "applied:") + " " + t.stream.paint(plain, w.Object.String()+". "+w.Reason))
	}
	// Each workload is planned again at its turn, and may drop out then.
	planned := map[addon.ObjectRef]bool{}
	for _, w := range plan.With(report.Planned) {
		planned[w.Object] = true
	}
	taken := slices.DeleteFunc(slices.Clone(s.Workloads), func(w report.SizedWorkload) bool { return !planned[w.Object] })
	t.outcomes(&report.Sizing{Workloads: taken}, report.Unchanged, report.InGit, report.LeftOut, report.SteppedBack, report.Failed)
	t.Paragraph()
	t.Line("%s.", tally(s, nil))
	if len(s.With(report.SteppedBack)) > 0 && len(s.With(report.Planned)) > 0 {
		t.Line("Run the command again for the rest. It leaves out what was stepped back.")
	}
}

// Undone adds the result of rightsize undo.
func (t *Text) Undone(s *report.Sizing) {
	t.outcomes(s, report.Restored, report.Removed, report.Unchanged, report.InGit, report.Failed)
	t.Paragraph()
	if len(s.Workloads) == 0 {
		t.Line("There is nothing to undo.")
		return
	}
	t.Line("%s.", tally(s, nil))
}

var outcomeWords = map[report.Outcome]string{
	report.LeftOut: "left out", report.InGit: "in Git", report.Planned: "not started", report.SteppedBack: "stepped back",
	report.Removed: "left without a VPA",
}

var outcomeColors = map[report.Outcome]color{
	report.Restored: green, report.Removed: green, report.LeftOut: yellow, report.InGit: cyan, report.SteppedBack: red, report.Failed: red,
}

func outcomeText(outcome report.Outcome, dryRun bool) string {
	text := cmp.Or(outcomeWords[outcome], strings.ToLower(string(outcome)))
	switch outcome {
	case report.Created, report.Retargeted, report.Restored, report.Removed:
		if dryRun {
			return "to be " + text
		}
	}
	return text
}

// tally counts the workloads by outcome. A command may have its own words for some.
func tally(s *report.Sizing, words map[report.Outcome]string) string {
	var parts []string
	for _, group := range ordered.Groups(s.Workloads, func(w report.SizedWorkload) report.Outcome { return w.Outcome }) {
		outcome := group[0].Outcome
		parts = append(parts, fmt.Sprint(len(group), " ", cmp.Or(words[outcome], outcomeText(outcome, s.DryRun))))
	}
	return phrase.Count(len(s.Workloads), "workload") + ": " + strings.Join(parts, ", ")
}

// outcomes adds the workloads that have one of the outcomes. Those of which the same is said share a paragraph.
func (t *Text) outcomes(s *report.Sizing, outcomes ...report.Outcome) {
	said := func(w report.SizedWorkload) string {
		return fmt.Sprint(w.Reason, w.Remedy, w.Mode, w.Patch, w.Requests, w.Pods)
	}
	for _, outcome := range outcomes {
		for _, group := range ordered.Groups(s.With(outcome), said) {
			var names []string
			for _, w := range group {
				names = append(names, w.Object.String())
			}
			t.Paragraph()
			t.painted(t.stream.paint(outcomeColors[outcome], outcomeText(outcome, s.DryRun)+":") + " " + t.stream.paint(bold, phrase.Some(names)))
			if outcome == report.Restored {
				t.Line("  The mode is %s.", group[0].Mode)
			}
			t.sizingDetails(group[0])
		}
	}
}

var podActions = map[report.PodAction]string{
	report.InPlace: "resize in place", report.Evict: "evict", report.Blocked: "blocked", report.Stay: "no change now",
}

func (t *Text) sizingDetails(w report.SizedWorkload) {
	t.prose("  ", w.Reason)
	for _, r := range w.Requests {
		line := fmt.Sprintf("  %s %s: %s -> %s", r.Container, r.Resource, cmp.Or(r.From, "none"), r.To)
		if r.LeftOut != "" {
			line = fmt.Sprintf("  %s %s: left out, since %s", r.Container, r.Resource, r.LeftOut)
		}
		if r.Note != "" {
			line += " (" + r.Note + ")"
		}
		t.Line("%s", line)
	}
	for _, group := range ordered.Groups(w.Pods, func(p report.PodChange) string { return string(p.Action) + p.Why }) {
		var names []string
		for _, pod := range group {
			names = append(names, pod.Name)
		}
		line := fmt.Sprintf("  %s: %s", podActions[group[0].Action], phrase.Some(names))
		if group[0].Why != "" {
			line += " (" + group[0].Why + ")"
		}
		t.Line("%s", line)
	}
	if w.Remedy != "" {
		t.labelled("  ", green, "fix:", w.Remedy)
	}
	t.block("    ", plain, w.Patch)
}
