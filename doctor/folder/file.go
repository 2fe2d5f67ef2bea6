package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/json"

	"addonctl.dev/addonctl/internal/document"
)

// Header is what tells an object from other documents. A field of the wrong type is empty.
type Header struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name            string `json:"name"`
		Namespace       string `json:"namespace"`
		UID             string `json:"uid"`
		ResourceVersion string `json:"resourceVersion"`
		Created         string `json:"creationTimestamp"`
		Annotations     struct {
			HelmHook string `json:"helm.sh/hook"`
		} `json:"annotations"`
	} `json:"metadata"`
	SOPS *struct{} `json:"sops"`
}

// HeaderOf reads the header of an object's JSON.
func HeaderOf(data []byte) (h Header) {
	// The decoder goes on after a wrong type, and whoever decodes the whole object reports it.
	_ = json.Unmarshal(data, &h)
	return h
}

// isObject is false for what SOPS has encrypted, and for Kustomize's own files.
func (h Header) isObject() bool {
	return h.APIVersion != "" && h.Kind != "" && h.SOPS == nil && !strings.HasPrefix(h.APIVersion, "kustomize.config.k8s.io/")
}

// isBroken reports whether a document is meant to be an object, and lacks a part of its type.
func (h Header) isBroken() bool {
	return (h.APIVersion == "") != (h.Kind == "") && h.Metadata.Name != ""
}

func notAnObject(d document.Document) error {
	return &document.Error{File: d.File, Line: d.Line, Message: "not a Kubernetes object: it needs an apiVersion and a kind"}
}

// readNamed passes over other documents only if the file also holds objects.
func (r *reader) readNamed(path string) error {
	var refusal error
	before := r.objects
	err := document.Each([]string{path}, r.Stdin, document.DumpLimits, func(d document.Document) error {
		h := HeaderOf(d.JSON)
		switch {
		case h.isObject():
			return r.emit(Object{Document: d, Header: h, Named: true})
		case h.isBroken():
			return notAnObject(d)
		case refusal != nil:
		case h.SOPS != nil:
			refusal = &document.Error{File: d.File, Line: d.Line, Message: "SOPS has encrypted this file; decrypt it first"}
		case h.APIVersion != "" && h.Kind != "":
			refusal = &document.Error{File: d.File, Line: d.Line, Message: "this is a kustomization; name its folder to build it"}
		default:
			refusal = notAnObject(d)
		}
		r.PassedOver++
		return nil
	})
	r.Files++
	if err == nil && r.objects == before {
		return refusal
	}
	return err
}

// headBytes is how much of a file is searched for the signs of a manifest and of a template.
const headBytes = 1 << 20

var (
	apiVersionLine = regexp.MustCompile(`(?m)^\W{0,6}apiVersion["']?:\s*["']?([\w.-]+/)?v\d`)
	kindLine       = regexp.MustCompile(`(?m)^\W{0,6}kind["']?:\s*["']?[A-Z]`)
	// templateMark is an action of Go, Jinja, ERB, Terraform, ytt, a shell or Flux.
	templateMark   = regexp.MustCompile(`\{\{|\{%|<%|%\{|%[A-Z_]+%|\$\{|#@|(?m)^\s*\$[A-Z(]`)
	autoscalerLine = regexp.MustCompile(`kind["']?:\s*["']?(VerticalPodAutoscaler|HorizontalPodAutoscaler|ScaledObject)\b`)
	// minReplicasLine is the updater's flag, outside a comment.
	minReplicasLine = regexp.MustCompile(`(?m)^[^#\n]*min-replicas`)
)

// readFound reads a file that was found in a folder.
func (r *reader) readFound(path, shown string) error {
	file, err := os.Open(path)
	if err != nil {
		r.skip(shown, cause(err))
		return nil
	}
	defer func() { _ = file.Close() }()
	text := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	head, err := io.ReadAll(io.LimitReader(text, headBytes))
	if err != nil {
		r.skip(shown, cause(err))
		return nil
	}
	before := r.objects
	if bytes.Contains(head, []byte("apiVersion")) || bytes.Contains(head, []byte("kind")) || bytes.Contains(head, []byte{0}) {
		err = r.readDocuments(shown, head, text)
	}
	isWhole := r.objects > before && !r.Incomplete[filepath.Dir(shown)]
	if !isWhole && bytes.Contains(head, []byte("updater")) && minReplicasLine.Match(head) {
		r.TunesUpdater = true
	}
	if r.objects > before {
		r.Files++
	} else {
		r.PassedOver++
	}
	return err
}

func (r *reader) readDocuments(shown string, head []byte, rest io.Reader) error {
	var refusal error
	isTemplate := func() bool { return templateMark.Match(head) }
	err := document.Read(shown, io.MultiReader(bytes.NewReader(head), rest), document.DumpLimits, func(d document.Document) error {
		if h := HeaderOf(d.JSON); h.isObject() {
			refusal = r.emit(Object{Document: d, Header: h})
		} else if h.isBroken() && !isTemplate() {
			refusal = notAnObject(d)
		}
		return refusal
	})
	// Without its mark, UTF-16 is text with zeros in it.
	head = bytes.ReplaceAll(head, []byte{0}, nil)
	fault, _ := errors.AsType[*document.Error](err)
	switch {
	case fault == nil || refusal != nil:
		return err
	case !apiVersionLine.Match(head) || !kindLine.Match(head):
		return nil
	case isTemplate():
		if autoscalerLine.Match(head) {
			r.skip(shown, "it is a template; render it, and give doctor the result")
		}
	case fault.DuplicateKey && !autoscalerLine.Match(head):
		r.skip(shown, fmt.Sprintf("line %d: %s", fault.Line, fault.Message))
	default:
		return err
	}
	r.Incomplete[filepath.Dir(shown)] = true
	return nil
}

func cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return err.Error()
}
