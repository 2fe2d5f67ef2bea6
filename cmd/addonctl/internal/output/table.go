package output

import (
	"cmp"
	"slices"
	"strings"
)

// cell is a place in a table, below its header.
type cell struct{ row, column int }

// Table adds aligned columns. One that is empty in every row is left out, and those that a terminal has no room for
// are wrapped, or go below their row. In a pipe each row is one line.
func (t *Text) Table(header []string, rows [][]string) { t.table(header, rows, nil) }

func (t *Text) table(header []string, rows [][]string, colors map[cell]color) {
	t.tableWithin(t.stream.Width, header, rows, colors)
}

const (
	columnGap = 2
	// narrowestColumn is the least room in which the last column is wrapped where it stands.
	narrowestColumn = 36
)

func (t *Text) tableWithin(limit int, header []string, rows [][]string, colors map[cell]color) {
	if len(rows) == 0 {
		return
	}
	var columns []int
	for column := range header {
		if slices.ContainsFunc(rows, func(row []string) bool { return row[column] != "" }) {
			columns = append(columns, column)
		}
	}
	lines, used, left := t.align(limit, columns, header, rows, colors)
	inPlace := len(left) == 1 && limit-used >= narrowestColumn
	if inPlace {
		lines[0] += t.stream.paint(faint, header[left[0]])
	}
	t.Paragraph()
	t.painted(lines[0])
	for i, row := range rows {
		if inPlace {
			t.hanging(lines[i+1], used, limit, cmp.Or(row[left[0]], "-"), colors[cell{i, left[0]}])
			continue
		}
		t.painted(lines[i+1])
		for _, column := range left {
			if lead := "  " + strings.ToLower(header[column]) + ": "; row[column] != "" {
				t.hanging(t.stream.paint(faint, lead), width(lead), limit, row[column], colors[cell{i, column}])
			}
		}
	}
}

// align lays out the header and the rows as far as they fit. It also returns the width used, and the columns that are left.
func (t *Text) align(limit int, columns []int, header []string, rows [][]string, colors map[cell]color) ([]string, int, []int) {
	lines, used := make([]string, len(rows)+1), 0
	for n, column := range columns {
		texts, widest := []string{header[column]}, width(header[column])
		for _, row := range rows {
			text := harmless(cmp.Or(row[column], "-"))
			texts, widest = append(texts, text), max(widest, width(text))
		}
		if limit >= narrowestProse && used > 0 && used+widest > limit {
			return lines, used, columns[n:]
		}
		used += widest + columnGap
		for i, text := range texts {
			c := faint
			if i > 0 {
				c = colors[cell{i - 1, column}]
			}
			lines[i] += t.stream.paint(c, text) + strings.Repeat(" ", widest-width(text)+columnGap)
		}
	}
	return lines, used, nil
}

// hanging adds a cell after a lead of that width, and indents its further lines as far.
func (t *Text) hanging(lead string, indent, limit int, text string, c color) {
	for _, line := range Wrap(harmless(text), limit-indent) {
		t.painted(lead + t.stream.paint(c, quoted(line)))
		lead = strings.Repeat(" ", indent)
	}
}
