package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/phrase"
)

// InputUnread is the code under which a file or a folder that could not be read or built is listed as skipped.
const InputUnread addon.Code = "InputUnread"

// ExamineAll examines the snapshots of one input, and gives each finding and object from a file its file and line.
func ExamineAll(snapshots []*snapshot.Snapshot, namespace string) Diagnosis {
	var all merged
	for _, s := range snapshots {
		all.add(s, Examine(s, namespace))
	}
	return all.end(snapshots)
}

// ExplainAll is Explain for the snapshots of one input. The object must be written in one place.
func ExplainAll(snapshots []*snapshot.Snapshot, key snapshot.Key) (Diagnosis, error) {
	var all merged
	var explanation *Explanation
	var refusal error
	for _, s := range snapshots {
		d, err := Explain(s, key)
		if err == nil {
			all.add(s, d)
			explanation = cmp.Or(explanation, d.Explanation)
		} else if refusal == nil || s.Knows(key.Kind, "") {
			refusal = err
		}
	}
	d := all.end(snapshots)
	if len(d.Objects) == 0 {
		return Diagnosis{}, refusal
	}
	if len(d.Objects) > 1 {
		var places []string
		for _, o := range d.Objects {
			places = append(places, fmt.Sprintf("%s (namespace %s)", cmp.Or(o.Build, o.File), o.Namespace))
		}
		return Diagnosis{}, fmt.Errorf("the %s %s is in %s; choose one with -f or -n", key.Kind.Name(), key.Name, phrase.Some(places))
	}
	d.Explanation = explanation
	return d, nil
}

// merged gathers the diagnoses of several snapshots.
type merged struct {
	findings []snapshot.Fault
	objects  []Object
	// skipped holds the checks of the snapshots that have objects, and idle those of the others.
	skipped, idle []addon.Skipped
}

func (m *merged) add(s *snapshot.Snapshot, d Diagnosis) {
	origins, builds := map[addon.ObjectRef]snapshot.Origin{}, map[addon.Finding]string{}
	for meta := range s.All() {
		if meta.Origin != nil {
			origins[meta.Ref()] = *meta.Origin
		}
	}
	for _, fault := range s.Files.Faults {
		builds[fault.Finding] = fault.Build
	}
	written := manifestsIn(s)
	for _, f := range d.Findings {
		build := builds[f]
		f.Remedy = written.reword(f.Remedy)
		if origin := origins[f.Object]; f.File == "" {
			f.File, f.Line, build = origin.File, origin.Line, origin.Build
		}
		m.findings = append(m.findings, snapshot.Fault{Finding: f, Build: build})
	}
	for _, o := range d.Objects {
		origin := origins[o.ObjectRef]
		o.File, o.Line, o.Build = origin.File, origin.Line, origin.Build
		m.objects = append(m.objects, o)
	}
	if len(d.Objects) > 0 {
		m.skipped = append(m.skipped, d.Skipped...)
	} else if m.idle == nil {
		m.idle = d.Skipped
	}
}

func (m *merged) end(snapshots []*snapshot.Snapshot) Diagnosis {
	d := Diagnosis{Report: addon.Report{Findings: []addon.Finding{}, Skipped: m.skippedChecks(snapshots)}, Objects: []Object{}}
	// A fault in a base is one finding, however many overlays show it.
	for _, alike := range ordered.Groups(m.findings, func(f snapshot.Fault) addon.Finding { return f.Finding }) {
		d.Findings = append(d.Findings, withBuilds(alike))
	}
	slices.SortStableFunc(d.Findings, addon.BySeverity)
	// An object that several snapshots share has the worst of its states.
	rank := []State{Healthy, Unclear, Blocked, Faulty}
	byState := func(a, b Object) int { return slices.Index(rank, a.State) - slices.Index(rank, b.State) }
	for _, same := range ordered.Groups(m.objects, func(o Object) Object { o.State, o.Reason = "", ""; return o }) {
		d.Objects = append(d.Objects, slices.MaxFunc(same, byState))
	}
	if tally := snapshots[0].Files.Tally; !snapshots[0].Live && tally.Files+tally.Overlays+tally.Charts+len(tally.Unread) > 0 {
		d.Input = &tally
	}
	for _, unread := range snapshots[0].Files.Tally.Unread {
		d.Skipped = append(d.Skipped, addon.Skipped{Code: InputUnread, Why: unread.Path + ": " + unread.Why})
	}
	return d
}

// skippedChecks does not say that the input lacks a kind if another snapshot has it.
func (m *merged) skippedChecks(snapshots []*snapshot.Snapshot) []addon.Skipped {
	skipped := m.skipped
	if len(m.objects) == 0 {
		skipped = m.idle
	}
	skipped = append([]addon.Skipped{}, ordered.Distinct(skipped)...)
	if len(snapshots) == 1 {
		return skipped
	}
	untrue := map[string]bool{}
	for _, s := range snapshots {
		for meta := range s.All() {
			untrue[s.Why(meta.Kind)] = !s.Live
		}
	}
	return slices.DeleteFunc(skipped, func(s addon.Skipped) bool { return untrue[s.Why] })
}

func withBuilds(alike []snapshot.Fault) addon.Finding {
	var builds []string
	for _, f := range alike {
		if f.Build != "" {
			builds = append(builds, f.Build)
		}
	}
	f := alike[0].Finding
	if len(builds) > 0 {
		f.Detail = strings.TrimLeft(strings.TrimRight(f.Detail, "\n")+"\nas built from "+phrase.Some(ordered.Distinct(builds)), "\n")
	}
	return f
}
