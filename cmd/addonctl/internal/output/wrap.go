package output

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	narrowestProse = 30
	widestProse    = 110
)

// room is how wide prose may be after an indentation. Zero is no limit.
func (s Stream) room(indent int) int {
	if room := min(s.Width, widestProse) - indent; room >= narrowestProse {
		return room
	}
	return 0
}

func width(text string) int { return utf8.RuneCountInString(text) }

// Wrap breaks a line between its words. A word that is longer than the room stays whole.
func Wrap(text string, room int) []string {
	var lines []string
	var line strings.Builder
	used := 0
	for word := range strings.SplitAfterSeq(text, " ") {
		if room > 0 && used > 0 && used+width(strings.TrimSuffix(word, " ")) > room {
			lines, used = append(lines, strings.TrimRight(line.String(), " ")), 0
			line.Reset()
		}
		line.WriteString(word)
		used += width(word)
	}
	return append(lines, line.String())
}

// toCopy matches what only a command, a patch or YAML holds.
var toCopy = regexp.MustCompile(`^\s|[|$={}<>\\]| -`)

// wrapAroundCommand gives a command a line of its own, and wraps the words before it. It breaks nothing that may be copied.
func wrapAroundCommand(line string, room int) []string {
	at := printedCommand.FindStringIndex(line)
	switch {
	case at == nil && !toCopy.MatchString(line):
		return Wrap(line, room)
	case at != nil && strings.HasSuffix(line[:at[0]], ": "):
		return append(Wrap(line[:at[0]-1], room), line[at[0]:])
	}
	return []string{line}
}
