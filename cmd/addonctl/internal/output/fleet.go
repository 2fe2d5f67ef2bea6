package output

import (
	"fmt"
	"strconv"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/lifecycle/fleet"
)

// View says how one kind of result is shown.
type View[T any] struct {
	// Text renders the result of one cluster.
	Text func(*Text, *T)
	// Summary and Findings fill a cluster's row in a fleet.
	Summary  func(*T) string
	Findings func(*T) []addon.Finding
	// Whole has each cluster of a fleet shown in full, as a plan must be.
	Whole bool
}

// Fleet is the result of one command on several clusters.
type Fleet[T any] struct {
	Clusters  []Cluster[T] `json:"clusters"`
	Succeeded bool         `json:"succeeded"`
}

// Cluster is what became of one cluster.
type Cluster[T any] struct {
	Context string      `json:"context"`
	Wave    int         `json:"wave,omitempty"`
	State   fleet.State `json:"state"`
	// Result is what the command prints for one cluster.
	Result *T     `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
	// Findings explain Error, where they can.
	Findings []addon.Finding `json:"findings"`
}

// NewFleet gathers outcomes.
func NewFleet[T any](outcomes []fleet.Outcome[*T]) *Fleet[T] {
	f := &Fleet[T]{Succeeded: true}
	for _, o := range outcomes {
		c := Cluster[T]{Context: o.Cluster, Wave: o.Wave, State: o.State, Result: o.Result, Findings: findingsOf(o.Err)}
		if o.Err != nil {
			c.Error = phrase.Message(o.Err.Error())
		}
		f.Clusters, f.Succeeded = append(f.Clusters, c), f.Succeeded && o.State == fleet.Succeeded
	}
	return f
}

var stateColors = map[fleet.State]color{fleet.Succeeded: green, fleet.Failed: red, fleet.Skipped: faint}

// Render adds the problems of each cluster, and then a row for each.
func (f *Fleet[T]) Render(t *Text, view View[T]) {
	totals := map[fleet.State]int{}
	rows, colors := make([][]string, len(f.Clusters)), map[cell]color{}
	for i, c := range f.Clusters {
		totals[c.State]++
		rows[i], colors[cell{i, 2}] = c.render(t, view), stateColors[c.State]
	}
	t.table([]string{"CONTEXT", "WAVE", "STATE", "RESULT", "PROBLEMS"}, rows, colors)
	var parts []string
	for _, state := range []fleet.State{fleet.Failed, fleet.Skipped, fleet.Succeeded} {
		if totals[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", totals[state], state))
		}
	}
	t.Paragraph()
	t.Line("%s: %s.", phrase.Count(len(f.Clusters), "cluster"), strings.Join(parts, ", "))
	if totals[fleet.Skipped] > 0 {
		t.Line("Skipped clusters were not touched. The same command, run again, carries on.")
	}
}

func (c Cluster[T]) render(t *Text, view View[T]) (row []string) {
	outer := t.Invocation
	t.Invocation.Context = c.Context
	defer func() { t.Invocation = outer }()

	row = []string{c.Context, "", string(c.State), "", ""}
	if c.Wave > 0 {
		row[1] = strconv.Itoa(c.Wave)
	}
	var problems []addon.Finding
	if c.Result != nil {
		row[3] = view.Summary(c.Result)
		problems, _ = split(view.Findings(c.Result))
	}
	row[4] = codes(append(gravestFirst(problems), c.Findings...))

	whole := view.Whole && c.Result != nil
	if whole || c.Error != "" || len(problems) > 0 {
		t.Heading("== " + c.Context)
	}
	if whole {
		view.Text(t, c.Result)
	} else {
		t.Findings(problems)
	}
	t.Findings(c.Findings)
	if c.Error != "" && len(c.Findings) == 0 {
		t.Error(c.Error)
	}
	return row
}

func codes(findings []addon.Finding) string {
	var names []string
	for _, f := range findings {
		names = append(names, string(f.Code))
	}
	return strings.Join(ordered.Distinct(names), ", ")
}
