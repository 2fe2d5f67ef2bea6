package patch

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"addonctl.dev/addonctl/internal/document"
)

// field is an entry to write: a value, or a map of more fields.
type field struct {
	key, value string
	fields     []field
}

// nest puts fields below a path of maps.
func nest(path []string, fields []field) []field {
	for _, key := range slices.Backward(path) {
		fields = []field{{key: key, fields: fields}}
	}
	return fields
}

// block writes fields as lines.
func block(fields []field, indent, step string) (lines []string) {
	for _, f := range fields {
		lines = append(lines, strings.TrimRight(indent+f.key+": "+f.value, " "))
		lines = append(lines, block(f.fields, indent+step, step)...)
	}
	return lines
}

// flow writes fields as they stand between braces.
func flow(fields []field, quoted bool) string {
	var entries []string
	for _, f := range fields {
		key, value := f.key, f.value
		if quoted {
			key, value = strconv.Quote(key), strconv.Quote(value)
		}
		if f.fields != nil {
			value = "{" + flow(f.fields, quoted) + "}"
		}
		entries = append(entries, key+": "+value)
	}
	return strings.Join(entries, ", ")
}

// nodes gives fields as the content of a map.
func nodes(fields []field) (content []*yaml.Node) {
	for _, f := range fields {
		value := &yaml.Node{Kind: yaml.ScalarNode, Value: f.value}
		if f.fields != nil {
			value = &yaml.Node{Kind: yaml.MappingNode, Content: nodes(f.fields)}
		}
		content = append(content, &yaml.Node{Kind: yaml.ScalarNode, Value: f.key}, value)
	}
	return content
}

var requestsPath = []string{"resources", "requests"}

// editor sets the requests of one container, in the style of the text around them.
type editor struct {
	*file
	// step is one level of indentation.
	step string
}

func (f *file) editorOf(object *yaml.Node) editor {
	step := 2
	if spec := document.Field(object, "spec"); spec != nil && spec.Style == 0 && spec.Anchor == "" && spec.Column > object.Column {
		step = spec.Column - object.Column
	}
	return editor{f, strings.Repeat(" ", step)}
}

func (e editor) setRequests(container *yaml.Node, requests []field) {
	// above is the key whose value is the map. A container has none.
	var above *yaml.Node
	mapping := container
	for i, name := range requestsPath {
		key, value := entry(mapping, name)
		switch {
		case value == nil:
			e.add(above, mapping, nest(requestsPath[i:], requests))
			return
		case len(value.Content) == 0:
			e.fill(mapping, key, value, nest(requestsPath[i+1:], requests))
			return
		}
		above, mapping = key, value
	}
	var missing []field
	for _, request := range requests {
		if key, value := entry(mapping, request.key); value != nil {
			e.replace(key, value, request.value)
		} else {
			missing = append(missing, request)
		}
	}
	if len(missing) > 0 {
		e.add(above, mapping, missing)
	}
	// This comes last, since add looks for the old values in the text.
	for _, request := range requests {
		document.Field(mapping, request.key).Value = request.value
	}
}

func entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if len(pair) == 2 && pair[0].Value == name {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

// replace gives a scalar another value, and keeps its quotes, tag and anchor.
func (e editor) replace(key, value *yaml.Node, text string) {
	old := value.Value
	if old == "" && value.Style == 0 {
		start := e.find(key, ":") + 1
		e.edits = append(e.edits, edit{start, start, " " + text})
		return
	}
	start := e.find(value, old)
	// In JSON a number may stand bare, and 120m may not.
	if value.Style == 0 && key.Style == yaml.DoubleQuotedStyle {
		text = strconv.Quote(text)
	}
	e.edits = append(e.edits, edit{start, min(start+len(old), len(e.text)), text})
}

// find looks for a text from the start of a node on. A miss gives that start, and edited then refuses the result.
func (e editor) find(node *yaml.Node, text string) int {
	start := e.offset(node)
	if node.Anchor != "" {
		start += len("&") + len(node.Anchor)
	}
	return start + max(0, strings.Index(e.text[start:], text))
}

// add puts more entries into a map that has some.
func (e editor) add(above, mapping *yaml.Node, fields []field) {
	first := mapping.Content[0]
	if mapping.Style&yaml.FlowStyle != 0 {
		at, separator := e.offset(first), ", "
		if before := e.text[e.lines[first.Line-1].start:at]; strings.TrimSpace(before) == "" {
			separator = "," + e.newline() + before
		}
		e.edits = append(e.edits, edit{at, at, flow(fields, first.Style == yaml.DoubleQuotedStyle) + separator})
	} else {
		// Where a longer value ends, the parser does not say. So the new lines follow the last entry that is one line.
		after := first.Line
		if above != nil {
			after = above.Line
		}
		for pair := range slices.Chunk(mapping.Content, 2) {
			if e.oneLine(pair[0], pair[1]) {
				after = pair[0].Line
			}
		}
		e.addLines(after, block(fields, strings.Repeat(" ", first.Column-1), e.step))
	}
	mapping.Content = append(mapping.Content, nodes(fields)...)
}

func (e editor) oneLine(key, value *yaml.Node) bool {
	l := e.lines[key.Line-1]
	return value.Kind == yaml.ScalarNode && value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 && value.Line == key.Line &&
		strings.Contains(e.text[l.start:l.end], value.Value)
}

// fill replaces a value that is {}, null or left out with a map.
func (e editor) fill(mapping, key, value *yaml.Node, fields []field) {
	start := e.offset(value)
	end := start + len(value.Value)
	if value.Kind == yaml.MappingNode {
		end = e.find(value, "}") + 1
	}
	end = min(end, len(e.text))
	if mapping.Style&yaml.FlowStyle != 0 {
		e.edits = append(e.edits, edit{start, end, "{" + flow(fields, key.Style == yaml.DoubleQuotedStyle) + "}"})
	} else {
		if end > start {
			e.edits = append(e.edits, edit{len(strings.TrimRight(e.text[:start], " \t")), end, ""})
		}
		e.addLines(max(key.Line, value.Line), block(fields, strings.Repeat(" ", key.Column-1)+e.step, e.step))
	}
	value.Kind, value.Value, value.Content = yaml.MappingNode, "", nodes(fields)
}

// addLines writes before the break of a line, since the last line may have none.
func (e editor) addLines(after int, lines []string) {
	at := e.lines[after-1].end
	e.edits = append(e.edits, edit{at, at, e.newline() + strings.Join(lines, e.newline())})
}
