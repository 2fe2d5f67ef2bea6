package input

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"addonctl.dev/addonctl/internal/document"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/internal/values"
)

// applySet lays the pairs of one --set over the patch.
func applySet(patch map[string]any, text string, schema *values.Schema) error {
	if !utf8.ValidString(text) {
		return fmt.Errorf("--set: %.80q is not UTF-8 text", text)
	}
	for {
		rest, err := applyPair(patch, text, schema)
		if err != nil || rest == "" {
			return err
		}
		text = rest
	}
}

// applyPair lays the pair that text starts with over the patch, and returns the pairs after it.
func applyPair(patch map[string]any, text string, schema *values.Schema) (rest string, err error) {
	name, rest, found := strings.Cut(text, "=")
	if !found {
		return "", fmt.Errorf("--set: %.80q has no value; write KEY=VALUE, or drop a key with --unset", text)
	}
	k, err := parseKey(strings.TrimSpace(name), schema)
	if err != nil {
		return "", fmt.Errorf("--set: %w", err)
	}
	node, rest, err := cutValue(rest, k.schema, schema)
	if err != nil {
		return "", fmt.Errorf("--set: %s: %w", name, err)
	}
	flag := source{file: "--set"}
	value := flag.value(node, k.schema, k.path)
	if len(flag.problems) > 0 || value == nil {
		return rest, Join(flag.problems)
	}
	if _, err := k.put(patch, 0, value); err != nil {
		return "", fmt.Errorf("--set: %w", err)
	}
	return rest, nil
}

// cutValue reads the value that text starts with, and returns the pairs after it.
func cutValue(text string, schema, root *values.Schema) (node *yaml.Node, rest string, err error) {
	nests := schema.Allows(values.Array) || schema.Allows(values.Object)
	if nests && (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) {
		end := closingBracket(text)
		if end < 0 || end+1 < len(text) && text[end+1] != ',' {
			return nil, "", errors.New("the brackets do not match; write a list as {a,b} or as JSON")
		}
		node, err = parseBrackets(text[:end+1], schema)
		return node, strings.TrimPrefix(text[end+1:], ","), err
	}
	end := nextComma(text, 0)
	for end < len(text) && !startsPair(text[:end], text[end+1:], root) {
		end = nextComma(text, end+1)
	}
	node = bareNode(strings.ReplaceAll(text[:end], `\,`, ","))
	if node.Tag != document.NullTag && schema.Allows(values.Array) && !schema.Allows(values.String) {
		return nil, "", errors.New("must be a list; write it as {a,b} or as JSON")
	}
	return node, strings.TrimPrefix(text[end:], ","), nil
}

// bareNode types a word of the command line, where only "null" is null.
func bareNode(text string) *yaml.Node {
	tag := document.PlainTag(text)
	if tag == document.NullTag && text != "null" {
		tag = document.StringTag
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: text}
}

var pairStart = regexp.MustCompile(`^\s*([A-Za-z][^\s,=]*)=`)

// startsPair decides whether a comma ends the value. A value that is itself a list of pairs, as feature gates are,
// goes on until a key of the chart, or what looks like a typo of one: that must be refused, not swallowed.
func startsPair(value, after string, root *values.Schema) bool {
	match := pairStart.FindStringSubmatch(after)
	if match == nil || !strings.Contains(value, "=") {
		return match != nil
	}
	first, below, dotted := strings.Cut(match[1], ".")
	first, _, _ = strings.Cut(first, "[")
	if slices.Contains(root.Keys(), first) {
		return true
	}
	nearest := suggest.Nearest(first, root.Keys())
	second, _, _ := strings.Cut(below, ".")
	return dotted && slices.Contains(root.Child(nearest).Keys(), second)
}

// nextComma finds the first comma from a place on that has no backslash before it, or else the end.
func nextComma(text string, from int) int {
	for i := from; i < len(text); i++ {
		if text[i] == ',' && (i == 0 || text[i-1] != '\\') {
			return i
		}
	}
	return len(text)
}

func splitAtCommas(text string) []string {
	var words []string
	for start := 0; start <= len(text); {
		end := nextComma(text, start)
		words = append(words, strings.ReplaceAll(text[start:end], `\,`, ","))
		start = end + 1
	}
	return words
}

// closingBracket finds the bracket that closes the one which text starts with, or returns -1.
func closingBracket(text string) int {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

// parseBrackets reads Helm's {a,b}, or else JSON or YAML in flow style.
func parseBrackets(text string, schema *values.Schema) (*yaml.Node, error) {
	inner := text[1 : len(text)-1]
	wantsList := schema.Typed() && !schema.Allows(values.Object)
	looksLikeList := !schema.Typed() && inner != "" && !strings.Contains(inner, ": ")
	if text[0] == '{' && !strings.ContainsAny(inner, `"{`) && (wantsList || looksLikeList) {
		list := &yaml.Node{Kind: yaml.SequenceNode}
		if inner != "" {
			for _, word := range splitAtCommas(inner) {
				list.Content = append(list.Content, bareNode(strings.TrimSpace(word)))
			}
		}
		return list, nil
	}
	var node *yaml.Node
	err := document.Read("", strings.NewReader(`{"value": `+text+`}`), document.AddonLimits, func(d document.Document) error {
		node = document.Field(d.Node, "value")
		return nil
	})
	if unreadable, ok := errors.AsType[*document.Error](err); ok {
		return nil, errors.New(unreadable.Message)
	}
	if node == nil {
		return nil, errors.New("write a list as {a,b} or as JSON")
	}
	forgetLines(node)
	return node, nil
}

func forgetLines(node *yaml.Node) {
	node.Line = 0
	for _, child := range node.Content {
		forgetLines(child)
	}
}
