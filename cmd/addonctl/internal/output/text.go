package output

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"addonctl.dev/addonctl/lifecycle/report"
)

// Text builds text for people, in paragraphs. Nothing is written before Flush.
type Text struct {
	stream Stream
	// Invocation makes the commands in remedies fit the way that addonctl was called.
	Invocation Invocation
	// Shown reports whether progress has already shown a step. It may be nil.
	Shown func(report.Step) bool

	buffer strings.Builder
	gap    bool
}

// NewText starts a text for a stream.
func NewText(stream Stream, invocation Invocation) *Text {
	return &Text{stream: stream, Invocation: invocation}
}

// Flush writes what has been built.
func (t *Text) Flush() error {
	_, err := io.WriteString(t.stream, t.buffer.String())
	t.buffer.Reset()
	return err
}

// Paragraph puts an empty line between what came before and what comes next, if there is both.
func (t *Text) Paragraph() { t.gap = t.buffer.Len() > 0 }

// Line adds one line.
func (t *Text) Line(format string, args ...any) {
	t.painted(t.stream.paint(plain, fmt.Sprintf(format, args...)))
}

// Sentence adds words that hold no command, and wraps them.
func (t *Text) Sentence(format string, args ...any) { t.prose("", fmt.Sprintf(format, args...)) }

// Heading starts a paragraph with a line that stands out.
func (t *Text) Heading(text string) {
	t.Paragraph()
	t.painted(t.stream.paint(bold, text))
}

// Error adds a failure that has no finding.
func (t *Text) Error(message string) { t.labelled("", red, "error:", message) }

// labelled adds text that may hold commands, with its first line after a label.
func (t *Text) labelled(indent string, c color, label, text string) {
	hanging := strings.Repeat(" ", len(indent+label)+1)
	first, rest, _ := strings.Cut(t.fitted(text, len(hanging)), "\n")
	t.painted(indent + t.stream.paint(c, label) + " " + t.stream.paint(plain, first))
	t.block(hanging, plain, rest)
}

// Advice adds a line that holds a command.
func (t *Text) Advice(format string, args ...any) {
	t.block("", plain, t.fitted(fmt.Sprintf(format, args...), 0))
}

// fitted wraps the words around the commands in a text, and adapts the commands.
func (t *Text) fitted(text string, indent int) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if room := t.stream.room(indent); room > 0 && width(t.Invocation.adapt(line)) > room {
			lines = append(lines, wrapAroundCommand(line, room)...)
		} else {
			lines = append(lines, line)
		}
	}
	return t.Invocation.adapt(strings.Join(lines, "\n"))
}

func (t *Text) painted(line string) {
	if t.gap {
		t.buffer.WriteByte('\n')
		t.gap = false
	}
	t.buffer.WriteString(strings.TrimRight(line, " "))
	t.buffer.WriteByte('\n')
}

// label matches a line that starts as one of addonctl's own does.
var label = regexp.MustCompile(`(?i)^[\s\p{Z}\p{Cf}]*(fix|error|warning|info|skipped):`)

// mostLines is more than a list of a fleet's clusters needs.
const mostLines = 2000

// block adds text of several lines.
func (t *Text) block(indent string, c color, text string) {
	lines := slices.Collect(strings.Lines(text))
	if len(lines) > mostLines {
		const kept = 20
		lines = append(lines[:kept], fmt.Sprintf("[%d more lines]", len(lines)-kept))
	}
	for _, line := range lines {
		t.painted(indent + t.stream.paint(c, quoted(strings.TrimRight(line, "\r\n"))))
	}
}

// quoted marks a line that could pass for a label.
func quoted(line string) string {
	if label.MatchString(line) {
		return "> " + line
	}
	return line
}

// prose is one paragraph, which may be wrapped. Commands are never prose, so that they can be copied.
func (t *Text) prose(indent, text string) {
	t.block(indent, plain, strings.Join(Wrap(harmless(text), t.stream.room(len(indent))), "\n"))
}
