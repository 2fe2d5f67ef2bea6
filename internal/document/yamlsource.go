package document

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// yamlSource feeds the decoder one line at a time, and holds each document to the limits.
//
// The decoder builds a whole document in memory, at about 18 times its size, and a cluster's dump is one List.
// So in a large file each item of a List is made a document of its own, by a marker line before it.
type yamlSource struct {
	*reader
	lines   *bufio.Scanner
	pending bytes.Buffer
	err     error
	// number is that of the current line. The current document or item began on the line start, and has that size.
	number, start, size int
	// suspect is the last line with a likely fault that the decoder's message would not name.
	suspect *Error

	part listPart
	// indent is that of the items' dashes.
	indent int
	// first is the line of the file at which the decoder began, and markers holds its numbers for the lines that were added.
	first   int
	markers []int
	// paused ends the decoder's input at the start of a document.
	paused bool
}

// listPart says where in a document the current line is.
type listPart int

const (
	beforeContent listPart = iota
	beforeItems
	atItemsKey
	inItems
	// pastItems also stands for the rest of a document that is no List.
	pastItems
)

// These tags mark the pieces of a List that was cut: its emptied items field, each item, and the fields after the items.
const (
	cutTag  = "!addonctl/cut"
	itemTag = "!addonctl/item"
	restTag = "!addonctl/rest"
)

func (r *reader) newYAMLSource(text io.Reader) *yamlSource {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, r.limits.Document)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		length, _, err := bufio.ScanLines(data, atEOF)
		if length == 0 {
			return 0, nil, err
		}
		return length, data[:length], err // The line keeps its ending.
	})
	return &yamlSource{reader: r, lines: lines, start: 1}
}

func (s *yamlSource) Read(buffer []byte) (int, error) {
	for s.pending.Len() == 0 && s.err == nil {
		s.number++
		switch {
		case s.lines.Scan():
			s.err = s.add(bytes.TrimPrefix(s.lines.Bytes(), []byte("\uFEFF"))) // Files that were joined with cat keep their marks.
		case errors.Is(s.lines.Err(), bufio.ErrTooLong):
			s.err = s.tooLarge(s.number)
		case s.lines.Err() != nil:
			s.err = s.readError(s.lines.Err())
		default:
			return 0, io.EOF
		}
	}
	switch {
	case s.err != nil:
		return 0, s.err
	case s.paused:
		return 0, io.EOF
	}
	return s.pending.Read(buffer)
}

// linesPerDecoder is when a new decoder takes over. One keeps a record of every comment that it has read.
const linesPerDecoder = 10_000

// resume readies the source for a new decoder.
func (s *yamlSource) resume() *yaml.Decoder {
	s.first, s.markers, s.paused = s.start, nil, false
	return yaml.NewDecoder(s)
}

func (s *yamlSource) add(line []byte) error {
	if isNotText(line) {
		return s.notUTF8(s.number)
	}
	s.noteSuspect(line)
	if startsWord(line, "%YAML") || startsWord(line, "...") {
		line = []byte("---\n") // The decoder knows only YAML 1.1, which has another directive, and wants "---" after "...".
	}
	content, startsDocument := line, startsWord(line, "---")
	if startsDocument {
		s.start, s.size, content = s.number, 0, line[len("---"):]
	}
	switch {
	case s.part == beforeContent && isBlank(content):
		line = []byte("\n") // An empty document then costs the decoder nothing.
	case startsDocument:
		s.part, s.paused = beforeItems, s.number-s.first > linesPerDecoder
		if isBlank(content) {
			s.part = beforeContent
		}
	case s.large && !isBlank(line):
		line = s.cutList(line)
	default:
		s.part = max(s.part, beforeItems)
	}
	s.pending.Write(line)
	s.allowance += expansion * len(line)
	s.size += len(line)
	if s.size > s.limits.Document {
		return s.tooLarge(s.start)
	}
	return nil
}

// isBlank reports whether a line holds at most a comment. A file whose lines end in CR alone is one line here.
func isBlank(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#' && bytes.IndexByte(line, '\r') < 0
}

func startsWord(line []byte, word string) bool {
	rest, found := bytes.CutPrefix(line, []byte(word))
	return found && (len(rest) == 0 || strings.IndexByte(jsonSpace, rest[0]) >= 0)
}

var itemsKey = regexp.MustCompile(`^["']?items["']?:\s*(#.*\s*)?$`)

// cutList adds a marker if the line starts a new piece of a List, and returns the line that the decoder gets.
func (s *yamlSource) cutList(line []byte) []byte {
	content := bytes.TrimLeft(line, " ")
	indent := len(line) - len(content)
	s.part = max(s.part, beforeItems)
	switch {
	case s.part == beforeItems && startsWord(line, "kind:") && !bytes.Contains(line, []byte("List")):
		s.part = pastItems
	case s.part == beforeItems && indent == 0 && itemsKey.Match(line):
		s.part = atItemsKey
		return []byte("items: " + cutTag + "\n")
	case startsWord(content, "-") && (s.part == atItemsKey || s.part == inItems && indent == s.indent):
		s.part, s.indent = inItems, indent
		s.mark(itemTag)
	case s.part == atItemsKey:
		s.part = pastItems
	case s.part == inItems && indent == 0:
		s.part = pastItems
		s.mark(restTag)
	}
	return line
}

func (s *yamlSource) mark(tag string) {
	s.pending.WriteString("--- " + tag + "\n")
	s.markers = append(s.markers, s.number-s.first+1+len(s.markers))
	s.start, s.size = s.number, 0
}

// fileLine turns a line of the decoder into that of the file.
func (s *yamlSource) fileLine(line int) int {
	added, _ := slices.BinarySearch(s.markers, line)
	return s.first - 1 + line - added
}

func (s *yamlSource) renumber(node *yaml.Node) {
	node.Line = s.fileLine(node.Line)
	for _, child := range node.Content {
		s.renumber(child)
	}
}

// noBreakSpace looks like a space, and comes with text that was copied from a web page.
const (
	noBreakSpace     = "\u00a0"
	noBreakSpaceHelp = "this line has a non-breaking space, as text from a web page may; replace it with a plain space"
)

var (
	tabIndent          = regexp.MustCompile(`^ *\t[ \t]*[^\s#]`)
	noBreakSpaceIndent = regexp.MustCompile(`^ *(-|[^\s#]+:)?` + noBreakSpace)
)

func (s *yamlSource) noteSuspect(line []byte) {
	switch {
	case bytes.HasPrefix(line, []byte("```")):
		s.suspect = &Error{File: s.file, Line: s.number, Message: "this line is a fence of Markdown; remove the lines with ```"}
	case bytes.IndexByte(line, '\t') >= 0 && tabIndent.Match(line):
		s.suspect = &Error{File: s.file, Line: s.number, Message: "this line is indented with a tab; YAML takes only spaces"}
	case bytes.Contains(line, []byte(noBreakSpace)) && noBreakSpaceIndent.Match(line):
		s.suspect = &Error{File: s.file, Line: s.number, Message: noBreakSpaceHelp}
	}
}
