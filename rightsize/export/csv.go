package export

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"addonctl.dev/addonctl/rightsize"
)

var csvHeader = []string{
	"context", "namespace", "kind", "name", "verdict", "replicas", "vpa", "mode", "history_days", "confidence", "container",
	"cpu_request_millis", "cpu_target_millis", "cpu_advice_millis", "cpu_withheld", "cpu_notes",
	"memory_request_bytes", "memory_target_bytes", "memory_advice_bytes", "memory_withheld", "memory_notes",
	"workload_cpu_change_millis", "workload_memory_change_bytes",
}

const csvMoney = "workload_requests_freed_per_month"

// CSV writes a row for each container. A workload's totals are in its first row only, so that their columns add up.
func CSV(w io.Writer, clusters []Cluster) error {
	clusters = slices.DeleteFunc(slices.Clone(clusters), func(c Cluster) bool { return c.Report == nil })
	header := csvHeader
	if len(clusters) > 0 && clusters[0].Report.FreedPerMonth != nil {
		header = slices.Concat(header, []string{csvMoney})
	}
	rows := [][]string{header}
	for _, c := range clusters {
		for i := range c.Report.Workloads {
			for _, row := range csvRows(c.Context, &c.Report.Workloads[i]) {
				rows = append(rows, row[:len(header)])
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func csvRows(context string, w *rightsize.Workload) (rows [][]string) {
	lead := []string{
		csvText(context), csvText(w.Object.Namespace), csvText(w.Object.Kind), csvText(w.Object.Name), string(w.Verdict),
		strconv.Itoa(w.Replicas), csvText(w.VPA), csvText(w.Mode), decimals(w.HistoryDays, 1), string(w.Confidence),
	}
	totals := []string{strconv.FormatInt(w.Total.CPUMillis, 10), strconv.FormatInt(w.Total.MemoryBytes, 10), money(w.FreedPerMonth)}
	containers := w.Containers
	if len(containers) == 0 {
		containers = []rightsize.Container{{}}
	}
	for i := range containers {
		c := &containers[i]
		cpu, memory := csvResource(c, rightsize.CPU), csvResource(c, rightsize.Memory)
		rows = append(rows, slices.Concat(lead, []string{csvText(c.Name)}, cpu, memory, totals))
		totals = make([]string, len(totals))
	}
	return rows
}

func csvResource(c *rightsize.Container, name rightsize.Resource) []string {
	number := func(amounts rightsize.Amounts) string {
		if amount, set := amounts[name]; set {
			return strconv.FormatInt(amount, 10)
		}
		return ""
	}
	notes := c.NotesOn(name)
	return []string{
		number(c.Requests), number(c.Target), number(c.Advice), csvText(c.Withheld[name].Message), csvText(strings.Join(notes, ". ")),
	}
}

// csvText puts an apostrophe before what a spreadsheet would run as a formula.
func csvText(text string) string {
	text = oneLine(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
