package values

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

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

// Validate returns every problem of a user's values, in the order of the keys.
// The values are laid over others, so a nil is no problem, and nor is a required key that is missing outside a list.
func (s *Schema) Validate(values map[string]any) []Problem { return s.Check(nil, Normalize(values)) }

// Check is Validate for one value of any type, which stands at path.
func (s *Schema) Check(path []string, value any) []Problem {
	var problems []Problem
	top := place{path: path, schema: s, value: value}
	top.value = top.withoutBadKeys(&problems)
	for _, part := range s.parts {
		if failure, ok := errors.AsType[*jsonschema.ValidationError](part.Validate(top.value)); ok {
			problems = append(problems, top.explain(failure)...)
		}
	}
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(slices.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	// One part may include another, and then both report its problems.
	return slices.CompactFunc(problems, func(a, b Problem) bool { return slices.Equal(a.Path, b.Path) })
}

// place is a value with its path and its schema.
type place struct {
	path   []string
	schema *Schema
	value  any
	// inList is true below a list. A list is replaced whole, so nothing in it comes from other values.
	inList bool
}

// below goes down through the keys of maps and the indexes of lists.
func (at place) below(names ...string) place {
	for _, name := range names {
		at.path = append(slices.Clip(at.path), name)
		switch value := at.value.(type) {
		case map[string]any:
			at.schema, at.value = at.schema.Child(name), value[name]
		case []any:
			index, _ := strconv.Atoi(name)
			at.schema, at.value, at.inList = at.schema.Items(), value[index], true
		}
	}
	return at
}

// withoutBadKeys reports the keys that cannot be, and copies the rest but for the nils.
// The library's own errors for propertyNames share the memory of their location, and so may name the wrong map.
func (at place) withoutBadKeys(problems *[]Problem) any {
	switch value := at.value.(type) {
	case map[string]any:
		kept := make(map[string]any, len(value))
		for key, child := range value {
			if problem := at.schema.CheckKey(at.path, key); problem != nil && at.schema.Allows(Object) {
				*problems = append(*problems, *problem)
			} else if child != nil {
				kept[key] = at.below(key).withoutBadKeys(problems)
			}
		}
		return kept
	case []any:
		kept := make([]any, len(value))
		for i := range value {
			kept[i] = at.below(strconv.Itoa(i)).withoutBadKeys(problems)
		}
		return kept
	}
	return at.value
}

// explain puts an error of the library about this value, or about one below it, into our words.
func (at place) explain(failure *jsonschema.ValidationError) []Problem {
	var causes [][]Problem
	switch cause := failure.ErrorKind.(type) {
	case *kind.PropertyNames:
		return []Problem{{at.path, fmt.Sprintf("%.80q is not a valid key", cause.Property)}}
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf, *kind.AnyOf, *kind.OneOf:
		for _, part := range failure.Causes {
			causes = append(causes, at.explain(part))
		}
	}
	faulty := at.below(failure.InstanceLocation...)
	_, isMap := faulty.value.(map[string]any)
	switch failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		return slices.Concat(causes...)
	case *kind.AnyOf, *kind.OneOf, *kind.Not, *kind.Required, *kind.Dependency, *kind.DependentRequired, *kind.MinProperties:
		if len(causes) > 0 {
			return slices.MaxFunc(causes, func(a, b []Problem) int { return closeness(a) - closeness(b) })
		}
		if isMap && !faulty.inList {
			return nil // Other values may still add keys to this map.
		}
	}
	if faulty.value == nil {
		return nil
	}
	return []Problem{{faulty.path, faulty.describe(failure.ErrorKind)}}
}

// closeness ranks the alternatives of a schema. The deeper the first problem lies, the more of the value did fit.
func closeness(problems []Problem) int {
	if len(problems) == 0 {
		return math.MaxInt32
	}
	return len(problems[0].Path)
}

func (at place) describe(cause jsonschema.ErrorKind) string {
	got := valueWords(at.value)
	switch cause := cause.(type) {
	case *kind.Type:
		if slices.Contains(cause.Want, string(String)) && (cause.Got == string(Boolean) || cause.Got == string(Number)) {
			return fmt.Sprintf("must be text, not %s; put it in quotes", got)
		}
		return fmt.Sprintf("must be %s, not %s", typeWords(cause.Want), got)
	case *kind.Enum:
		choices := asTyped(cause.Want)
		if empty := slices.Index(choices, ""); empty >= 0 {
			choices[empty] = `""`
		}
		problem := fmt.Sprintf("must be one of %s, not %s", strings.Join(choices, ", "), got)
		if meant := suggest.Meant(fmt.Sprint(at.value), choices); meant != "" {
			problem += "; did you mean " + meant + "?"
		}
		return problem
	case *kind.Pattern:
		if description := at.schema.Description(); description != "" {
			return fmt.Sprintf("%s is not valid. %s", got, description)
		}
		return fmt.Sprintf("%s does not match %s", got, cause.Want)
	case *kind.Minimum:
		limit, _ := cause.Want.Float64()
		return fmt.Sprintf("must be at least %s, not %s", formatNumber(limit), strings.TrimPrefix(got, "the number "))
	case *kind.Maximum:
		limit, _ := cause.Want.Float64()
		return fmt.Sprintf("must be at most %s, not %s", formatNumber(limit), strings.TrimPrefix(got, "the number "))
	case *kind.AdditionalProperties:
		key := slices.Min(cause.Properties)
		return fmt.Sprintf("unknown key %.80q%s", key, at.schema.nearestKey(at.path, key))
	case *kind.FalseSchema:
		return "the chart allows nothing here; leave it out"
	}
	return cause.LocalizedString(message.NewPrinter(language.English))
}

var typeNames = map[Type]string{
	Object: "a map", Array: "a list", String: "text",
	Number: "a number", Integer: "a whole number", Boolean: "true or false", "null": "null",
}

func typeWords(types []string) string {
	names := make([]string, len(types))
	for i, name := range types {
		names[i] = typeNames[Type(name)]
	}
	return strings.Join(names, " or ")
}

func valueWords(value any) string {
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("the text %.80q", value)
	case bool:
		return fmt.Sprintf("the boolean %t", value)
	case float64:
		return "the number " + formatNumber(value)
	case []any:
		return typeNames[Array]
	}
	return typeNames[Object]
}

func asTyped(choices []any) []string {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = fmt.Sprint(choice)
	}
	return words
}

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
