package snapshot

import (
	"cmp"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"addonctl.dev/addonctl/doctor/folder"
	"addonctl.dev/addonctl/internal/document"
)

// Read takes one snapshot of dumps or a saved snapshot, from files, folders and, for "-", stdin. It builds nothing: see package manifests.
// An object that names no namespace is in defaultNamespace, or in "default" if that is empty. Every error is one of input.
func Read(paths []string, stdin io.Reader, defaultNamespace string) (*Snapshot, error) {
	s := &Snapshot{Source: Source{Taken: time.Now().UTC()}}
	_, err := folder.Each(context.Background(), paths, folder.Options{Stdin: stdin}, func(o folder.Object) error {
		_, err := s.AddDocument(o.Document, cmp.Or(defaultNamespace, metav1.NamespaceDefault))
		return err
	})
	if err != nil {
		return nil, err
	}
	s.Complete()
	return s, nil
}

// AddDocument adds one object, or one item of a saved snapshot. Call Complete after the last.
func (s *Snapshot) AddDocument(d document.Document, defaultNamespace string) (Key, error) {
	key, err := s.add(d.JSON, defaultNamespace)
	if err != nil {
		return key, &document.Error{File: d.File, Line: d.Line, Message: err.Error()}
	}
	if vpa := s.VPAs[key]; vpa != nil {
		for _, path := range []string{updateModePath, containerModePath} {
			if hasBareBoolean(d.Node, fields(strings.ReplaceAll(path, "[]", ""))) && !slices.Contains(vpa.Booleans, path) {
				vpa.Booleans = append(vpa.Booleans, path)
			}
		}
	}
	return key, nil
}

// Complete reads the custom objects that came before their CRD.
func (s *Snapshot) Complete() {
	for _, custom := range s.Customs {
		custom.resolve(s.scales[custom.Kind], custom.unresolved)
		custom.unresolved = nil
	}
}

// IsSaved reports whether the kind is that of the items of a saved snapshot.
func (k Kind) IsSaved() bool { return k == kindSaved }

// StartsSaved reports whether an item of a saved snapshot is its first.
func StartsSaved(data []byte) bool {
	var item saved
	return json.Unmarshal(data, &item) == nil && item.Source != nil
}

// Placeholder matches a value that Flux, a shell or a template fills in later.
var Placeholder = regexp.MustCompile(`\$[{(]|\$[A-Z_]{2}|\{\{`)

// hasBareBoolean reports whether a field holds a word that kubectl, which reads YAML 1.1, sends as a boolean.
func hasBareBoolean(node *yaml.Node, path []string) bool {
	switch {
	case node == nil:
		return false
	case node.Kind == yaml.SequenceNode:
		return slices.ContainsFunc(node.Content, func(item *yaml.Node) bool { return hasBareBoolean(item, path) })
	case len(path) > 0:
		return hasBareBoolean(document.Field(node, path[0]), path[1:])
	}
	return node.Style == 0 && slices.Contains([]string{"off", "on", "no", "yes"}, strings.ToLower(node.Value))
}
