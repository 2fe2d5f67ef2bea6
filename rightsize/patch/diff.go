package patch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// contextLines is how many unchanged lines stand around a change, as in Git.
const contextLines = 3

// replacement gives the old lines from first up to end, counted from 0, other lines.
type replacement struct {
	first, end int
	lines      []string
}

// diff writes a unified diff that git apply and patch -p1 take. It follows the edits, and so compares no lines.
func diff(path, text string, edits []edit) string {
	old := slices.Collect(strings.Lines(text))
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", diffName("a/", path), diffName("b/", path))
	grown := 0
	for rest := replacements(text, old, edits); len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].first-rest[count-1].end <= 2*contextLines {
			count++
		}
		grown += writeHunk(&out, old, rest[:count], grown)
		rest = rest[count:]
	}
	return out.String()
}

// replacements widens edits, which are in order, to whole lines.
func replacements(text string, old []string, edits []edit) (all []replacement) {
	starts := make([]int, len(old)+1)
	for i, line := range old {
		starts[i+1] = starts[i] + len(line)
	}
	lineOf := func(offset int) int {
		next, _ := slices.BinarySearch(starts, offset+1)
		return min(next, len(old)) - 1
	}
	for len(edits) > 0 {
		r, count := replacement{first: lineOf(edits[0].start)}, 0
		for ; count == 0 || count < len(edits) && lineOf(edits[count].start) <= r.end; count++ {
			r.end = lineOf(edits[count].end) + 1
		}
		r.lines = slices.Collect(strings.Lines(splice(text, starts[r.first], starts[r.end], edits[:count])))
		// New lines are written at the end of one that stays.
		for r.first < r.end && len(r.lines) > 0 && r.lines[0] == old[r.first] {
			r.first, r.lines = r.first+1, r.lines[1:]
		}
		all, edits = append(all, r), edits[count:]
	}
	return all
}

// writeHunk returns by how many lines the hunk makes the file grow.
func writeHunk(out *strings.Builder, old []string, changes []replacement, grownBefore int) (grown int) {
	var body strings.Builder
	write := func(mark string, lines []string) {
		for _, line := range lines {
			body.WriteString(mark + line)
			if !strings.HasSuffix(line, "\n") {
				body.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	first, end := max(0, changes[0].first-contextLines), min(len(old), changes[len(changes)-1].end+contextLines)
	at := first
	for _, r := range changes {
		write(" ", old[at:r.first])
		write("-", old[r.first:r.end])
		write("+", r.lines)
		at, grown = r.end, grown+len(r.lines)-(r.end-r.first)
	}
	write(" ", old[at:end])
	fmt.Fprintf(out, "@@ -%d,%d +%d,%d @@\n%s", first+1, end-first, first+1+grownBefore, end-first+grown, body.String())
	return grown
}

// diffName spells a path as Git does, from the working directory if the file is below it.
func diffName(prefix, path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	name := prefix + strings.TrimPrefix(filepath.ToSlash(filepath.Clean(path)), "/")
	switch quoted := strconv.Quote(name); {
	case quoted != `"`+name+`"`:
		return quoted
	case strings.Contains(name, " "):
		return name + "\t"
	default:
		return name
	}
}
