package document

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// wholeUpTo is the size up to which a document is parsed in one piece. A larger List is read item by item.
const wholeUpTo = mebibyte

// reader reads one file.
type reader struct {
	file   string
	limits Limits
	visit  func(Document) error
	// allowance is how many more bytes aliases may expand to. It grows with the input, so that the work stays linear.
	allowance int
}

// Read visits the documents of one stream, which has that name in documents and errors.
func Read(name string, stream io.Reader, limits Limits, visit func(Document) error) error {
	r := &reader{file: name, limits: limits, visit: visit, allowance: 2 * mebibyte}
	text := asUTF8(&cappedReader{stream: stream, left: limits.File})
	head, err := io.ReadAll(io.LimitReader(text, wholeUpTo+1))
	if err != nil {
		return r.readError(err)
	}
	whole := len(head) <= wholeUpTo
	all := io.MultiReader(bytes.NewReader(head), text)
	switch {
	case !isJSON(head, whole):
		return r.readYAML(all)
	case whole:
		return r.readWholeJSON(head)
	}
	return r.streamJSON(all)
}

// isJSON tells JSON from YAML in flow style, and from JSON objects with "---" or comments between them.
func isJSON(head []byte, whole bool) bool {
	if start := bytes.TrimLeft(head, jsonSpace); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return false
	}
	for decoder := json.NewDecoder(bytes.NewReader(head)); ; {
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return errors.Is(err, io.EOF) || !whole && errors.Is(err, io.ErrUnexpectedEOF)
		}
	}
}

var byteOrderMark = []byte("\uFEFF")

// asUTF8 drops a byte order mark and decodes UTF-16, which without a mark shows by the zero in its first character.
func asUTF8(stream io.Reader) io.Reader {
	buffered := bufio.NewReader(stream)
	start, _ := buffered.Peek(len(byteOrderMark))
	order := unicode.LittleEndian
	switch {
	case bytes.Equal(start, byteOrderMark):
		_, _ = buffered.Discard(len(start))
		return buffered
	case len(start) < 2:
		return buffered
	case start[0] == 0xFE && start[1] == 0xFF, start[0] == 0 && start[1] != 0:
		order = unicode.BigEndian
	case start[0] == 0xFF && start[1] == 0xFE, start[0] != 0 && start[1] == 0:
	default:
		return buffered
	}
	return transform.NewReader(buffered, unicode.UTF16(order, unicode.UseBOM).NewDecoder())
}

var errFileTooLarge = errors.New("file too large")

type cappedReader struct {
	stream io.Reader
	left   int64
}

func (c *cappedReader) Read(buffer []byte) (int, error) {
	n, err := c.stream.Read(buffer)
	if c.left -= int64(n); c.left < 0 {
		return 0, errFileTooLarge
	}
	return n, err
}

func (r *reader) errorAt(line int, format string, args ...any) error {
	return &Error{File: r.file, Line: line, Message: fmt.Sprintf(format, args...)}
}

func (r *reader) readError(err error) error {
	if errors.Is(err, errFileTooLarge) {
		return r.errorAt(0, "the input is larger than %s; split it into several files", size(r.limits.File))
	}
	return fileError(r.file, err)
}

func (r *reader) tooLarge(line int) error {
	return r.errorAt(line, "this document is larger than %s, the limit for one object", size(int64(r.limits.Document)))
}

func (r *reader) tooDeep(line int) error {
	return r.errorAt(line, "maps and lists nest more than %d deep", r.limits.Depth)
}

func (r *reader) duplicate(key string, line, first int) error {
	return r.errorAt(line, "duplicate key %.80q, first given on line %d; keep one of them", key, first)
}

func size(count int64) string {
	if count%mebibyte == 0 {
		return fmt.Sprintf("%d MiB", count/mebibyte)
	}
	return fmt.Sprintf("%d bytes", count)
}

// typeMeta is what the items of a typed list, such as a PodList, take from it.
type typeMeta struct{ apiVersion, kind string }

func (t typeMeta) isList() bool { return strings.HasSuffix(t.kind, "List") }

func (t typeMeta) ofItems() typeMeta {
	if t.kind == "List" || !t.isList() {
		return typeMeta{}
	}
	return typeMeta{t.apiVersion, strings.TrimSuffix(t.kind, "List")}
}

func typeOf(node *yaml.Node) typeMeta {
	return typeMeta{Text(node, "apiVersion"), Text(node, "kind")}
}

// emit visits the objects of a resolved node. One that names no kind gets the inherited type.
func (r *reader) emit(node *yaml.Node, inherited typeMeta) error {
	if node.Tag == NullTag {
		return nil
	}
	if node.Kind == yaml.ScalarNode {
		return r.errorAt(node.Line, "expected an object with \"key: value\" lines, found the text %.40q", node.Value)
	}
	own, items := typeOf(node), node
	if node.Kind == yaml.MappingNode {
		if items = Field(node, "items"); items == nil || !own.isList() {
			return r.emitObject(node, own, inherited)
		}
		if items.Kind != yaml.SequenceNode && items.Tag != NullTag {
			return r.errorAt(items.Line, "the items of a %s must be a list", own.kind)
		}
	}
	for _, item := range items.Content {
		if err := r.emit(item, own.ofItems()); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) emitObject(node *yaml.Node, own, inherited typeMeta) error {
	if inherited.kind != "" && own.kind == "" {
		node = withField(node, "kind", inherited.kind)
		if own.apiVersion == "" {
			node = withField(node, "apiVersion", inherited.apiVersion)
		}
	}
	encoded := appendJSON(nil, node)
	if len(encoded) > r.limits.Document {
		return r.tooLarge(node.Line)
	}
	return r.visit(Document{File: r.file, Line: node.Line, JSON: encoded, Node: node})
}

// emitHeld visits the items of a streamed list that had to wait for the list's kind.
func (r *reader) emitHeld(held []Document, list typeMeta) error {
	for i, item := range held {
		held[i] = Document{}
		if err := r.visit(withType(item, list.ofItems())); err != nil {
			return err
		}
	}
	return nil
}

// withType adds a type to an item that names no kind. Should it name an apiVersion, the later key wins in JSON.
func withType(item Document, t typeMeta) Document {
	if t.kind == "" {
		return item
	}
	typed := appendString([]byte(`{"apiVersion":`), t.apiVersion)
	typed = appendString(append(typed, `,"kind":`...), t.kind)
	rest := bytes.TrimLeft(item.JSON[1:], jsonSpace)
	if rest[0] != '}' {
		typed = append(typed, ',')
	}
	typed = append(typed, rest...)
	item.JSON = typed
	return item
}
