package values

import (
	"encoding/json"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Hint is what someone else's chart says about the type of one value. The zero value says nothing.
// It validates nothing, since a schema can make that take for ever.
type Hint struct {
	// parts are the schemas that may describe the value, alternatives included.
	parts    []*jsonschema.Schema
	fallback any
}

// NewHint is the hint for all of a chart's values. A schema that ParseSchema refuses counts as none.
func NewHint(schema []byte, defaults map[string]any) Hint {
	parsed, err := ParseSchema(schema)
	if err != nil {
		return Hint{fallback: defaults}
	}
	return newHint(parsed.parts, defaults)
}

func newHint(parts []*jsonschema.Schema, fallback any) Hint {
	hint, seen := Hint{fallback: fallback}, map[*jsonschema.Schema]bool{}
	for parts = slices.Clone(parts); len(parts) > 0; parts = parts[1:] {
		if part := parts[0]; part != nil && !seen[part] {
			seen[part] = true
			hint.parts = append(hint.parts, part)
			parts = append(append(parts, part.Ref), slices.Concat(part.AllOf, part.AnyOf, part.OneOf)...)
		}
	}
	return hint
}

// Key is the hint for one key of a map.
func (h Hint) Key(name string) Hint {
	defaults, _ := h.fallback.(map[string]any)
	return newHint((&Schema{h.parts}).Child(name).parts, defaults[name])
}

// Item is the hint for one item of a list. Past the end of the default list, its last item stands for the rest.
func (h Hint) Item(index int) Hint {
	var fallback any
	if defaults, _ := h.fallback.([]any); len(defaults) > 0 {
		fallback = defaults[min(index, len(defaults)-1)]
	}
	return newHint((&Schema{h.parts}).Items().parts, fallback)
}

// Wants reports whether the schema names the type of value, or if it names no type, whether the default has it.
func (h Hint) Wants(value any) bool {
	var types []Type
	for _, part := range h.parts {
		types = append(types, typesNamed(part)...)
	}
	types = slices.DeleteFunc(types, func(t Type) bool { return t == null })
	if len(types) == 0 {
		return typeOf(h.fallback) == typeOf(value)
	}
	return slices.Contains(types, typeOf(value)) || typeOf(value) == Number && slices.Contains(types, Integer)
}

func typesNamed(part *jsonschema.Schema) (types []Type) {
	switch {
	case part.Types != nil:
		for _, name := range part.Types.ToStrings() {
			types = append(types, Type(name))
		}
	case part.Const != nil:
		types = append(types, typeOf(*part.Const))
	case part.Enum != nil:
		for _, choice := range part.Enum.Values {
			types = append(types, typeOf(choice))
		}
	}
	return types
}

const null Type = "null"

func typeOf(value any) Type {
	switch value.(type) {
	case map[string]any:
		return Object
	case []any:
		return Array
	case string:
		return String
	case bool:
		return Boolean
	case float64, json.Number:
		return Number
	}
	return null
}
