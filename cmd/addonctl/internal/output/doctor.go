package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/folder"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/phrase"
)

// Diagnosis adds what is broken, then what could not be checked, and folds the healthy into the last line.
// The scope says what was examined, such as "the cluster".
func (t *Text) Diagnosis(d *doctor.Diagnosis, scope string) {
	if d.Explanation != nil {
		t.explanation(d.Objects[0], d.Explanation)
	}
	t.Findings(foldAlike(d.Findings))
	if d.Explanation == nil {
		t.unexplained(d.Objects)
	}
	t.skippedChecks(d.Skipped)
	t.input(d.Input)
	t.Paragraph()
	switch {
	case d.Explanation != nil:
	case len(d.Objects) == 0:
		t.Line("Saw no VPA or HPA in %s (%s).", scope, coverage(d.Report))
	default:
		t.Line("In %s: %s (%s).", scope, DiagnosisSummary(d), coverage(d.Report))
	}
}

// coverage counts the skipped checks too, so that one that could not run never reads as passed.
func coverage(r addon.Report) string {
	text, checks := Tally(r.Findings), len(checksOnly(r.Skipped))
	if checks > 0 {
		text += fmt.Sprintf("; checks skipped: %d", checks)
	}
	if unread := len(r.Skipped) - checks; unread > 0 {
		text += fmt.Sprintf("; files and folders skipped: %d", unread)
	}
	return text
}

func checksOnly(skipped []addon.Skipped) []addon.Skipped {
	return slices.DeleteFunc(slices.Clone(skipped), func(s addon.Skipped) bool { return s.Code == doctor.InputUnread })
}

// input adds what could not be read, and counts the rest unless it was all plain manifests.
func (t *Text) input(tally *folder.Tally) {
	if tally == nil || tally.Overlays+tally.Charts+tally.PassedOver+len(tally.Unread) == 0 {
		return
	}
	t.Paragraph()
	for _, alike := range ordered.Groups(tally.Unread, func(u folder.Unread) string { return u.Why }) {
		var paths []string
		for _, u := range alike {
			paths = append(paths, u.Path)
		}
		t.painted(t.stream.paint(faint, "skipped:") + " " + t.stream.paint(plain, phrase.First(5, paths)+": "+alike[0].Why))
	}
	t.Line("Found %s, %s and %s. Passed over %s.", phrase.Count(tally.Files, "manifest file"),
		phrase.Count(tally.Overlays, "overlay"), phrase.Count(tally.Charts, "chart"), phrase.Count(tally.PassedOver, "other file"))
}

// DiagnosisSummary counts the healthy objects: "198 of 200 VPAs and 3 of 3 HPAs are healthy".
func DiagnosisSummary(d *doctor.Diagnosis) string {
	var parts []string
	for _, group := range ordered.Groups(d.Objects, func(o doctor.Object) string { return o.Kind }) {
		total := phrase.Count(len(group), shortKind(group[0].Kind))
		healthy := slices.DeleteFunc(group, func(o doctor.Object) bool { return o.State != doctor.Healthy })
		parts = append(parts, fmt.Sprintf("%d of %s", len(healthy), total))
	}
	if len(parts) == 0 {
		return "no VPA or HPA"
	}
	return strings.Join(parts, " and ") + " healthy"
}

func shortKind(kind string) string {
	return cmp.Or(map[string]string{"VerticalPodAutoscaler": "VPA", "HorizontalPodAutoscaler": "HPA"}[kind], kind)
}

// someObjects names the first few objects, and counts the rest.
func someObjects[T any](objects []T, ref func(T) addon.ObjectRef) string {
	var names []string
	for _, object := range objects {
		short := ref(object)
		short.Kind = shortKind(short.Kind)
		names = append(names, short.String())
	}
	return phrase.First(5, names)
}

// foldAlike shows once the findings that differ in nothing but their object, as those about an absent API do.
func foldAlike(findings []addon.Finding) (folded []addon.Finding) {
	withoutObject := func(f addon.Finding) addon.Finding {
		f.Object, f.File, f.Line = addon.ObjectRef{}, "", 0
		return f
	}
	for _, group := range ordered.Groups(findings, withoutObject) {
		first, others := group[0], group[1:]
		if len(others) > 0 {
			first.Message += "\nThe same for " + someObjects(others, func(f addon.Finding) addon.ObjectRef { return f.Object }) + "."
			first.Detail = strings.TrimSpace(first.Detail + "\n" + otherPlaces(others))
		}
		folded = append(folded, first)
	}
	return folded
}

func otherPlaces(findings []addon.Finding) string {
	var places []string
	for _, f := range findings {
		if f.File != "" {
			places = append(places, fmt.Sprintf("also at %s:%d\n", f.File, f.Line))
		}
	}
	return strings.Join(ordered.Distinct(places), "")
}

// unexplained adds the objects that are not healthy and have no finding of their own.
func (t *Text) unexplained(objects []doctor.Object) {
	ref := func(o doctor.Object) addon.ObjectRef { return o.ObjectRef }
	for _, group := range ordered.Groups(objects, func(o doctor.Object) string { return string(o.State) + o.Reason }) {
		switch group[0].State {
		case doctor.Blocked:
			t.Line("blocked by %s: %s", group[0].Reason, someObjects(group, ref))
		case doctor.Unclear:
			t.Line("unclear: %s: %s", someObjects(group, ref), group[0].Reason)
		}
	}
}

// skippedChecks names each check once, since one reason is enough to know that it did not run in full.
func (t *Text) skippedChecks(skipped []addon.Skipped) {
	var first []addon.Skipped
	for _, group := range ordered.Groups(checksOnly(skipped), func(s addon.Skipped) addon.Code { return s.Code }) {
		first = append(first, group[0])
	}
	t.Skipped(first)
}

var objectColors = map[doctor.State]color{doctor.Healthy: green, doctor.Faulty: red, doctor.Blocked: red, doctor.Unclear: yellow}

func (t *Text) explanation(object doctor.Object, e *doctor.Explanation) {
	state := string(object.State)
	if object.Reason != "" {
		state += " (" + object.Reason + ")"
	}
	t.painted(t.stream.paint(bold, object.String()+":") + " " + t.stream.paint(objectColors[object.State], state))
	for _, field := range [][2]string{{"target", e.Target}, {"mode", e.Mode}, {"replicas", e.Replicas}} {
		if field[1] != "" {
			t.Line("  %-10s%s", field[0], field[1])
		}
	}
	t.Paragraph()
	t.block("  ", plain, e.Owners)
	var requests, metrics [][]string
	for _, r := range e.Requests {
		requests = append(requests, []string{r.Container, r.Resource, cmp.Or(r.Request, "none"), r.Target, r.Lower, cmp.Or(r.Upper, r.Note)})
	}
	t.Table([]string{"CONTAINER", "RESOURCE", "REQUEST", "TARGET", "LOWER", "UPPER"}, requests)
	for _, m := range e.Metrics {
		metrics = append(metrics, []string{m.Name, m.Type, cmp.Or(m.Current, "<unknown>"), m.Target})
	}
	t.Table([]string{"METRIC", "TYPE", "NOW", "TARGET"}, metrics)
	t.Paragraph()
	t.prose("", e.Next)
}
