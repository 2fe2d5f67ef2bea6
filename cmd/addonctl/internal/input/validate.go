package input

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/document"
	"addonctl.dev/addonctl/lifecycle"
)

// Valid counts the documents that Validate has checked.
type Valid struct {
	Addons      int `json:"addons"`
	Definitions int `json:"definitions"`
}

// validator holds the documents that are right by themselves. Each stands alone, since a repository may hold those of many clusters.
type validator struct {
	builtIn addon.Catalog
	addons  []placedAddon
	// definitions holds every AddonDefinition of each name. A name whose definition is wrong has an entry without any.
	definitions map[string]addon.Catalog
	declared    addon.Catalog
}

type placedAddon struct {
	v1alpha1.Addon
	at Place
}

// Validate checks Addons and AddonDefinitions as the API server and the manager would. It passes over objects of other kinds.
func Validate(builtIn addon.Catalog, paths []string, stdin io.Reader) (Valid, error) {
	v := &validator{builtIn: builtIn, definitions: map[string]addon.Catalog{}}
	problems := eachDocument(paths, stdin, v.read)
	if slices.Contains(problems, errMoreProblems) {
		return Valid{}, Join(problems)
	}
	for _, a := range v.addons {
		if err := v.check(a.Addon); err != nil {
			problems = append(problems, &document.Error{File: a.at.File, Line: a.at.Line, Message: err.Error()})
		}
	}
	_, cycle := catalog.Order(v.declared)
	if err := Join(append(problems, cycle)); err != nil {
		return Valid{}, err
	}
	if len(v.addons)+len(v.declared) == 0 {
		return Valid{}, fmt.Errorf("the input holds no Addon and no AddonDefinition of %s; check the path", v1alpha1.GroupVersion)
	}
	return Valid{Addons: len(v.addons), Definitions: len(v.declared)}, nil
}

// isOurs also holds for a mistyped apiVersion. It does not for another product's kind Addon.
func isOurs(node *yaml.Node) bool {
	apiVersion, kind := document.Text(node, "apiVersion"), document.Text(node, "kind")
	hasOurKind := kind == v1alpha1.Kind || kind == v1alpha1.DefinitionKind
	return strings.HasPrefix(apiVersion, "addonctl") || hasOurKind && !strings.Contains(apiVersion, "/")
}

func (v *validator) read(file *source, d document.Document) {
	node := nodeOf(d)
	if node == nil || !isOurs(node) {
		return
	}
	if kind := document.Text(node, "kind"); kind != "" && kind != v1alpha1.Kind && kind != v1alpha1.DefinitionKind {
		file.fail(lineOf(node, "kind"), "kind is %.80q; write %s or %s", kind, v1alpha1.Kind, v1alpha1.DefinitionKind)
		return
	}
	request := file.request(d, v.builtIn)
	if request.Definition != nil && v.definitions[request.Name] == nil {
		v.definitions[request.Name] = addon.Catalog{}
	}
	switch {
	case len(file.problems) > 0:
	case request.Definition != nil:
		var stored v1alpha1.AddonDefinition
		if !file.asStored(node, &stored) {
			return
		}
		def, _ := catalog.Declare(request.Name, stored.Spec) // Reading the request has checked it.
		v.definitions[request.Name], v.declared = append(v.definitions[request.Name], def), append(v.declared, def)
	default:
		a := placedAddon{at: request.NamedAt}
		if file.asStored(node, &a.Addon) {
			v.addons = append(v.addons, a)
		}
	}
}

// asStored reads a document as kubectl does, which unlike addonctl apply takes no number for text. It reports whether that worked.
func (s *source) asStored(node *yaml.Node, into any) bool {
	text, _ := json.Marshal(helmMap(node)) // It gives only what JSON can hold.
	err := json.Unmarshal(text, into)
	if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		field := strings.NewReplacer("Options.", "", "ObjectMeta.", "").Replace(mistyped.Field)
		cure := "write it without quotes"
		if mistyped.Value != "string" {
			cure = "put it in quotes"
		}
		s.fail(lineAt(node, strings.Split(field, ".")), "%s: the API server takes no %s here; %s", field, mistyped.Value, cure)
	} else if err != nil {
		s.fail(node.Line, "%v", err)
	}
	return err == nil
}

// lineAt gives the line of a field, or of the list that it is in.
func lineAt(node *yaml.Node, path []string) int {
	for _, name := range path {
		child := document.Field(node, name)
		if child == nil {
			break
		}
		node = child
	}
	return node.Line
}

// check passes an Addon that suits any definition of its name.
func (v *validator) check(a v1alpha1.Addon) error {
	defs, defined := v.definitions[a.Name]
	if def := v.builtIn.Find(a.Name); def != nil {
		defs = addon.Catalog{def}
	} else if IsSlip(v.builtIn, a.Name) && !defined {
		return Unknown(v.builtIn, a.Name)
	} else if !defined {
		return fmt.Errorf("%s is no built-in add-on, and the input has no AddonDefinition of that name; add its file with another -f", a.Name)
	}
	var err error
	for _, def := range defs {
		if err = lifecycle.CheckSpec(def, a.Spec); err == nil {
			return nil
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", a.Name, err)
	}
	return nil
}
