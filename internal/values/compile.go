package values

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// source is a schema as its file writes it.
type source struct {
	Ref                  string             `json:"$ref"`
	Definitions          map[string]*source `json:"definitions"`
	Description          string             `json:"description"`
	Type                 typeList           `json:"type"`
	Enum                 []any              `json:"enum"`
	Properties           map[string]*source `json:"properties"`
	AdditionalProperties *source            `json:"additionalProperties"`
	PropertyNames        *source            `json:"propertyNames"`
	Items                *source            `json:"items"`
	Pattern              string             `json:"pattern"`
	Minimum              *float64           `json:"minimum"`
	Maximum              *float64           `json:"maximum"`

	// never is the schema "false".
	never bool
}

// UnmarshalJSON also reads the schemas "true" and "false".
func (s *source) UnmarshalJSON(text []byte) error {
	if word := string(text); word == "true" || word == "false" {
		s.never = word == "false"
		return nil
	}
	type fields source
	return json.Unmarshal(text, (*fields)(s))
}

type typeList []Type

// UnmarshalJSON reads one type or several.
func (l *typeList) UnmarshalJSON(text []byte) error {
	if text[0] == '[' {
		return json.Unmarshal(text, (*[]Type)(l))
	}
	*l = make(typeList, 1)
	return json.Unmarshal(text, &(*l)[0])
}

type compiler struct {
	definitions map[string]*source
	err         error
}

// compile resolves references. within lists those being resolved, to catch a definition that holds itself.
func (c *compiler) compile(from *source, within []string) *Schema {
	if from == nil {
		return anything
	}
	if from.Ref != "" {
		target := c.definitions[strings.TrimPrefix(from.Ref, "#/definitions/")]
		if target == nil || slices.Contains(within, from.Ref) {
			c.err = errors.Join(c.err, fmt.Errorf("$ref %q is not defined, or refers to itself", from.Ref))
			return anything
		}
		schema := c.compile(target, append(within, from.Ref))
		if from.Description != "" && schema != anything {
			schema.Description = from.Description
		}
		return schema
	}
	schema := &Schema{
		Description: from.Description,
		Enum:        from.Enum,
		types:       from.Type,
		properties:  make(map[string]*Schema, len(from.Properties)),
		items:       c.compile(from.Items, within),
		pattern:     c.regexp(from.Pattern),
		minimum:     from.Minimum,
		maximum:     from.Maximum,
	}
	for name, property := range from.Properties {
		schema.properties[name] = c.compile(property, within)
	}
	if from.AdditionalProperties == nil || !from.AdditionalProperties.never {
		schema.additional = c.compile(from.AdditionalProperties, within)
	}
	schema.keys = c.compile(from.PropertyNames, within).pattern
	return schema
}

func (c *compiler) regexp(pattern string) *regexp.Regexp {
	if pattern == "" {
		return nil
	}
	compiled, err := regexp.Compile(pattern)
	c.err = errors.Join(c.err, err)
	return compiled
}
