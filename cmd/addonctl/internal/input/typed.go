package input

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/document"
	"addonctl.dev/addonctl/internal/values"
)

// source types the nodes of one file, or of one flag, and collects its problems.
type source struct {
	file     string
	problems []error
}

func (s *source) fail(line int, format string, args ...any) {
	s.problems = append(s.problems, &document.Error{File: s.file, Line: line, Message: fmt.Sprintf(format, args...)})
}

// helmHeading is the first line of "helm get values", which YAML reads as a key.
const helmHeading = "USER-SUPPLIED VALUES"

func (s *source) valuesFile(d document.Document, schema *values.Schema) (read map[string]any) {
	if node := s.valuesNode(d); node != nil {
		read, _ = s.value(node, schema, nil).(map[string]any)
	}
	return read
}

// valuesNode returns the map of a values file, or nil after a problem.
func (s *source) valuesNode(d document.Document) *yaml.Node {
	switch {
	case d.Node == nil:
		s.fail(d.Line, "values must be one map of at most 1 MiB")
		return nil
	case document.Text(d.Node, "kind") == v1alpha1.Kind:
		s.fail(d.Line, "this is an Addon, not its values; use addonctl apply -f")
		return nil
	case document.Text(d.Node, "kind") == v1alpha1.DefinitionKind:
		s.fail(d.Line, "this is an AddonDefinition, not values; use addonctl apply -f")
		return nil
	}
	node := *d.Node
	if len(node.Content) > 0 && node.Content[0].Value == helmHeading {
		node.Content = node.Content[2:]
	}
	return &node
}

// value gives a node the types that its schema asks for, and notes its problems by line. It returns nil for null.
func (s *source) value(node *yaml.Node, schema *values.Schema, path []string) any {
	lines := map[string]int{values.FormatPath(path): node.Line}
	value := typed(node, schema, path, lines)
	problems := schema.Check(path, value)
	line := func(problem values.Problem) int { return lines[values.FormatPath(problem.Path)] }
	slices.SortStableFunc(problems, func(a, b values.Problem) int { return line(a) - line(b) })
	for _, problem := range problems {
		s.fail(line(problem), "%v", problem)
	}
	return value
}

// typed also fills in the line of each value below path, by its dotted key.
func typed(node *yaml.Node, schema *values.Schema, path []string, lines map[string]int) any {
	switch {
	case node.Tag == document.NullTag:
		return nil
	case node.Kind == yaml.MappingNode:
		fields := map[string]any{}
		for pair := range slices.Chunk(node.Content, 2) {
			key := pair[0].Value
			below := append(slices.Clip(path), key)
			lines[values.FormatPath(below)] = pair[0].Line
			fields[key] = typed(pair[1], schema.Child(key), below, lines)
		}
		return fields
	case node.Kind == yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			below := append(slices.Clip(path), strconv.Itoa(i))
			lines[values.FormatPath(below)] = item.Line
			items[i] = typed(item, schema.Items(), below, lines)
		}
		return items
	}
	return scalar(node, schema)
}

// scalar keeps the source text wherever the schema takes text, so that 0.20, 1.60 and Off stay as they were written.
// Of the ways to read a word it takes the first that the schema accepts.
func scalar(node *yaml.Node, schema *values.Schema) any {
	var parsed any
	_ = json.Unmarshal(document.JSON(node), &parsed) // The reader writes only valid JSON.
	readings := []any{parsed, node.Value}
	if schema.Typed() && schema.Allows(values.String) {
		readings = []any{node.Value, parsed}
	}
	if truth, ok := boolean(node); ok {
		readings = append(readings, truth)
	}
	for _, reading := range readings {
		if len(schema.Check(nil, reading)) == 0 {
			return reading
		}
	}
	return readings[0]
}

// boolean also takes the bare words that kubectl takes. Where only a boolean will do, they cannot mean anything else.
func boolean(node *yaml.Node) (truth, ok bool) {
	if node.Kind != yaml.ScalarNode || node.Style != 0 && node.Tag != document.BoolTag {
		return false, false
	}
	switch strings.ToLower(node.Value) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}
