package output

import (
	"cmp"
	"slices"
	"strings"
)

// cell is a place in a table, below its header.
type cell struct{ row, column int }

// Table adds aligned columns. One that is empty in every row is left out.
func (t *Text) Table(header []string, rows [][]string) { t.table(header, rows, nil) }

func (t *Text) table(header []string, rows [][]string, colors map[cell]color) {
	if len(rows) == 0 {
		return
	}
	lines := make([]string, len(rows)+1)
	for column, title := range header {
		if !slices.ContainsFunc(rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		texts, widest := []string{title}, width(title)
		for _, row := range rows {
			text := harmless(cmp.Or(row[column], "-"))
			texts, widest = append(texts, text), max(widest, width(text))
		}
		for i, text := range texts {
			c := faint
			if i > 0 {
				c = colors[cell{i - 1, column}]
			}
			lines[i] += t.stream.paint(c, text) + strings.Repeat(" ", widest-width(text)+2)
		}
	}
	t.Paragraph()
	for _, line := range lines {
		t.painted(line)
	}
}
