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

func (s *source) valuesFile(d document.Document, schema *values.Schema) map[string]any {
	switch {
	case d.Node == nil:
		s.fail(d.Line, "values must be one map of at most 1 MiB")
		return nil
	case document.Text(d.Node, "kind") == v1alpha1.Kind:
		s.fail(d.Line, "this is an Addon, not its values; use addonctl apply -f")
		return nil
	}
	node := *d.Node
	if len(node.Content) > 0 && node.Content[0].Value == helmHeading {
		node.Content = node.Content[2:]
	}
	typed, _ := s.value(&node, schema, nil).(map[string]any)
	return typed
}

// value gives a node the type that its schema asks for. It returns nil for null, and for a node with a problem.
func (s *source) value(node *yaml.Node, schema *values.Schema, path []string) any {
	var value any
	switch {
	case node.Tag == document.NullTag:
		return nil
	case node.Kind == yaml.MappingNode:
		value = map[string]any{}
	case node.Kind == yaml.SequenceNode:
		value = []any{}
	default:
		value = scalar(node, schema)
	}
	if message := schema.Check(value); message != "" {
		s.fail(node.Line, "%v", values.Problem{Path: path, Message: message})
		return nil
	}
	switch value := value.(type) {
	case map[string]any:
		for i := 0; i < len(node.Content); i += 2 {
			key := node.Content[i]
			if child, problem := schema.Key(path, key.Value); problem != nil {
				s.fail(key.Line, "%v", problem)
			} else {
				value[key.Value] = s.value(node.Content[i+1], child, append(path, key.Value))
			}
		}
	case []any:
		for i, item := range node.Content {
			value = append(value, s.value(item, schema.Items(), append(path, strconv.Itoa(i))))
		}
		return value
	}
	return value
}

// scalar keeps the source text wherever the schema takes text, so that 0.20, 1.60 and Off stay as they were written.
func scalar(node *yaml.Node, schema *values.Schema) any {
	var typed any
	_ = json.Unmarshal(document.JSON(node), &typed) // The reader writes only valid JSON.
	switch {
	case slices.Contains(schema.Enum, any(node.Value)):
		return node.Value
	case !schema.Typed():
		return typed
	case schema.Allows(values.String):
		if schema.Check(node.Value) != "" && schema.Check(typed) == "" {
			return typed
		}
		return node.Value
	case schema.Allows(values.Boolean):
		if truth, ok := boolean(node); ok {
			return truth
		}
	}
	return typed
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
