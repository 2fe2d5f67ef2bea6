package output

import (
	"cmp"
	"slices"
	"strings"
)

type cell struct {
	text  string
	color color
}

func cells(texts ...string) []cell {
	row := make([]cell, len(texts))
	for i, text := range texts {
		row[i].text = text
	}
	return row
}

// Table adds aligned columns. One that is empty in every row is left out.
func (t *Text) Table(header []string, rows [][]string) {
	converted := make([][]cell, len(rows))
	for i, row := range rows {
		converted[i] = cells(row...)
	}
	t.table(header, converted)
}

func (t *Text) table(header []string, rows [][]cell) {
	if len(rows) == 0 {
		return
	}
	lines := make([]string, len(rows)+1)
	for column, title := range header {
		if !slices.ContainsFunc(rows, func(row []cell) bool { return row[column].text != "" }) {
			continue
		}
		entries := []cell{{title, faint}}
		widest := width(title)
		for _, row := range rows {
			entry := cell{harmless(cmp.Or(row[column].text, "-")), row[column].color}
			entries, widest = append(entries, entry), max(widest, width(entry.text))
		}
		for i, entry := range entries {
			lines[i] += t.stream.paint(entry.color, entry.text) + strings.Repeat(" ", widest-width(entry.text)+2)
		}
	}
	t.Paragraph()
	for _, line := range lines {
		t.painted(line)
	}
}
