package document

import (
	"cmp"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// nodeCost is what one expanded node takes from the allowance, besides its text.
const nodeCost = 8

// resolve replaces aliases and merge keys, types the scalars, and refuses duplicate keys, in place.
// The library does this only while it decodes into Go values, which have no lines and no source text.
// alias is the outermost alias that led here, if any.
func (r *reader) resolve(node *yaml.Node, depth int, alias *yaml.Node) (*yaml.Node, error) {
	if node.Kind == yaml.AliasNode {
		alias = cmp.Or(alias, node)
		node = node.Alias
	}
	if depth > r.limits.Depth {
		return nil, r.errorAt(node.Line, "maps and lists nest more than %d deep", r.limits.Depth)
	}
	r.allowance -= nodeCost + len(node.Value)
	if r.allowance < 0 {
		return nil, r.errorAt(cmp.Or(alias, node).Line, "aliases expand to far more than the file holds; write the values out")
	}
	if node.Kind == yaml.ScalarNode {
		node.Tag = scalarTag(node)
		return node, nil
	}
	for i, child := range node.Content {
		resolved, err := r.resolve(child, depth+1, alias)
		if err != nil {
			return nil, err
		}
		node.Content[i] = resolved
	}
	if node.Kind == yaml.MappingNode {
		return node, r.resolveKeys(node)
	}
	return node, nil
}

func scalarTag(node *yaml.Node) string {
	tagged := node.Style&yaml.TaggedStyle != 0
	switch {
	case node.Tag == mergeTag:
		return mergeTag
	case tagged && (node.Tag == IntTag || node.Tag == FloatTag || node.Tag == BoolTag || node.Tag == NullTag):
		return PlainTag(node.Value)
	case node.Style&^yaml.FlowStyle != 0:
		return StringTag
	}
	return PlainTag(node.Value)
}

// resolveKeys gives a map its own keys, then those of each merged map that it still lacks.
func (r *reader) resolveKeys(node *yaml.Node) error {
	lines := make(map[string]int, len(node.Content)/2)
	var merged []*yaml.Node
	own := node.Content[:0]
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		first, seen := lines[key.Value]
		switch {
		case key.Kind != yaml.ScalarNode:
			return r.errorAt(key.Line, `a key must be text; put quotes around a value that starts with "{{"`)
		case key.Style == 0 && strings.HasPrefix(key.Value, noBreakSpace):
			return r.errorAt(key.Line, noBreakSpaceHelp)
		case key.Tag == mergeTag && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == mergeTag:
			merged = append(merged, value)
		case seen:
			message := fmt.Sprintf("duplicate key %.80q, first given on line %d; keep one of them", key.Value, first)
			return &Error{File: r.file, Line: key.Line, Message: message, DuplicateKey: true}
		default:
			lines[key.Value] = key.Line
			own = append(own, key, value)
		}
	}
	for _, from := range merged {
		if from.Kind != yaml.MappingNode {
			return r.errorAt(from.Line, `"<<" merges maps only`)
		}
		for i := 0; i < len(from.Content); i += 2 {
			if key := from.Content[i]; lines[key.Value] == 0 {
				lines[key.Value] = key.Line
				own = append(own, key, from.Content[i+1])
			}
		}
	}
	node.Content = own
	return nil
}
