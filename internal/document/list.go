package document

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v3"
)

// typeMeta is what the items of a typed list, such as a PodList, take from it.
type typeMeta struct{ apiVersion, kind string }

func (t typeMeta) isList() bool { return strings.HasSuffix(t.kind, "List") }

func typeOf(node *yaml.Node) typeMeta { return typeMeta{Text(node, "apiVersion"), Text(node, "kind")} }

// list is what is known so far of the List whose items are being read. The zero value stands for none.
type list struct {
	typeMeta
	// open is true while more fields of the List may follow, its kind among them. Items without a kind are held until then.
	open   bool
	fields []*yaml.Node
	held   []Document
}

func (r *reader) emitUnresolved(node *yaml.Node, in *list) error {
	node, err := r.resolve(node, 0, nil)
	if err != nil {
		return err
	}
	return r.emit(node, in)
}

// emit visits the objects of a resolved node.
func (r *reader) emit(node *yaml.Node, in *list) error {
	own, items := typeOf(node), Field(node, "items")
	switch {
	case node.Tag == NullTag:
		return nil
	case node.Kind == yaml.ScalarNode:
		return r.errorAt(node.Line, "expected an object with \"key: value\" lines, found the text %.40q", node.Value)
	case node.Kind == yaml.SequenceNode:
		items = node
	case items == nil || !own.isList():
		return r.emitObject(node, in)
	case items.Kind != yaml.SequenceNode && items.Tag != NullTag:
		return r.errorAt(items.Line, "the items of a %s must be a list", own.kind)
	default:
		in = &list{typeMeta: own}
	}
	for _, item := range items.Content {
		if err := r.emit(item, in); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) emitObject(node *yaml.Node, in *list) error {
	object := Document{File: r.file, Line: node.Line, JSON: JSON(node), Node: node}
	switch {
	case len(object.JSON) > r.limits.Document:
		return r.tooLarge(node.Line)
	case Text(node, "kind") == "":
		return r.emitUntyped(object, in)
	}
	return r.visit(object)
}

// emitUntyped visits an object that names no kind, with the type that its list gives it.
func (r *reader) emitUntyped(item Document, in *list) error {
	if in.open && (in.kind == "" || in.apiVersion == "") {
		item.Node = nil // It takes many times the memory of the JSON.
		in.held = append(in.held, item)
		return nil
	}
	kind := strings.TrimSuffix(in.kind, "List")
	if kind == "" || !in.isList() {
		return r.visit(item)
	}
	// Should the item name an apiVersion, that later key wins.
	typed := appendString([]byte(`{"apiVersion":`), in.apiVersion)
	typed = appendString(append(typed, `,"kind":`...), kind)
	rest := bytes.TrimLeft(item.JSON[1:], jsonSpace)
	if rest[0] != '}' {
		typed = append(typed, ',')
	}
	typed = append(typed, rest...)
	item.JSON = typed
	return r.visit(item)
}

// closeList visits the items that had to wait for the end of their list.
func (r *reader) closeList(l *list) error {
	l.open = false
	for i, item := range l.held {
		l.held[i] = Document{}
		if err := r.emitUntyped(item, l); err != nil {
			return err
		}
	}
	*l = list{}
	return nil
}
