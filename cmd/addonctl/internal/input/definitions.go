package input

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"

	"go.yaml.in/yaml/v3"

	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/document"
)

// Place is a line of the input.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Folder is where the paths that the file names start. For stdin that is the working directory.
func (p Place) Folder() string { return filepath.Dir(p.File) }

func (s *source) definition(node *yaml.Node, name string) (read Request) {
	read.Name, read.Definition, read.DefinitionOnly = name, &v1alpha1.AddonDefinitionSpec{}, true
	d := s.decoder()
	d.lines[""], d.lines["metadata.name"] = node.Line, lineOf(document.Field(node, "metadata"), "name")
	if spec := given(node, "spec"); spec != nil {
		d.decode(spec, "spec", reflect.ValueOf(read.Definition).Elem())
	}
	if len(s.problems) > 0 {
		return read
	}
	_, err := catalog.Declare(name, *read.Definition)
	if invalid, ok := errors.AsType[*catalog.InvalidError](err); ok {
		for _, problem := range invalid.Problems {
			d.refuse(problem.Field, "%s", problem.Message)
		}
	}
	for i := range read.Definition.Versions {
		read.Rows = append(read.Rows, Place{s.file, d.lines[fmt.Sprintf("spec.versions[%d]", i)]})
	}
	return read
}

// options reads the fields of an Addon's spec that stand beside its values.
func (s *source) options(spec *yaml.Node) (read v1alpha1.Options) {
	d := s.decoder()
	d.decodeFields(spec, "spec", reflect.ValueOf(&read).Elem())
	if len(s.problems) > 0 {
		return read
	}
	for i, from := range read.ValuesFrom {
		if (from.Secret == "") == (from.ConfigMap == "") {
			d.refuse(fmt.Sprintf("spec.valuesFrom[%d]", i), "name either a secret or a configMap")
		}
	}
	if *cmp.Or(read.Retries, new(int32)) < -1 {
		d.refuse("spec.retries", "must be 0 or more, or -1 for ever")
	}
	return read
}

// mergeOptions replaces each option that the later document has.
func mergeOptions(earlier *v1alpha1.Options, later v1alpha1.Options) {
	into, from := reflect.ValueOf(earlier).Elem(), reflect.ValueOf(later)
	for i := range from.NumField() {
		if !from.Field(i).IsZero() {
			into.Field(i).Set(from.Field(i))
		}
	}
}
