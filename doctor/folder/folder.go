// Package folder finds the Kubernetes objects of a repository: those in its manifests, and those that its overlays and charts make.
// A repository is not trusted. Nothing is fetched for it, none of it is run, and nothing outside it is read.
package folder

import (
	"context"
	"errors"
	"io"
	"os"

	"addonctl.dev/addonctl/internal/confine"
	"addonctl.dev/addonctl/internal/document"
)

// Options say how to read.
type Options struct {
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Without a Builder, the files of an overlay are visited as they are written, and a chart is unread.
	Builder Builder
	// Namespace and Kubernetes are those for which charts are rendered.
	Namespace, Kubernetes string
}

// Builder runs Kustomize and Helm within limits of time and memory. An error says why the folder cannot be built.
type Builder interface {
	Overlay(context.Context, Job) (*Built, error)
	Chart(context.Context, Job) (*Built, error)
}

// Job is one folder to build.
type Job struct {
	Root confine.Root
	// Dir is an absolute path.
	Dir string
	// Without are the entries of an overlay's resources that are built apart.
	Without               []string
	Namespace, Kubernetes string
}

// Built is the result of a Job. Its paths are absolute.
type Built struct {
	Objects []BuiltObject
	// Read are the files that Kustomize read.
	Read []string
	// Lacks says what was left out, such as a remote base.
	Lacks []string
}

// BuiltObject is an object with the manifest or the template that it comes from.
type BuiltObject struct {
	JSON []byte
	File string
}

// Object is one Kubernetes object of the input.
type Object struct {
	// Document has, for an object that Kustomize built, the Node of the manifest before any patch. One of a chart has none.
	document.Document
	Header
	// Build is the folder of the overlay or the chart that makes the object. It is empty for a plain manifest.
	Build string
	// Named is set if the caller named the object's file, and not a folder that holds it.
	Named bool
}

// Tally counts what was read.
type Tally struct {
	Files    int `json:"files"`
	Overlays int `json:"overlays"`
	Charts   int `json:"charts"`
	// PassedOver counts the files, and the documents among objects, that are no manifests.
	PassedOver int `json:"passedOver"`
	// Unread is what may hold objects, and could not be read or built.
	Unread []Unread `json:"unread,omitempty"`
}

// Unread is a file or a folder whose objects are missing, in whole or in part.
type Unread struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// Result is what is known of the input beside its objects.
type Result struct {
	Tally
	// Incomplete holds the builds and the folders that have more objects than were visited.
	Incomplete map[string]bool
	// Folders holds those that were read and are no chart, by their path as the caller would spell it.
	Folders map[string]Folder
	// TunesUpdater is set if a file that is no manifest, such as a template or a chart's values, sets min-replicas for VPA's updater.
	TunesUpdater bool
}

// Folder is one that was read.
type Folder struct {
	// FromTop is its slashed path from the top of its repository.
	FromTop string
	// IsOverlay is set if it has a kustomization.
	IsOverlay bool
}

var errNoObject = errors.New("the input holds no Kubernetes object; " +
	"give manifests, the output of kubectl get -o yaml, or a saved snapshot")

type reader struct {
	Options
	Result
	visit func(Object) error
	// objects counts the visits, and builtBytes the size of all that was built.
	objects, builtBytes int
}

// Each visits the objects of files, of folders at any depth, and of stdin for the path "-".
// It fails for broken manifests, for a named file without any object, and with the visitor's errors.
func Each(ctx context.Context, paths []string, options Options, visit func(Object) error) (Result, error) {
	r := &reader{Options: options, visit: visit, Result: Result{Incomplete: map[string]bool{}, Folders: map[string]Folder{}}}
	for _, path := range paths {
		read := r.readNamed
		// Whatever is wrong with a path that is no folder shows when it is opened.
		if info, err := os.Stat(path); path != "-" && err == nil && info.IsDir() {
			read = func(path string) error { return r.readFolder(ctx, path) }
		}
		if err := read(path); err != nil {
			return Result{}, err
		}
	}
	if r.objects+len(r.Unread)+r.Overlays+r.Charts == 0 {
		// The command that should have filled a pipe may have failed, and that must not pass for health.
		return Result{}, errNoObject
	}
	return r.Result, nil
}

func (r *reader) emit(o Object) error {
	r.objects++
	return r.visit(o)
}

func (r *reader) skip(path, why string) { r.Unread = append(r.Unread, Unread{path, why}) }
