package input

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"addonctl.dev/addonctl/internal/document"
	"addonctl.dev/addonctl/internal/suggest"
)

// decoder fills a type of the API from nodes. Unlike a library's, it knows the line of each field, and keeps text as it was written.
type decoder struct {
	*source
	// lines holds the line of each field, by a path such as spec.versions[0].chart.
	lines map[string]int
}

func (s *source) decoder() decoder { return decoder{s, map[string]int{}} }

// refuse notes a problem at a field, or at the nearest one above it that the input has.
func (d decoder) refuse(path, format string, args ...any) {
	at := path
	for at != "" && d.lines[at] == 0 {
		at = at[:max(strings.LastIndexAny(at, ".["), 0)]
	}
	d.fail(d.lines[at], "%s: %s", path, fmt.Sprintf(format, args...))
}

func (d decoder) decode(node *yaml.Node, path string, into reflect.Value) {
	d.lines[path] = node.Line
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	if want := d.decodeShape(node, path, into); want != "" {
		d.refuse(path, "must be %s", want)
	}
}

// decodeShape says what the node should have been, if it does not fit.
func (d decoder) decodeShape(node *yaml.Node, path string, into reflect.Value) (want string) {
	switch target := into.Addr().Interface().(type) {
	case *string:
		*target = node.Value
		return unless(node.Kind == yaml.ScalarNode && node.Tag != document.NullTag, "text")
	case *int32:
		number, err := strconv.ParseInt(node.Value, 10, 32)
		*target = int32(number)
		return unless(err == nil, "a whole number")
	case *metav1.Duration:
		target.Duration, _ = time.ParseDuration(node.Value) // An error leaves it zero.
		return unless(target.Duration >= time.Millisecond, "a time above zero with its unit, such as 90s or 10m")
	case *runtime.RawExtension:
		target.Raw, _ = json.Marshal(helmValue(node)) // It gives only what JSON can hold.
		return unless(node.Kind == yaml.MappingNode, "a map")
	}
	switch {
	case into.Kind() == reflect.Slice && node.Kind == yaml.SequenceNode:
		into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
		for i, item := range node.Content {
			d.decode(item, fmt.Sprintf("%s[%d]", path, i), into.Index(i))
		}
	case into.Kind() == reflect.Slice:
		return "a list"
	case node.Kind != yaml.MappingNode:
		return "a map"
	case into.Kind() == reflect.Map:
		into.Set(reflect.MakeMap(into.Type()))
		for pair := range slices.Chunk(node.Content, 2) {
			value := reflect.New(into.Type().Elem()).Elem()
			d.decode(pair[1], fmt.Sprintf("%s[%.80s]", path, pair[0].Value), value)
			into.SetMapIndex(reflect.ValueOf(pair[0].Value), value)
		}
	default:
		d.decodeStruct(node, path, into)
	}
	return ""
}

func unless(fits bool, want string) string {
	if fits {
		return ""
	}
	return want
}

func (d decoder) decodeStruct(node *yaml.Node, path string, into reflect.Value) {
	valid, before := fieldNames(into.Type()), len(d.problems)
	for pair := range slices.Chunk(node.Content, 2) {
		if key := pair[0]; !slices.Contains(valid, key.Value) {
			hint := suggest.Advice(key.Value, valid, suggest.After(path+"."))
			if path == "spec" && slices.Contains(topFields, key.Value) {
				hint = belongsAtTop
			}
			d.fail(key.Line, "%s.%.80s: unknown field; %s", path, key.Value, hint)
		}
	}
	// A field that is misspelt is not missing as well.
	if len(d.problems) == before {
		d.requireFields(node, path, into.Type())
	}
	d.decodeFields(node, path, into)
}

func (d decoder) requireFields(node *yaml.Node, path string, of reflect.Type) {
	for field := range of.Fields() {
		name, _, optional := strings.Cut(field.Tag.Get("json"), ",omit")
		if !optional && given(node, name) == nil {
			d.refuse(path+"."+name, "it is missing; add it")
		}
	}
}

// decodeFields passes over the keys that the struct does not have.
func (d decoder) decodeFields(node *yaml.Node, path string, into reflect.Value) {
	for i, name := range fieldNames(into.Type()) {
		if child := given(node, name); child != nil {
			d.decode(child, path+"."+name, into.Field(i))
		}
	}
}

// given returns a field of a map, or nil if it is absent or null.
func given(node *yaml.Node, name string) *yaml.Node {
	if field := document.Field(node, name); field != nil && field.Tag != document.NullTag {
		return field
	}
	return nil
}

func fieldNames(of reflect.Type) (names []string) {
	for field := range of.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}
