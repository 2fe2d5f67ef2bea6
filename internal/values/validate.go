package values

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/suggest"
)

// Problem is one way in which values break a schema.
type Problem struct {
	// Path leads to the value. An item of a list is named by its index.
	Path []string
	// Message gives the cause and the cure, without the path.
	Message string
}

// Error gives the path and the message.
func (p Problem) Error() string {
	if len(p.Path) == 0 {
		return p.Message
	}
	const longestPath = 500
	return phrase.Short(strings.ReplaceAll(FormatPath(p.Path), "\n", `\n`), longestPath) + ": " + p.Message
}

// Validate returns every problem, in the order of the keys. A nil is no value, and so no problem.
func (s *Schema) Validate(values map[string]any) []Problem {
	return s.validate(nil, Normalize(values))
}

func (s *Schema) validate(path []string, value any) []Problem {
	if message := s.Check(value); message != "" {
		return []Problem{{slices.Clone(path), message}}
	}
	var problems []Problem
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if child, problem := s.Key(path, key); problem != nil {
				problems = append(problems, *problem)
			} else {
				problems = append(problems, child.validate(append(path, key), value[key])...)
			}
		}
	case []any:
		for i, item := range value {
			problems = append(problems, s.items.validate(append(path, strconv.Itoa(i)), item)...)
		}
	}
	return problems
}

// Check says what is wrong with a value itself, leaving aside what it holds. It returns "" for a good value.
func (s *Schema) Check(value any) string {
	if t := typeOf(value); !s.Allows(t) {
		if s.Allows(String) && (t == Boolean || t == Integer || t == Number) {
			return fmt.Sprintf("must be text, not %s; put it in quotes", describe(value))
		}
		return fmt.Sprintf("must be %s, not %s", s.wanted(), describe(value))
	}
	if len(s.Enum) > 0 && !slices.ContainsFunc(s.Enum, func(e any) bool { return reflect.DeepEqual(e, value) }) {
		choices := s.Choices()
		return fmt.Sprintf("must be one of %s, not %s; did you mean %s?",
			strings.Join(choices, ", "), describe(value), suggest.Nearest(fmt.Sprint(value), choices))
	}
	switch value := value.(type) {
	case string:
		if s.pattern != nil && !s.pattern.MatchString(value) {
			if s.Description == "" {
				return fmt.Sprintf("%s does not match %s", describe(value), s.pattern)
			}
			return fmt.Sprintf("%s is not valid. %s", describe(value), s.Description)
		}
	case float64:
		if s.minimum != nil && value < *s.minimum {
			return fmt.Sprintf("must be at least %s, not %s", formatNumber(*s.minimum), formatNumber(value))
		}
		if s.maximum != nil && value > *s.maximum {
			return fmt.Sprintf("must be at most %s, not %s", formatNumber(*s.maximum), formatNumber(value))
		}
	}
	return ""
}

// Choices lists the values of an enum or a boolean, as a user would type them.
func (s *Schema) Choices() []string {
	if len(s.Enum) == 0 && s.Typed() && s.Allows(Boolean) {
		return []string{"true", "false"}
	}
	choices := make([]string, len(s.Enum))
	for i, choice := range s.Enum {
		choices[i] = fmt.Sprint(choice)
	}
	return choices
}

func typeOf(value any) Type {
	switch value := value.(type) {
	case map[string]any:
		return Object
	case []any:
		return Array
	case string:
		return String
	case bool:
		return Boolean
	case float64:
		if value == math.Trunc(value) && !math.IsInf(value, 0) {
			return Integer
		}
		return Number
	}
	return ""
}

var typeNames = map[Type]string{
	Object: "a map", Array: "a list", String: "text", Number: "a number", Integer: "a whole number", Boolean: "true or false",
}

func (s *Schema) wanted() string {
	var names []string
	for _, t := range s.types {
		if name, ok := typeNames[t]; ok {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

func describe(value any) string {
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("the text %.80q", value)
	case bool:
		return fmt.Sprintf("the boolean %t", value)
	case float64:
		return "the number " + formatNumber(value)
	case map[string]any, []any:
		return typeNames[typeOf(value)]
	}
	return fmt.Sprintf("a %T", value)
}

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
