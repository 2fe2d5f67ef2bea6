package input

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/document"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle"
)

// Request is what the input says about one add-on.
type Request struct {
	// Change lacks the Charts of its Definition, and the digests that the input leaves out.
	lifecycle.Change
	// NamedAt is where the add-on is first named, and Rows is where each version of its Definition stands.
	NamedAt Place
	Rows    []Place
}

// Requests reads Addons and AddonDefinitions, and merges those of one add-on in order. Its error lists every problem that it found.
func Requests(builtIn addon.Catalog, paths []string, stdin io.Reader) ([]Request, error) {
	var requests []Request
	positions := map[string]int{}
	problems := eachDocument(paths, stdin, func(file *source, d document.Document) {
		read := file.request(d, builtIn)
		if len(file.problems) > 0 {
			return
		}
		at, seen := positions[read.Name]
		if !seen {
			positions[read.Name], requests = len(requests), append(requests, read)
		} else if err := requests[at].merge(read, builtIn); err != nil {
			file.fail(d.Line, "%v", err)
		}
	})
	if err := Join(problems); err != nil {
		return nil, err
	}
	if len(requests) == 0 {
		return nil, fmt.Errorf("the input holds no Addon; a document starts with apiVersion: %s and kind: %s or %s",
			v1alpha1.GroupVersion, v1alpha1.Kind, v1alpha1.DefinitionKind)
	}
	return requests, nil
}

func (r *Request) merge(later Request, builtIn addon.Catalog) error {
	switch {
	case later.Definition != nil && r.Definition == nil:
		r.Definition, r.Rows = later.Definition, later.Rows
		return nil
	case later.Definition != nil && reflect.DeepEqual(later.Definition, r.Definition):
		return nil
	case later.Definition != nil:
		return fmt.Errorf("%s has another AddonDefinition in %s; keep one of them", r.Name, r.Rows[0].File)
	case r.Enabled != nil && later.Enabled != nil && *r.Enabled != *later.Enabled:
		return fmt.Errorf("the input both enables and disables %s; keep one of them", r.Name)
	}
	r.DefinitionOnly = false
	r.Enabled = cmp.Or(later.Enabled, r.Enabled)
	r.Version = cmp.Or(later.Version, r.Version)
	r.Namespace = cmp.Or(later.Namespace, r.Namespace)
	mergeOptions(&r.Options, later.Options)
	if r.Values == nil {
		r.Values = map[string]any{}
	}
	if builtIn.Find(r.Name) != nil {
		values.Overlay(r.Values, later.Values)
	} else {
		layer(r.Values, later.Values)
	}
	return nil
}

var (
	topFields  = []string{"apiVersion", "kind", "metadata", "spec", "status"}
	specFields = append([]string{"enabled", "version", "namespace", "values"}, fieldNames(reflect.TypeFor[v1alpha1.Options]())...)

	definitionFields = fieldNames(reflect.TypeFor[v1alpha1.AddonDefinitionSpec]())
	// Only the name is used. The rest are checked to catch a spec that is indented too far.
	metadataFields = []string{
		"name", "namespace", "labels", "annotations", "uid", "resourceVersion", "generation", "creationTimestamp",
		"deletionTimestamp", "deletionGracePeriodSeconds", "ownerReferences", "finalizers", "managedFields",
		"generateName", "selfLink",
	}
)

func (s *source) request(d document.Document, builtIn addon.Catalog) (read Request) {
	node := nodeOf(d)
	if node == nil {
		s.fail(d.Line, "this document is too large or too deeply nested; give it a file of its own to see which")
		return read
	}
	kind := cmp.Or(document.Text(node, "kind"), v1alpha1.Kind)
	if kind != v1alpha1.Kind && kind != v1alpha1.DefinitionKind {
		s.fail(lineOf(node, "kind"), "kind is %.80q, but apply takes only %s and %s", kind, v1alpha1.Kind, v1alpha1.DefinitionKind)
		return read
	}
	metadata, spec := document.Field(node, "metadata"), document.Field(node, "spec")
	inSpec := definitionFields
	if kind == v1alpha1.Kind {
		inSpec = specFields
		s.checkFields(spec, "spec.", specFields, inSpec)
	}
	s.checkFields(node, "", topFields, inSpec)
	s.checkFields(metadata, "metadata.", metadataFields, inSpec)
	s.expect(node, "apiVersion", v1alpha1.GroupVersion.String())
	s.expect(node, "kind", kind)

	name := document.Text(metadata, "name")
	if name == "" {
		s.fail(lineOf(node, "metadata"), "metadata.name is missing; name the add-on, such as %s", strings.Join(builtIn.Names(), " or "))
		return read
	}
	if kind == v1alpha1.DefinitionKind {
		read = s.definition(node, name)
	} else if err := CheckName(builtIn, name); err != nil {
		s.fail(lineOf(metadata, "name"), "%v", err)
	} else {
		read.Change = s.spec(spec, name, builtIn.Find(name))
	}
	read.NamedAt = Place{s.file, lineOf(metadata, "name")}
	return read
}

