package folder

import (
	"bytes"
	"errors"
	"os"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"addonctl.dev/addonctl/internal/document"
)

// source is a file from which a build took objects.
type source struct {
	text []byte
	// byKind holds the documents of a manifest. It is nil until one is needed.
	byKind map[string][]document.Document
	// kindLines holds the first line on which a template names each kind.
	kindLines map[string]int
}

var writtenKind = regexp.MustCompile(`^kind:\s*["']?(\w+)`)

func (t *tree) source(path string) *source {
	s := &source{text: t.read(path), kindLines: map[string]int{}}
	number := 0
	for line := range bytes.Lines(s.text) {
		number++
		if match := writtenKind.FindSubmatch(line); match != nil && s.kindLines[string(match[1])] == 0 {
			s.kindLines[string(match[1])] = number
		}
	}
	return s
}

func (s *source) documentsOf(kind string) []document.Document {
	// A CRD can take longer to parse than all the rest.
	if s.byKind == nil && kind != "CustomResourceDefinition" {
		s.byKind = map[string][]document.Document{}
		for _, d := range parse(s.text) {
			written := document.Text(d.Node, "kind")
			s.byKind[written] = append(s.byKind[written], d)
		}
	}
	return s.byKind[kind]
}

// find returns where an object is written. An overlay may have put a prefix and a suffix around its name.
func (s *source) find(h Header) (line int, node *yaml.Node) {
	line, best := max(s.kindLines[h.Kind], 1), 0
	for _, d := range s.documentsOf(h.Kind) {
		metadata := document.Field(d.Node, "metadata")
		name := document.Text(metadata, "name")
		fit := 2 * len(name)
		if document.Text(metadata, "namespace") == h.Metadata.Namespace {
			fit++
		}
		if name != "" && fit > best && strings.Contains(h.Metadata.Name, name) {
			line, node, best = d.Line, d.Node, fit
		}
	}
	return line, node
}

// regular returns the size of a file that may be read.
func (t *tree) regular(path string) (int64, error) {
	resolved, err := t.root.Resolve(path)
	if err != nil {
		return 0, err
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return 0, err
	}
	if !info.Mode().IsRegular() {
		return 0, errors.New("it is not a regular file")
	}
	return info.Size(), nil
}

// read returns nothing for a file that cannot be read. The build that needs the file says why.
func (t *tree) read(path string) []byte {
	if size, err := t.regular(path); err != nil || size > document.AddonLimits.File {
		return nil
	}
	text, _ := os.ReadFile(path)
	return text
}

func (t *tree) documents(path string) []document.Document { return parse(t.read(path)) }

// parse returns the documents before the first fault.
func parse(text []byte) (documents []document.Document) {
	_ = document.Read("", bytes.NewReader(text), document.AddonLimits, func(d document.Document) error {
		documents = append(documents, d)
		return nil
	})
	return documents
}
