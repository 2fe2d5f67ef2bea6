package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"addonctl.dev/addonctl/rightsize"
)

// Table is plain text in columns. A column that is empty in every row is not meant to be shown.
type Table struct {
	Header []string
	Rows   [][]string
	// Footnotes are what the marks [1], [2] and so on in the rows stand for.
	Footnotes []string

	numbers map[string]int
}

// Workloads has a row for each container. Workloads of which there is nothing to say are left to Tally.
func Workloads(r *rightsize.Report) *Table {
	t := &Table{
		Header:  []string{"Namespace", "Workload", "Verdict", "Pods", "History", "Container", "CPU", "Memory"},
		numbers: map[string]int{},
	}
	for i := range r.Workloads {
		w := &r.Workloads[i]
		if w.Verdict == rightsize.Unobserved && plainlyUnmeasured(w) {
			continue
		}
		lead := []string{"", w.Object.Kind + "/" + w.Object.Name, verdictWords[w.Verdict], strconv.Itoa(w.Replicas), history(w)}
		if len(r.Namespaces) > 1 {
			lead[0] = w.Object.Namespace
		}
		containers := running(w)
		for _, c := range containers {
			t.Rows = append(t.Rows, slices.Concat(lead, []string{c.Name, t.cell(w, c, rightsize.CPU), t.cell(w, c, rightsize.Memory)}))
		}
		if len(containers) == 0 {
			t.Rows = append(t.Rows, append(lead, "", "", ""))
		}
	}
	return t
}

// running leaves out the init containers, which get no advice, unless one was killed.
func running(w *rightsize.Workload) (containers []*rightsize.Container) {
	for i := range w.Containers {
		if c := &w.Containers[i]; !c.Init || len(c.Notes) > 0 {
			containers = append(containers, c)
		}
	}
	return containers
}

func (t *Table) cell(w *rightsize.Workload, c *rightsize.Container, name rightsize.Resource) string {
	var marks strings.Builder
	for _, remark := range remarks(w, c, name) {
		if t.numbers[remark] == 0 {
			t.Footnotes = append(t.Footnotes, remark)
			t.numbers[remark] = len(t.Footnotes)
		}
		fmt.Fprintf(&marks, " [%d]", t.numbers[remark])
	}
	return step(c, name) + marks.String()
}

// Namespaces has the totals of each namespace.
func Namespaces(r *rightsize.Report) *Table {
	t := &Table{Header: []string{
		"Namespace", "Workloads", "CPU requested", "CPU change", "Memory requested", "Memory change", "Requests freed a month",
	}}
	for _, n := range r.Namespaces {
		t.Rows = append(t.Rows, []string{
			n.Name, strconv.Itoa(n.Workloads),
			total(rightsize.CPU, n.Requested), change(rightsize.CPU, n.Total, n.Requested),
			total(rightsize.Memory, n.Requested), change(rightsize.Memory, n.Total, n.Requested), money(n.FreedPerMonth),
		})
	}
	return t
}

// Trimmed returns the header and the rows, without the columns that are empty in every row.
func (t *Table) Trimmed() [][]string {
	lines := make([][]string, len(t.Rows)+1)
	for column, title := range t.Header {
		if !slices.ContainsFunc(t.Rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		lines[0] = append(lines[0], title)
		for i, row := range t.Rows {
			lines[i+1] = append(lines[i+1], row[column])
		}
	}
	return lines
}
