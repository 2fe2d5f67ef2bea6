package patch

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/document"
)

// file is a manifest file as it was typed. Encoding its nodes again would lose its layout, so edits go to its text.
type file struct {
	path     string
	text     string
	encoding encoding.Encoding
	lines    []line
	// documents take each edit too, and so say what the edited text must mean.
	documents []*yaml.Node
	objects   map[snapshot.Key][]*yaml.Node
	// aliased are the nodes that an alias repeats elsewhere.
	aliased map[*yaml.Node]bool
	edits   []edit
	changes []Change
}

// line is a line as YAML counts them, without its break.
type line struct {
	start, end int
	ascii      bool
}

// edit replaces the text from start to end.
type edit struct {
	start, end int
	text       string
}

var lineBreak = regexp.MustCompile("\r\n|[\n\r\u0085\u2028\u2029]")

const byteOrderMark = "\ufeff"

func load(path string) (*file, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f := &file{path: path, encoding: encodingOf(data), objects: map[snapshot.Key][]*yaml.Node{}, aliased: map[*yaml.Node]bool{}}
	if data, err = f.encoding.NewDecoder().Bytes(data); err != nil {
		return nil, err
	}
	f.text = string(data)
	if f.documents, err = parse(f.text); err != nil {
		return nil, err
	}
	start := len(f.text) - len(strings.TrimPrefix(f.text, byteOrderMark))
	for _, at := range append(lineBreak.FindAllStringIndex(f.text, -1), []int{len(f.text), len(f.text)}) {
		f.lines = append(f.lines, line{start, at[0], utf8.RuneCountInString(f.text[start:at[0]]) == at[0]-start})
		start = at[1]
	}
	for _, root := range f.documents {
		f.indexObjects(root)
		f.indexAliases(root)
	}
	return f, nil
}

// encodingOf keeps a byte order mark as part of the text, so that it is written back.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		return encoding.Nop
	}
}

func parse(text string) (documents []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var root yaml.Node
		switch err := decoder.Decode(&root); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, err
		}
		documents = append(documents, root.Content...)
	}
}

func (f *file) indexObjects(node *yaml.Node) {
	if items := document.Field(node, "items"); items != nil && strings.HasSuffix(document.Text(node, "kind"), "List") {
		node = items
	}
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			f.indexObjects(item)
		}
		return
	}
	text := func(path ...string) string {
		found, _ := f.follow(node, path...)
		return cmp.Or(found, &yaml.Node{}).Value
	}
	key := snapshot.Key{
		Kind: snapshot.KindOf(text("apiVersion"), text("kind")), Namespace: text("metadata", "namespace"), Name: text("metadata", "name"),
	}
	f.objects[key] = append(f.objects[key], node)
}

func (f *file) indexAliases(node *yaml.Node) {
	if node.Alias != nil {
		f.aliased[node.Alias] = true
	}
	for _, child := range node.Content {
		f.indexAliases(child)
	}
}

// follow returns the node at a path, or nil. shared is set if writing there would change, or cut off, another place as well.
func (f *file) follow(node *yaml.Node, path ...string) (found *yaml.Node, shared bool) {
	if node == nil {
		return nil, false
	}
	shared = node.Alias != nil || f.aliased[node]
	node = cmp.Or(node.Alias, node)
	if len(path) == 0 {
		return node, shared
	}
	child := document.Field(node, path[0])
	found, below := f.follow(child, path[1:]...)
	merged := child == nil && document.Field(node, "<<") != nil
	return found, shared || below || merged
}

// offset is where a node starts in the text. Its column counts characters.
func (f *file) offset(node *yaml.Node) int {
	l := f.lines[node.Line-1]
	if l.ascii {
		return min(l.start+node.Column-1, l.end)
	}
	at := l.start
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(f.text[at:l.end])
		at += size
	}
	return at
}

// newline is the file's first line break.
func (f *file) newline() string {
	if len(f.lines) == 1 {
		return "\n"
	}
	return f.text[f.lines[0].end:f.lines[1].start]
}

var errLayout = errors.New("its layout is too unusual to edit safely; make the change by hand")

// edited returns the new text, once it has been read back and found to mean what it should.
func (f *file) edited() (string, error) {
	slices.SortStableFunc(f.edits, func(a, b edit) int { return a.start - b.start })
	for i := 1; i < len(f.edits); i++ {
		if f.edits[i].start < f.edits[i-1].end {
			return "", errLayout
		}
	}
	text := splice(f.text, 0, len(f.text), f.edits)
	documents, err := parse(text)
	if err != nil || !slices.EqualFunc(f.documents, documents, same) {
		return "", errLayout
	}
	return text, nil
}

// splice returns a part of a text with the edits that lie in it, which are in order.
func splice(text string, start, end int, edits []edit) string {
	var out strings.Builder
	for _, e := range edits {
		out.WriteString(text[start:e.start])
		out.WriteString(e.text)
		start = e.end
	}
	out.WriteString(text[start:end])
	return out.String()
}

// same compares what two nodes say, in any order of a map's keys.
func same(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(children(a), children(b), same)
}

func children(node *yaml.Node) []*yaml.Node {
	if node.Kind != yaml.MappingNode {
		return node.Content
	}
	byKey := func(a, b []*yaml.Node) int { return cmp.Compare(a[0].Value, b[0].Value) }
	return slices.Concat(slices.SortedStableFunc(slices.Chunk(node.Content, 2), byKey)...)
}
