package input

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"addonctl.dev/addonctl/internal/values"
)

// key is the left side of a --set, looked up in the schema.
type key struct {
	path []string
	// indexes holds the list index at each place of the path that is one.
	indexes map[int]int
	schema  *values.Schema
}

var indexed = regexp.MustCompile(`^(.+)\[(\d{1,4})\]$`)

func parseKey(text string, schema *values.Schema) (key, error) {
	names, err := values.ParsePath(text)
	if err != nil {
		return key{}, err
	}
	k := key{indexes: map[int]int{}, schema: schema}
	for i, name := range names {
		match := indexed.FindStringSubmatch(name)
		switch {
		case match != nil:
			err = k.addItem(match[1], match[2])
		case holdsPlainValues(k.schema, name):
			// Below a map of plain values, such as labels, a dot can only be part of the name.
			err = k.addName(strings.Join(names[i:], "."))
			return k, err
		default:
			err = k.addName(name)
		}
		if err != nil {
			return key{}, err
		}
	}
	return k, nil
}

func (k *key) addName(name string) error {
	if problem := k.schema.CheckKey(k.path, name); problem != nil {
		return problem
	}
	k.path, k.schema = append(k.path, name), k.schema.Child(name)
	return nil
}

func (k *key) addItem(name, digits string) error {
	if err := k.addName(name); err != nil {
		return err
	}
	if !k.schema.Allows(values.Array) {
		return fmt.Errorf("%s is not a list; leave [%s] out", values.FormatPath(k.path), digits)
	}
	index, _ := strconv.Atoi(digits) // The pattern lets only digits through.
	k.indexes[len(k.path)] = index
	k.path, k.schema = append(k.path, digits), k.schema.Items()
	return nil
}

func holdsPlainValues(schema *values.Schema, name string) bool {
	child := schema.Child(name)
	return len(schema.Keys()) == 0 && !child.Allows(values.Object) && !child.Allows(values.Array)
}

// put returns what stands at that depth of the path, with the value put in its place below.
func (k key) put(at any, depth int, value any) (any, error) {
	if depth == len(k.path) {
		before, wasMap := at.(map[string]any)
		if patch, isMap := value.(map[string]any); isMap && wasMap {
			return values.Merge(before, patch), nil
		}
		return value, nil
	}
	var err error
	if index, isIndex := k.indexes[depth]; isIndex {
		list, _ := at.([]any)
		if index > len(list) {
			return at, fmt.Errorf("%s[%d] leaves a gap; a list is replaced whole, so give every item from [0] on",
				values.FormatPath(k.path[:depth]), index)
		}
		if index == len(list) {
			list = append(list, nil)
		}
		list[index], err = k.put(list[index], depth+1, value)
		return list, err
	}
	parent, _ := at.(map[string]any)
	if parent == nil {
		parent = map[string]any{}
	}
	parent[k.path[depth]], err = k.put(parent[k.path[depth]], depth+1, value)
	return parent, err
}

func parseUnset(text string, schema *values.Schema) ([][]string, error) {
	var paths [][]string
	for _, word := range splitAtCommas(text) {
		if name, _, found := strings.Cut(word, "="); found {
			return nil, fmt.Errorf("--unset takes a key without a value; write --unset %s", name)
		}
		k, err := parseKey(strings.TrimSpace(word), schema)
		if err != nil {
			return nil, fmt.Errorf("--unset: %w", err)
		}
		if len(k.indexes) > 0 {
			return nil, fmt.Errorf("--unset: %s is in a list, and a list changes whole; unset the list, or set it anew", word)
		}
		paths = append(paths, k.path)
	}
	return paths, nil
}
