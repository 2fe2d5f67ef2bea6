package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/internal/document"
)

// Read takes a snapshot of files, folders and, for "-", stdin. They hold manifests, dumps or a saved snapshot.
// An object that names no namespace is in defaultNamespace, or in "default" if that is empty. Every error is one of input.
func Read(paths []string, stdin io.Reader, defaultNamespace string) (*Snapshot, error) {
	s := &Snapshot{Source: Source{Taken: time.Now().UTC()}}
	empty := true
	err := document.Each(paths, stdin, document.DumpLimits, func(d document.Document) error {
		empty = false
		key, err := s.add(d.JSON, cmp.Or(defaultNamespace, metav1.NamespaceDefault))
		if err != nil {
			return fmt.Errorf("%s:%d: %w", d.File, d.Line, err)
		}
		if vpa := s.VPAs[key]; vpa != nil {
			for _, path := range []string{updateModePath, containerModePath} {
				if hasBareBoolean(d.Node, fields(strings.ReplaceAll(path, "[]", ""))) && !slices.Contains(vpa.Booleans, path) {
					vpa.Booleans = append(vpa.Booleans, path)
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if empty {
		// The command that should have filled a pipe may have failed, and that must not pass for health.
		return nil, errors.New("the input holds no Kubernetes object; give manifests, the output of kubectl get -o yaml, or a saved snapshot")
	}
	for _, custom := range s.Customs {
		custom.resolve(s.scales[custom.Kind], custom.unresolved)
		custom.unresolved = nil
	}
	return s, nil
}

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
