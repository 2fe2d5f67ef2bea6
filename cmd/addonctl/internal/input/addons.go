package input

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/document"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/upgrade"
)

// Addons reads Addon documents, and merges those of one add-on in order. Its error lists every problem that it found.
func Addons(catalog addon.Catalog, paths []string, stdin io.Reader) ([]lifecycle.Change, error) {
	var changes []lifecycle.Change
	problems := eachDocument(paths, stdin, func(file *source, d document.Document) {
		read := file.addon(d, catalog)
		if len(file.problems) > 0 {
			return
		}
		at := slices.IndexFunc(changes, func(c lifecycle.Change) bool { return c.Name == read.Name })
		if at < 0 {
			changes = append(changes, read)
		} else if err := merge(&changes[at], read); err != nil {
			file.fail(d.Line, "%v", err)
		}
	})
	if err := join(problems); err != nil {
		return nil, err
	}
	if len(changes) == 0 {
		return nil, fmt.Errorf("the input holds no Addon; a document starts with apiVersion: %s and kind: %s",
			v1alpha1.GroupVersion, v1alpha1.Kind)
	}
	return changes, nil
}

func merge(a *lifecycle.Change, later lifecycle.Change) error {
	if a.Enabled != nil && later.Enabled != nil && *a.Enabled != *later.Enabled {
		return fmt.Errorf("the input both enables and disables %s; keep one of them", a.Name)
	}
	a.Enabled = cmp.Or(later.Enabled, a.Enabled)
	a.Version = cmp.Or(later.Version, a.Version)
	a.Namespace = cmp.Or(later.Namespace, a.Namespace)
	if a.Values == nil {
		a.Values = map[string]any{}
	}
	values.Overlay(a.Values, later.Values)
	return nil
}

var (
	topFields  = []string{"apiVersion", "kind", "metadata", "spec", "status"}
	specFields = []string{"enabled", "version", "namespace", "values"}
	// Only the name is used. The rest are checked to catch a spec that is indented too far.
	metadataFields = []string{
		"name", "namespace", "labels", "annotations", "uid", "resourceVersion", "generation", "creationTimestamp",
		"deletionTimestamp", "deletionGracePeriodSeconds", "ownerReferences", "finalizers", "managedFields",
		"generateName", "selfLink",
	}
)

func (s *source) addon(d document.Document, catalog addon.Catalog) lifecycle.Change {
	if d.Node == nil {
		s.fail(d.Line, "this input is larger than 1 MiB; give each Addon a file of its own")
		return lifecycle.Change{}
	}
	if kind := document.Text(d.Node, "kind"); kind != "" && kind != v1alpha1.Kind {
		s.fail(lineOf(d.Node, "kind"), "kind is %.80q, but apply takes only %s", kind, v1alpha1.Kind)
		return lifecycle.Change{}
	}
	metadata, spec := document.Field(d.Node, "metadata"), document.Field(d.Node, "spec")
	s.checkFields(d.Node, "", topFields)
	s.checkFields(metadata, "metadata.", metadataFields)
	s.checkFields(spec, "spec.", specFields)
	s.expect(d.Node, "apiVersion", v1alpha1.GroupVersion.String())
	s.expect(d.Node, "kind", v1alpha1.Kind)

	name := document.Text(metadata, "name")
	if name == "" {
		s.fail(lineOf(d.Node, "metadata"), "metadata.name is missing; name the add-on: %s", strings.Join(catalog.Names(), " or "))
		return lifecycle.Change{}
	}
	definition, err := Find(catalog, name)
	if err != nil {
		s.fail(lineOf(metadata, "name"), "%v", err)
		return lifecycle.Change{}
	}
	return s.spec(spec, definition)
}

func (s *source) spec(spec *yaml.Node, definition *addon.Definition) lifecycle.Change {
	read := lifecycle.Change{
		Name:      definition.Name,
		Version:   s.text(spec, "version", func(text string) error { return upgrade.ValidateConstraint(definition, text) }),
		Namespace: s.text(spec, "namespace", CheckNamespace),
	}
	if node := document.Field(spec, "enabled"); node != nil && node.Tag != document.NullTag {
		truth, ok := boolean(node)
		if !ok {
			s.fail(node.Line, "spec.enabled: must be true or false, without quotes, not %.80s", document.JSON(node))
		}
		read.Enabled = &truth
	}
	if node := document.Field(spec, "values"); node != nil {
		schema, err := values.LoadSchema(definition.Chart)
		if err != nil {
			s.fail(node.Line, "%v", err)
			return read
		}
		if node.Kind != yaml.MappingNode && node.Tag != document.NullTag {
			s.fail(node.Line, "spec.values: must be a map")
			return read
		}
		given, _ := s.value(node, schema, nil).(map[string]any)
		read.Values = values.Normalize(given)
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

func (s *source) checkFields(node *yaml.Node, prefix string, valid []string) {
	if node == nil || node.Tag == document.NullTag {
		return
	}
	if node.Kind != yaml.MappingNode {
		s.fail(node.Line, "%s: must be a map", strings.TrimSuffix(prefix, "."))
		return
	}
	for i := 0; i < len(node.Content); i += 2 {
		if key := node.Content[i]; !slices.Contains(valid, key.Value) {
			s.fail(key.Line, "%s%.80s: unknown field; %s", prefix, key.Value, fieldHint(key.Value, node.Content[i+1], prefix, valid))
		}
	}
}

// fieldHint tells a typo from a field at the wrong depth.
func fieldHint(name string, value *yaml.Node, prefix string, valid []string) string {
	switch {
	case slices.Contains(specFields, name):
		return "did you mean spec." + name + "?"
	case slices.Contains(topFields, name):
		return "it belongs at the top, without indentation"
	case prefix == "spec." && value.Kind == yaml.MappingNode && !strings.HasPrefix(strings.ToLower(name), "v"):
		return "did you mean spec.values." + name + "?"
	}
	return "did you mean " + prefix + suggest.Nearest(name, valid) + "?"
}

// lineOf gives the line of a field, or that of its map if there is no such field.
func lineOf(node *yaml.Node, name string) int {
	return cmp.Or(document.Field(node, name), node).Line
}
