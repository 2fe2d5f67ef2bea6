package input

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v3/pkg/strvals"
	helmyaml "sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/internal/document"
	"addonctl.dev/addonctl/internal/values"
)

// Untyped holds the values for a declared add-on. What came from --set has no type yet, since each cluster may have another chart.
type Untyped struct{ patch map[string]any }

// word is a value of --set as it was written.
type word string

// ReadAsHelm is Read for a declared add-on. It keeps nulls, and leaves unknown keys and the schema to the render.
func (s Settings) ReadAsHelm(stdin io.Reader) (read Untyped, unset [][]string, err error) {
	read.patch = map[string]any{}
	problems := eachDocument(s.Files, stdin, func(file *source, d document.Document) {
		if node := file.valuesNode(d); node != nil {
			layer(read.patch, helmMap(node))
		}
	})
	for _, text := range s.Set {
		problems = append(problems, setAsHelm(read.patch, text))
	}
	for _, text := range s.Unset {
		paths, err := parseUnset(text, &values.Schema{})
		unset, problems = append(unset, paths...), append(problems, err)
	}
	return read, unset, Join(append(problems, checkSize(read.patch)))
}

// layer is values.Layer in place, so that many documents take linear time. The target takes the patch's maps over.
func layer(target, patch map[string]any) {
	for key, value := range patch {
		from, patchIsMap := value.(map[string]any)
		if onto, targetIsMap := target[key].(map[string]any); patchIsMap && targetIsMap {
			layer(onto, from)
		} else {
			target[key] = value
		}
	}
}

var helmEscaper = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `{`, `\{`)

func setAsHelm(patch map[string]any, text string) error {
	name, value, found := strings.Cut(text, "=")
	switch {
	case !utf8.ValidString(text):
		return fmt.Errorf("--set: %.80q is not UTF-8 text", text)
	case !found || name == "":
		return fmt.Errorf("--set: %.80q lacks a key or a value; write KEY=VALUE, or drop a key with --unset", text)
	case (strings.HasPrefix(value, "[") || strings.HasPrefix(value, `{"`)) && json.Valid([]byte(value)):
		text = name + "=" + helmEscaper.Replace(value) // Helm would cut JSON at its commas.
	}
	if err := strvals.ParseIntoFile(text, patch, func(value []rune) (any, error) { return word(value), nil }); err != nil {
		return fmt.Errorf(`--set: %.80q: %.200s; write KEY=VALUE, a list as {a,b}, and \, for a comma in a value`, name, err.Error())
	}
	return nil
}

// Typed returns a copy of the values, in which each from --set has the type that the hint wants, or else Helm's.
func (u Untyped) Typed(hint values.Hint) map[string]any {
	patch, _ := typeWords(u.patch, hint).(map[string]any)
	return patch
}

func typeWords(value any, hint values.Hint) any {
	switch value := value.(type) {
	case word:
		return value.typed(hint)
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, child := range value {
			fields[key] = typeWords(child, hint.Key(key))
		}
		return fields
	case []any:
		if len(value) == 1 && value[0] == word("") {
			// Helm reads {} as a list that holds one empty text.
			return firstWanted(hint, []any{""}, []any{}, map[string]any{})
		}
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = typeWords(item, hint.Item(i))
		}
		return items
	}
	return value
}

func (w word) typed(hint values.Hint) any {
	text := string(w)
	helms := w.asHelm()
	if helms == nil {
		return nil
	}
	readings := []any{helms}
	if truth, ok := boolean(bareNode(text)); ok {
		readings = append(readings, truth)
	}
	var decoded any
	if json.Unmarshal([]byte(text), &decoded) == nil && decoded != nil && !strings.HasPrefix(text, `"`) {
		readings = append(readings, decoded)
	}
	return firstWanted(hint, helms, append(readings, text)...)
}

// firstWanted returns the first of the readings that has a type which the hint wants.
func firstWanted(hint values.Hint, otherwise any, readings ...any) any {
	if at := slices.IndexFunc(readings, hint.Wants); at >= 0 {
		return readings[at]
	}
	return otherwise
}

// largestExact is the last whole number that JSON's numbers hold for sure.
const largestExact = 1<<53 - 1

// asHelm leaves a longer number as text, which a template prints with the same digits.
func (w word) asHelm() any {
	parsed, _ := strvals.Parse("value=" + helmEscaper.Replace(string(w))) // With the escapes, any text is one value.
	number, isNumber := parsed["value"].(int64)
	switch {
	case !isNumber:
		return parsed["value"]
	case math.Abs(float64(number)) > largestExact:
		return string(w)
	}
	return float64(number)
}

// helmValue reads a node as Helm and kubectl do, in YAML 1.1: yes is true, and 0644 is octal.
func helmValue(node *yaml.Node) any {
	switch node.Kind {
	case yaml.MappingNode:
		return helmMap(node)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			items[i] = helmValue(item)
		}
		return items
	}
	return helmScalar(node)
}

func helmMap(node *yaml.Node) map[string]any {
	fields := make(map[string]any, len(node.Content)/2)
	for pair := range slices.Chunk(node.Content, 2) {
		name := pair[0].Value
		switch key := helmScalar(pair[0]).(type) {
		case bool:
			name = strconv.FormatBool(key)
		case float64:
			name = strconv.FormatFloat(key, 'f', -1, 64)
		}
		fields[name] = helmValue(pair[1])
	}
	return fields
}

// mayBeTyped matches every number and boolean of YAML 1.1. It spares other text a run of the parser.
var mayBeTyped = regexp.MustCompile(`^([-+.0-9][-+.\w]{0,99}|(?i:y|n|yes|no|on|off|true|false))$`)

func helmScalar(node *yaml.Node) any {
	if node.Tag == document.NullTag {
		return nil
	}
	quoted := node.Style != 0 && node.Tag == document.StringTag
	var value any
	if !quoted && mayBeTyped.MatchString(node.Value) && helmyaml.Unmarshal([]byte(node.Value), &value) == nil {
		switch value.(type) {
		case bool, float64:
			return value
		}
	}
	return node.Value
}
