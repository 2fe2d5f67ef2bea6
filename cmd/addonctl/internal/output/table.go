package output

import (
	"cmp"
	"slices"
	"strings"
)

// cell is a place in a table, below its header.
type cell struct{ row, column int }

// Table adds aligned columns. One that is empty in every row is left out, and those that a terminal has no room for
// go below their row. In a pipe each row is one line.
func (t *Text) Table(header []string, rows [][]string) { t.table(header, rows, nil) }

func (t *Text) table(header []string, rows [][]string, colors map[cell]color) {
	t.tableWithin(t.stream.Width, header, rows, colors)
}

const columnGap = 2

func (t *Text) tableWithin(limit int, header []string, rows [][]string, colors map[cell]color) {
	if len(rows) == 0 {
		return
	}
	lines := make([]string, len(rows)+1)
	used, column := 0, 0
	for ; column < len(header); column++ {
		if !slices.ContainsFunc(rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		texts, widest := []string{header[column]}, width(header[column])
		for _, row := range rows {
			text := harmless(cmp.Or(row[column], "-"))
			texts, widest = append(texts, text), max(widest, width(text))
		}
		if limit >= narrowestProse && used > 0 && used+widest > limit {
			break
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
	t.Paragraph()
	t.painted(lines[0])
	for i, row := range rows {
		t.painted(lines[i+1])
		for below := column; below < len(header); below++ {
			t.overflow(limit, header[below], row[below], colors[cell{i, below}])
		}
	}
}

// overflow adds a cell below its row, after its column's name.
func (t *Text) overflow(limit int, title, text string, c color) {
	if text == "" {
		return
	}
	lead := "  " + strings.ToLower(title) + ": "
	for _, line := range wrap(harmless(text), limit-width(lead)) {
		t.painted(t.stream.paint(faint, lead) + t.stream.paint(c, quoted(line)))
		lead = strings.Repeat(" ", width(lead))
	}
}