// nodeOf parses a document again if it has no node, as in a large file of JSON.
func nodeOf(d document.Document) *yaml.Node {
	if d.Node != nil {
		return d.Node
	}
	var node *yaml.Node
	_ = document.Read(d.File, bytes.NewReader(d.JSON), document.AddonLimits, func(again document.Document) error {
		node = again.Node
		return nil
	}) // An error leaves no node.
	if node != nil {
		shiftLines(node, d.Line-1)
	}
	return node
}

func shiftLines(node *yaml.Node, by int) {
	node.Line += by
	for _, child := range node.Content {
		shiftLines(child, by)
	}
}

// spec reads that of an Addon. The definition is nil unless the add-on is built in.
func (s *source) spec(spec *yaml.Node, name string, definition *addon.Definition) lifecycle.Change {
	read := lifecycle.Change{
		Name:      name,
		Options:   s.options(spec),
		Version:   s.text(spec, "version", func(text string) error { return CheckVersion(definition, text) }),
		Namespace: s.text(spec, "namespace", CheckNamespace),
	}
	if node := document.Field(spec, "enabled"); node != nil && node.Tag != document.NullTag {
		truth, ok := boolean(node)
		if !ok {
			s.fail(node.Line, "spec.enabled: must be true or false, without quotes, not %.80s", document.JSON(node))
		}
		read.Enabled = &truth
	}
	switch node := document.Field(spec, "values"); {
	case node == nil:
	case node.Kind != yaml.MappingNode && node.Tag != document.NullTag:
		s.fail(node.Line, "spec.values: must be a map")
	case definition == nil:
		read.Values = helmMap(node)
	default:
		schema, err := values.LoadSchema(definition.Chart)
		if err != nil {
			s.fail(node.Line, "%v", err)
			return read
		}
		patch, _ := s.value(node, schema, nil).(map[string]any)
		read.Values = values.Normalize(patch)
	}
	return read
}

// text returns a field of the spec as it was written, so that version 1.60 is not 1.6.
func (s *source) text(spec *yaml.Node, name string, check func(string) error) string {
	text := document.Text(spec, name)
	if node := document.Field(spec, name); node != nil && node.Kind != yaml.ScalarNode {
		s.fail(node.Line, "spec.%s: must be text", name)
	} else if text != "" {
		if err := check(text); err != nil {
			s.fail(node.Line, "spec.%s: %v", name, err)
		}
	}
	return text
}

func (s *source) expect(node *yaml.Node, name, want string) {
	switch got := document.Text(node, name); got {
	case want:
	case "":
		s.fail(node.Line, "%s is missing; write %[1]s: %s", name, want)
	default:
		s.fail(lineOf(node, name), "%s is %.80q; write %s", name, got, want)
	}
}

func (s *source) checkFields(node *yaml.Node, prefix string, valid, inSpec []string) {
	if node == nil || node.Tag == document.NullTag {
		return
	}
	if node.Kind != yaml.MappingNode {
		s.fail(node.Line, "%s: must be a map", strings.TrimSuffix(prefix, "."))
		return
	}
	for i := 0; i < len(node.Content); i += 2 {
		if key := node.Content[i]; !slices.Contains(valid, key.Value) {
			s.fail(key.Line, "%s%.80s: unknown field; %s", prefix, key.Value, fieldHint(key.Value, node.Content[i+1], prefix, valid, inSpec))
		}
	}
}

const belongsAtTop = "it belongs at the top, without indentation"

// fieldHint tells a typo from a field at the wrong depth.
func fieldHint(name string, value *yaml.Node, prefix string, valid, inSpec []string) string {
	nearest := suggest.Nearest(name, valid)
	switch {
	case slices.Contains(inSpec, name):
		return "did you mean spec." + name + "?"
	case slices.Contains(topFields, name):
		return belongsAtTop
	case suggest.IsSlip(name, nearest):
	case prefix == "spec." && value.Kind == yaml.MappingNode && !strings.HasPrefix(strings.ToLower(name), "v"):
		return "did you mean spec.values." + name + "?"
	}
	return suggest.Advice(name, valid, suggest.After(prefix))
}

// lineOf gives the line of a field, or that of its map if there is no such field.
func lineOf(node *yaml.Node, name string) int {
	return cmp.Or(document.Field(node, name), node).Line
}
