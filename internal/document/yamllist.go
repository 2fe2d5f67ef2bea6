package document

import (
	"bytes"
	"regexp"

	"go.yaml.in/yaml/v3"
)

// yamlList cuts a large List in block style into its items, by their indentation, so that one item is in memory at a time.
type yamlList struct {
	*reader
	first int
	// frame is the document without its items. itemsAt counts its lines up to "items:", and skipped the lines after.
	frame            []byte
	itemsAt, skipped int
	inItems          bool
	own              typeMeta

	item     []byte
	itemLine int
	indent   int
	held     []Document
	anchors  map[string]*yaml.Node
}

// streamList reads the rest of a large document, of which start has been read.
func (l *lines) streamList(start []byte, first int) error {
	list := &yamlList{reader: l.reader, first: first, indent: -1, anchors: map[string]*yaml.Node{}}
	number := first
	for line := range bytes.Lines(start) {
		if err := list.add(line, number); err != nil {
			return err
		}
		number++
	}
	for l.nextInDocument() {
		if err := list.add(l.line, l.number); err != nil {
			return err
		}
	}
	if l.err != nil {
		return l.err
	}
	return list.finish()
}

var itemsKey = regexp.MustCompile(`^["']?items["']?:\s*(#.*\s*)?$`)

func (y *yamlList) add(line []byte, number int) error {
	if y.inItems {
		if taken, err := y.addToItems(line, number); taken || err != nil {
			y.skipped++
			return err
		}
		y.inItems = false
	}
	if y.frame = append(y.frame, line...); len(y.frame) > y.limits.Document {
		return y.tooLarge(y.first)
	}
	if y.itemsAt > 0 || !itemsKey.Match(line) {
		return nil
	}
	y.inItems, y.itemsAt = true, number-y.first+1
	return y.parse(y.frame, y.first, func(node *yaml.Node) error {
		y.keepAnchors(node)
		y.own = typeOf(node)
		y.inItems = y.own.kind == "" || y.own.isList()
		return nil
	})
}

// addToItems reports whether the line belongs to the items.
func (y *yamlList) addToItems(line []byte, number int) (bool, error) {
	content := bytes.TrimLeft(line, " ")
	indent := len(line) - len(content)
	blank := len(bytes.TrimSpace(content)) == 0 || content[0] == '#'
	switch {
	case startsWord(content, "-") && (y.indent < 0 || indent == y.indent):
		if err := y.flush(); err != nil {
			return false, err
		}
		y.indent, y.itemLine = indent, number
	case y.indent < 0:
		return blank, nil
	case indent == 0 && !blank:
		return false, y.flush()
	}
	if y.item = append(y.item, line...); len(y.item) > y.limits.Document {
		return false, y.tooLarge(y.itemLine)
	}
	return true, nil
}

func (y *yamlList) keepAnchors(root *yaml.Node) {
	walk(root, func(node *yaml.Node) {
		if node.Anchor != "" {
			y.anchors[node.Anchor] = node
		}
	})
}

var aliasPattern = regexp.MustCompile(`\*([\w-]+)`)

// standIns is an extra item, on one line, that defines the anchors of earlier items which this item seems to use.
func (y *yamlList) standIns() []byte {
	line := append(bytes.Repeat([]byte(" "), y.indent), "- ["...)
	if len(y.anchors) > 0 {
		for _, match := range aliasPattern.FindAllSubmatch(y.item, -1) {
			if y.anchors[string(match[1])] != nil {
				line = append(append(append(line, '&'), match[1]...), " 0,"...)
			}
		}
	}
	return append(line, "]\n"...)
}

func (y *yamlList) flush() error {
	if len(y.item) == 0 {
		return nil
	}
	text := append(y.standIns(), y.item...)
	y.item = y.item[:0]
	return y.parse(text, y.itemLine-1, func(sequence *yaml.Node) error {
		for _, standIn := range sequence.Content[0].Content {
			*standIn = *y.anchors[standIn.Anchor]
		}
		for _, item := range sequence.Content[1:] {
			y.keepAnchors(item)
			if err := y.emitItem(item); err != nil {
				return err
			}
		}
		return nil
	})
}

func (y *yamlList) emitItem(item *yaml.Node) error {
	item, err := y.resolve(item, 2, nil)
	if err != nil {
		return err
	}
	if item.Kind == yaml.MappingNode && Field(item, "kind") == nil && (y.own.kind == "" || y.own.apiVersion == "") {
		y.held = append(y.held, Document{File: y.file, Line: item.Line, JSON: appendJSON(nil, item)})
		return nil
	}
	return y.emit(item, y.own.ofItems())
}

func (y *yamlList) finish() error {
	if err := y.flush(); err != nil {
		return err
	}
	// Empty lines stand for the items, so that what follows them keeps its line numbers.
	var text []byte
	count := 0
	for line := range bytes.Lines(y.frame) {
		text = append(text, line...)
		if count++; count == y.itemsAt {
			text = append(text, bytes.Repeat([]byte("\n"), y.skipped)...)
		}
	}
	if y.indent < 0 {
		return y.parse(text, y.first, y.emitUnresolved)
	}
	return y.parse(text, y.first, func(node *yaml.Node) error {
		node, err := y.resolve(node, 0, nil)
		if err != nil {
			return err
		}
		return y.emitHeld(y.held, typeOf(node))
	})
}
