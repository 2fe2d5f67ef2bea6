package values

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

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

// Schema describes a value, in the part of JSON Schema draft-07 that our charts use. It is shared: do not change it.
type Schema struct {
	Description string
	// Enum lists the only values allowed, if there is such a list.
	Enum []any

	types            []Type
	properties       map[string]*Schema
	additional       *Schema // nil: no other key is allowed
	items            *Schema
	pattern, keys    *regexp.Regexp
	minimum, maximum *float64
}

// anything allows every value, at every depth.
var anything = func() *Schema {
	s := &Schema{}
	s.additional, s.items = s, s
	return s
}()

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

// ParseSchema reads the text of a schema.
func ParseSchema(text []byte) (*Schema, error) {
	var root source
	if err := json.Unmarshal(text, &root); err != nil {
		return nil, err
	}
	c := compiler{definitions: root.Definitions}
	schema := c.compile(&root, nil)
	return schema, c.err
}

// Allows reports whether a value may have that type.
func (s *Schema) Allows(t Type) bool {
	return len(s.types) == 0 || slices.Contains(s.types, t) || t == Integer && slices.Contains(s.types, Number)
}

// Typed reports whether the schema limits the type at all.
func (s *Schema) Typed() bool { return len(s.types) > 0 }

// Keys lists the keys that the schema names, in order.
func (s *Schema) Keys() []string { return slices.Sorted(maps.Keys(s.properties)) }

// Items is the schema of a list's items.
func (s *Schema) Items() *Schema { return s.items }

// At returns the schema of the value at path, where a number stands for an item of a list.
// The error for an unknown key names the nearest valid one.
func (s *Schema) At(path []string) (*Schema, error) {
	for i, key := range path {
		if _, err := strconv.ParseUint(key, 10, 31); err == nil && s.Typed() && s.Allows(Array) {
			s = s.items
			continue
		}
		child, problem := s.Key(path[:i], key)
		if problem != nil {
			return nil, problem
		}
		s = child
	}
	return s, nil
}

// Key returns the schema of one key of the map at parent, or says why there can be no such key.
func (s *Schema) Key(parent []string, key string) (*Schema, *Problem) {
	child, named := s.properties[key]
	if named {
		return child, nil
	}
	path := append(slices.Clone(parent), key)
	switch {
	case !s.Allows(Object):
		return nil, &Problem{path, fmt.Sprintf("unknown key; %s takes %s and has no keys", FormatPath(parent), s.wanted())}
	case s.additional == nil:
		return nil, &Problem{path, "unknown key" + s.hint(parent, key)}
	case s.keys != nil && !s.keys.MatchString(key):
		if bare := strings.TrimLeft(key, "-"); s.keys.MatchString(bare) {
			return nil, &Problem{path, fmt.Sprintf("not a valid key; write %q, without the leading dashes", bare)}
		}
		return nil, &Problem{path, fmt.Sprintf("not a valid key; it must match %s", s.keys)}
	}
	return s.additional, nil
}

// hint names the nearest key, or the right key one level down, as for "replicas" written without its component.
func (s *Schema) hint(parent []string, key string) string {
	keys := s.Keys()
	if len(keys) == 0 {
		return ""
	}
	nearest := suggest.Nearest(key, keys)
	meant := []string{FormatPath(append(slices.Clone(parent), nearest))}
	var below []string
	for _, name := range keys {
		if _, found := s.properties[name].properties[key]; found {
			below = append(below, FormatPath(append(slices.Clone(parent), name, key)))
		}
	}
	if len(below) > 0 && !strings.HasPrefix(strings.ToLower(nearest), strings.ToLower(key)) {
		meant = below
	}
	return "; did you mean " + strings.Join(meant, " or ") + "?"
}
