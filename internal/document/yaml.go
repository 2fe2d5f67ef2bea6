package document

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// lines hands out the lines of one YAML document at a time. A marker in the first column always ends a document.
type lines struct {
	*reader
	in     *bufio.Reader
	line   []byte
	number int
	// again makes next stay on the current line.
	again, ended bool
	err          error
}

// next moves to the next line of the file.
func (l *lines) next() bool {
	if l.again {
		l.again = false
		return true
	}
	l.line = l.line[:0]
	l.number++
	for !l.ended {
		part, err := l.in.ReadSlice('\n')
		l.line = append(l.line, part...)
		switch {
		case len(l.line) > l.limits.Document:
			l.err, l.ended = l.tooLarge(l.number), true
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF):
			l.ended = true
		case err != nil:
			l.err, l.ended = l.readError(err), true
		}
		break
	}
	// Files that were joined with cat keep their marks.
	l.line = bytes.TrimPrefix(l.line, byteOrderMark)
	if l.err == nil && !utf8.Valid(l.line) {
		l.err, l.ended = l.notUTF8(l.number), true
	}
	return l.err == nil && len(l.line) > 0
}

func (r *reader) notUTF8(line int) error {
	return r.errorAt(line, "this is not UTF-8 or UTF-16 text; save the file as UTF-8")
}

// nextInDocument is next, but stops before a line that starts another document.
func (l *lines) nextInDocument() bool {
	if !l.next() {
		return false
	}
	l.again = startsWord(l.line, "---")
	return !l.again && !startsWord(l.line, "...")
}

func startsWord(line []byte, word string) bool {
	rest, found := bytes.CutPrefix(line, []byte(word))
	return found && (len(rest) == 0 || strings.IndexByte(jsonSpace, rest[0]) >= 0)
}

func (r *reader) readYAML(text io.Reader) error {
	l := &lines{reader: r, in: bufio.NewReaderSize(text, 64<<10)}
	for l.next() {
		// The parser knows only the directive of YAML 1.1, and no directive changes what we read.
		if startsWord(l.line, "%YAML") || startsWord(l.line, "...") {
			continue
		}
		if err := l.readDocument(); err != nil {
			return err
		}
	}
	return l.err
}

// readDocument reads the document that starts on the current line.
func (l *lines) readDocument() error {
	text, first := bytes.Clone(l.line), l.number
	for l.nextInDocument() {
		if text = append(text, l.line...); len(text) > min(wholeUpTo, l.limits.Document) {
			return l.streamList(text, first)
		}
	}
	if l.err != nil {
		return l.err
	}
	if string(bytes.TrimSpace(text)) == "---" {
		return nil // Starting a parser costs far more than an empty document is worth.
	}
	return l.parse(text, first, l.emitUnresolved)
}

func (r *reader) emitUnresolved(node *yaml.Node) error {
	node, err := r.resolve(node, 0, nil)
	if err != nil {
		return err
	}
	return r.emit(node, typeMeta{})
}

// expansion is how much each byte of input adds to the allowance.
const expansion = 16

// parse hands on each document of a text that starts on the line first of the file.
func (r *reader) parse(text []byte, first int, each func(*yaml.Node) error) error {
	r.allowance += expansion * len(text)
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return r.syntaxError(err, text, first)
		}
		walk(&root, func(node *yaml.Node) { node.Line += first - 1 })
		if err := each(root.Content[0]); err != nil {
			return err
		}
	}
}

func walk(node *yaml.Node, visit func(*yaml.Node)) {
	visit(node)
	for _, child := range node.Content {
		walk(child, visit)
	}
}

// The parser's errors have no type: their text is the only place that holds the line.
var syntaxPattern = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// noBreakSpace looks like a space, and comes with text that was copied from a web page.
const (
	noBreakSpace     = "\u00a0"
	noBreakSpaceHelp = "this line has a non-breaking space, as text from a web page may; replace it with a plain space"
)

// lookAlikes are the causes of syntax errors that an editor does not show.
var lookAlikes = []struct {
	pattern *regexp.Regexp
	help    string
}{
	{regexp.MustCompile(`(?m)^ *\t[ \t]*[^\s#]`), "this line is indented with a tab; YAML takes only spaces"},
	{regexp.MustCompile(`(?m)^ *(-|[^\s#]+:)?` + noBreakSpace), noBreakSpaceHelp},
}

func (r *reader) syntaxError(err error, text []byte, first int) error {
	parts := syntaxPattern.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	line = max(line, 1)
	for _, cause := range lookAlikes {
		if found := cause.pattern.FindIndex(text); found != nil {
			if at := 1 + bytes.Count(text[:found[0]], []byte("\n")); at >= line-1 && at <= line+1 {
				return r.errorAt(first+at-1, "%s", cause.help)
			}
		}
	}
	return r.errorAt(first+line-1, "not valid YAML or JSON: %.200s", parts[2])
}
