package values

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"addonctl.dev/addonctl/internal/suggest"
)

// Type is a type of JSON Schema.
type Type string

// The types of values.
const (
	Object  Type = "object"
	Array   Type = "array"
	String  Type = "string"
	Number  Type = "number"
	Integer Type = "integer"
	Boolean Type = "boolean"
)

// Schema is what a JSON Schema says about one place in the values.
type Schema struct {
	// parts all hold for the value. Alternatives and conditions are left to the validator.
	parts []*jsonschema.Schema
}

// newSchema adds what the parts include through $ref and allOf. A schema may refer to itself.
func newSchema(parts ...*jsonschema.Schema) *Schema {
	s := &Schema{}
	for len(parts) > 0 {
		part := parts[0]
		parts = parts[1:]
		if part != nil && !slices.Contains(s.parts, part) {
			s.parts = append(s.parts, part)
			parts = slices.Concat(parts, part.AllOf, []*jsonschema.Schema{part.Ref})
		}
	}
	return s
}

// schemas caches by the text of the schema, since a file system need not be comparable.
var schemas sync.Map

// LoadSchema reads the values.schema.json of a chart.
func LoadSchema(chart fs.FS) (*Schema, error) {
	text, err := fs.ReadFile(chart, "values.schema.json")
	if err != nil {
		return nil, fmt.Errorf("reading the chart's schema: %w", err)
	}
	if cached, ok := schemas.Load(string(text)); ok {
		return cached.(*Schema), nil
	}
	schema, err := ParseSchema(text)
	if err != nil {
		return nil, fmt.Errorf("values.schema.json: %w", err)
	}
	schemas.Store(string(text), schema)
	return schema, nil
}

// ParseSchema compiles a schema of any draft. It reads no file and no URL that the schema refers to.
func ParseSchema(text []byte) (*Schema, error) {
	const location = "file:///values.schema.json"
	decoded, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(location, decoded); err != nil {
		return nil, err
	}
	root, err := compiler.Compile(location)
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("it refers to %s, and addonctl loads no schema from a file or URL; copy that into $defs", outside.URL)
	}
	if err != nil {
		return nil, err
	}
	return newSchema(root), nil
}

// types lists the types that the value may have. It is empty if the schema names none.
func (s *Schema) types() []string {
	for _, part := range s.parts {
		if part.Types != nil {
			return part.Types.ToStrings()
		}
	}
	return nil
}

// Typed reports whether the schema limits the type at all.
func (s *Schema) Typed() bool { return len(s.types()) > 0 }

// Allows reports whether a value may have that type.
func (s *Schema) Allows(t Type) bool {
	types := s.types()
	return len(types) == 0 || slices.Contains(types, string(t)) || t == Integer && slices.Contains(types, string(Number))
}

// Description says what the value is for. It may be empty.
func (s *Schema) Description() (text string) {
	for _, part := range s.parts {
		text = cmp.Or(text, part.Description)
	}
	return text
}

// Choices lists the values of an enum or a boolean, as a user would type them.
func (s *Schema) Choices() []string {
	for _, part := range s.parts {
		if part.Enum != nil {
			return asTyped(part.Enum.Values)
		}
	}
	if s.Typed() && s.Allows(Boolean) {
		return []string{"true", "false"}
	}
	return nil
}

// Keys lists the keys that the schema names, in order.
func (s *Schema) Keys() []string {
	named := map[string]*jsonschema.Schema{}
	for _, part := range s.parts {
		maps.Copy(named, part.Properties)
	}
	return slices.Sorted(maps.Keys(named))
}

// Child returns the schema of one key of a map. For an unknown key it says nothing.
func (s *Schema) Child(key string) *Schema {
	var found []*jsonschema.Schema
	for _, part := range s.parts {
		found = append(found, ofKey(part, key)...)
	}
	return newSchema(found...)
}

func ofKey(parent *jsonschema.Schema, key string) []*jsonschema.Schema {
	var found []*jsonschema.Schema
	if named := parent.Properties[key]; named != nil {
		found = append(found, named)
	}
	for pattern, schema := range parent.PatternProperties {
		if pattern.MatchString(key) {
			found = append(found, schema)
		}
	}
	if other, ok := parent.AdditionalProperties.(*jsonschema.Schema); ok && found == nil {
		found = append(found, other)
	}
	return found
}

// Items returns the schema of a list's items. Of a list whose items differ by position it says nothing.
func (s *Schema) Items() *Schema {
	var found []*jsonschema.Schema
	for _, part := range s.parts {
		before2020, _ := part.Items.(*jsonschema.Schema)
		if len(part.PrefixItems) == 0 {
			found = append(found, before2020, part.Items2020)
		}
	}
	return newSchema(found...)
}

// At returns the schema of the value at path, where a number stands for an item of a list.
// The error for an unknown key names the nearest valid one.
func (s *Schema) At(path []string) (*Schema, error) {
	for i, name := range path {
		if _, err := strconv.ParseUint(name, 10, 31); err == nil && s.Typed() && s.Allows(Array) {
			s = s.Items()
			continue
		}
		if problem := s.CheckKey(path[:i], name); problem != nil {
			return nil, problem
		}
		s = s.Child(name)
	}
	return s, nil
}

// CheckKey says why the value at parent can have no such key. It returns nil if it may have one.
func (s *Schema) CheckKey(parent []string, key string) *Problem {
	problem := func(format string, args ...any) *Problem {
		return &Problem{append(slices.Clone(parent), key), fmt.Sprintf(format, args...)}
	}
	for _, part := range s.parts {
		names := part.PropertyNames
		switch {
		case !s.Allows(Object):
			return problem("unknown key; %s takes %s and has no keys", FormatPath(parent), typeWords(s.types()))
		case part.AdditionalProperties == false && ofKey(part, key) == nil:
			return problem("unknown key%s", s.nearestKey(parent, key))
		case names == nil || names.Validate(key) == nil:
		case names.Validate(strings.TrimLeft(key, "-")) == nil:
			return problem("not a valid key; write %.80q, without the leading dashes", strings.TrimLeft(key, "-"))
		case names.Pattern != nil:
			return problem("not a valid key; it must match %s", names.Pattern)
		default:
			return problem("not a valid key")
		}
	}
	return nil
}

// nearestKey names the nearest key, or the right key one level down, as for "replicas" written without its component.
func (s *Schema) nearestKey(parent []string, key string) string {
	keys := s.Keys()
	if len(keys) == 0 {
		return ""
	}
	nearest := suggest.Meant(key, keys)
	meant := []string{FormatPath(append(slices.Clone(parent), nearest))}
	var below []string
	for _, name := range keys {
		if slices.Contains(s.Child(name).Keys(), key) {
			below = append(below, FormatPath(append(slices.Clone(parent), name, key)))
		}
	}
	if nearest == "" && len(below) == 0 {
		return "; " + suggest.Advice(key, keys, strconv.Quote)
	}
	if len(below) > 0 && !strings.HasPrefix(strings.ToLower(nearest), strings.ToLower(key)) {
		meant = below
	}
	return "; did you mean " + strings.Join(meant, " or ") + "?"
}
