package document

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

func (r *reader) readYAML(text io.Reader) error {
	source := r.newYAMLSource(text)
	decoder := source.resume()
	current := &list{}
	for {
		var root yaml.Node
		err := decoder.Decode(&root)
		switch {
		case errors.Is(err, io.EOF) && source.paused:
			decoder = source.resume()
			continue
		case errors.Is(err, io.EOF):
			return r.closeList(current)
		case err != nil:
			return source.failure(err)
		}
		node := root.Content[0]
		source.renumber(node)
		switch node.Tag {
		case itemTag:
			err = r.emitUnresolved(node, current)
		case restTag:
			err = r.describeList(current, node)
		default:
			err = r.startDocument(node, current)
		}
		if err != nil {
			return err
		}
	}
}

// startDocument ends the open list. It then visits a whole document, or opens the list whose items follow.
func (r *reader) startDocument(node *yaml.Node, current *list) error {
	if err := r.closeList(current); err != nil {
		return err
	}
	if items := Field(node, "items"); items != nil && items.Tag == cutTag && items.Kind == yaml.ScalarNode {
		current.open = true
		return r.describeList(current, node)
	}
	return r.emitUnresolved(node, current)
}

// describeList adds the fields that stand before or after the items of a list.
func (r *reader) describeList(current *list, fields *yaml.Node) error {
	if fields.Kind != yaml.MappingNode {
		return r.errorAt(fields.Line, "expected an item of the List, or another of its fields")
	}
	fields.Content = slices.Concat(current.fields, fields.Content)
	fields, err := r.resolve(fields, 0, nil)
	if err != nil {
		return err
	}
	current.fields, current.typeMeta = fields.Content, typeOf(fields)
	return nil
}

// The parser's errors have no type: their text is the only place that holds the line.
var syntaxPattern = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// failure explains an error of the decoder.
func (s *yamlSource) failure(err error) error {
	if s.err != nil {
		return s.err
	}
	parts := syntaxPattern.FindStringSubmatch(err.Error())
	line := s.start
	if parsed, err := strconv.Atoi(parts[1]); err == nil {
		line = s.fileLine(parsed)
	}
	if s.suspect != nil && s.suspect.Line >= line-1 && s.suspect.Line <= line+1 {
		return s.suspect
	}
	return s.errorAt(line, "not valid YAML or JSON: %.200s", parts[2])
}
