// Package input turns flags and files into changes. It checks all that can be checked without a cluster.
package input

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/Masterminds/semver/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/internal/document"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/upgrade"
)

// CheckName refuses what cannot be the name of an add-on. Whether there is one of that name is for the cluster to say.
func CheckName(builtIn addon.Catalog, name string) error {
	switch {
	case len(validation.IsDNS1123Label(name)) == 0:
		return nil
	case IsSlip(builtIn, name):
		return Unknown(builtIn, name)
	}
	return fmt.Errorf("%.80q cannot name an add-on; use lower-case letters, digits and inner dashes", name)
}

// IsSlip reports whether a name is nearly that of a built-in add-on.
func IsSlip(builtIn addon.Catalog, name string) bool {
	return builtIn.Find(name) == nil && suggest.IsSlip(name, suggest.Nearest(name, builtIn.Names()))
}

// Unknown is the error for a name that the catalogue lacks.
func Unknown(catalog addon.Catalog, name string) error {
	known := phrase.Some(catalog.Names())
	if meant := suggest.Meant(name, catalog.Names()); meant != "" {
		return fmt.Errorf("unknown add-on %.80q; did you mean %q? The add-ons are %s", name, meant, known)
	}
	return fmt.Errorf("unknown add-on %.80q; the add-ons are %s", name, known)
}

// CheckVersion refuses a constraint that no version of a built-in add-on meets. With a nil definition it checks only the syntax.
func CheckVersion(definition *addon.Definition, constraint string) error {
	if definition != nil {
		return upgrade.ValidateConstraint(definition, constraint)
	}
	if _, err := semver.NewConstraint(constraint); err != nil && constraint != "" && constraint != addon.AutoVersion {
		return fmt.Errorf("%.80q is not a version or a constraint; write one such as 1.2.3 or ~1.2, or %s", constraint, addon.AutoVersion)
	}
	return nil
}

// CheckNamespace refuses what cannot be the name of a namespace. An empty name is one that was not given.
func CheckNamespace(name string) error {
	if name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("%.80q is not a namespace's name; use up to 63 lower-case letters, digits and inner dashes", name)
	}
	return nil
}

// CheckManagerImage refuses what the manager's chart would not take as its image.
func CheckManagerImage(reference string) error {
	const example = "such as registry.example.com/addonctl:1.2.3"
	if reference == "" {
		return errors.New("the manager needs the reference of an addonctl image, " + example)
	}
	schema, err := values.LoadSchema(charts.Manager())
	if err != nil {
		return err
	}
	if len(schema.Validate(map[string]any{"image": reference})) > 0 {
		return fmt.Errorf("%.80q is not the reference of an image, %s", reference, example)
	}
	return nil
}

// CheckMirror refuses what the built-in add-ons would not take as their image.registry.
func CheckMirror(registry string) error {
	schema, err := values.LoadSchema(charts.VPA())
	if err != nil {
		return err
	}
	if registry == "" || len(schema.Validate(map[string]any{"image": map[string]any{"registry": registry}})) > 0 {
		return errors.New("write a registry with an optional path, such as mirror.example.com/k8s")
	}
	return nil
}

// Settings are the flags that change an add-on's values.
type Settings struct {
	// Files are merged in order, and Set is laid over them.
	Files, Set, Unset []string
}

// Read returns the values to merge and the paths to drop. Its error lists every problem that it found.
func (s Settings) Read(chart fs.FS, stdin io.Reader) (patch map[string]any, unset [][]string, err error) {
	schema, err := values.LoadSchema(chart)
	if err != nil {
		return nil, nil, err
	}
	patch = map[string]any{}
	problems := eachDocument(s.Files, stdin, func(file *source, d document.Document) { values.Overlay(patch, file.valuesFile(d, schema)) })
	for _, text := range s.Set {
		problems = append(problems, applySet(patch, text, schema))
	}
	for _, text := range s.Unset {
		paths, err := parseUnset(text, schema)
		unset, problems = append(unset, paths...), append(problems, err)
	}
	patch = values.Normalize(patch)
	return patch, unset, Join(append(problems, checkSize(patch)))
}

func checkSize(patch map[string]any) error {
	if encoded, _ := json.Marshal(patch); len(encoded) > document.AddonLimits.Document {
		return errors.New("the values together are larger than 1 MiB, the limit for one Addon")
	}
	return nil
}

// mostProblems keeps the wrong file from filling the screen.
const mostProblems = 20

var errMoreProblems = errors.New("and more")

// eachDocument gathers the problems that read notes, and stops when there are more than are shown. Some may be nil.
func eachDocument(paths []string, stdin io.Reader, read func(*source, document.Document)) (problems []error) {
	err := document.Each(paths, stdin, document.AddonLimits, func(d document.Document) error {
		file := source{file: d.File}
		read(&file, d)
		problems = append(problems, file.problems...)
		if len(problems) > mostProblems {
			return errMoreProblems
		}
		return nil
	})
	return append(problems, err)
}

// Join makes one error of the first problems. Some may be nil.
func Join(problems []error) error {
	found := slices.DeleteFunc(problems, func(problem error) bool { return problem == nil })
	if len(found) > mostProblems {
		found = append(found[:mostProblems], errMoreProblems)
	}
	return errors.Join(found...)
}
