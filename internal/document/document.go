// Package document reads Kubernetes objects from files as people save them.
package document

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Stdin is the name of standard input in documents and errors.
const Stdin = "stdin"

// Document is one object of the input. The items of a List are documents, and the List is not.
type Document struct {
	File string
	Line int
	// JSON is the object. The visitor may keep it.
	JSON []byte
	// Node is the same object with its lines and the source text of its scalars. It has no aliases or merge keys, and
	// each scalar's Tag is its YAML 1.2 type. It lacks a kind that only the object's List names.
	// In a file of over 1 MiB it may be nil.
	Node *yaml.Node
}

// Limits bound the work that input can cause.
type Limits struct {
	// Document is the most bytes for one object, and File for one file.
	Document int
	File     int64
	// Depth is how deeply maps and lists may nest.
	Depth int
}

const mebibyte = 1 << 20

var (
	// AddonLimits fit Addons and values files.
	AddonLimits = Limits{Document: mebibyte, File: 16 * mebibyte, Depth: 64}
	// DumpLimits fit a dump of a whole cluster.
	DumpLimits = Limits{Document: 16 * mebibyte, File: 8192 * mebibyte, Depth: 200}
)

// Error is input that cannot be read.
type Error struct {
	File string
	// Line is 0 when the fault has no line.
	Line    int
	Message string
	// DuplicateKey marks a fault that kubectl overlooks.
	DuplicateKey bool
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Each visits the documents of files, of the YAML and JSON files below folders, and of stdin for the path "-".
// It stops at the first error, which is an *Error or the visitor's own.
func Each(paths []string, stdin io.Reader, limits Limits, visit func(Document) error) error {
	for _, path := range paths {
		files, err := filesAt(path)
		if err != nil {
			return err
		}
		for _, file := range files {
			if err := readFile(file, stdin, limits, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// filesAt leaves hidden entries out of a folder: Git's own, editors' copies, and the second view of a mounted ConfigMap.
// It also leaves out the charts below it, whose templates are no YAML.
func filesAt(path string) ([]string, error) {
	// Whatever is wrong with a path that is no folder shows when it is opened.
	if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
		return []string{path}, nil
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(path, name)
		if err != nil {
			return fileError(file, err)
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (hidden || name != "." && isChart(file)) {
			return fs.SkipDir
		}
		switch strings.ToLower(filepath.Ext(name)) {
		case ".yaml", ".yml", ".json":
			if !hidden && !entry.IsDir() {
				files = append(files, file)
			}
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = &Error{File: path, Message: "this folder holds no .yaml, .yml or .json file"}
	}
	return files, err
}

func isChart(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, "Chart.yaml"))
	return err == nil
}

func readFile(path string, stdin io.Reader, limits Limits, visit func(Document) error) error {
	if path == "-" {
		return Read(Stdin, stdin, limits, visit)
	}
	file, err := os.Open(path)
	if err != nil {
		return fileError(path, err)
	}
	defer func() { _ = file.Close() }()
	return Read(path, file, limits, visit)
}

func fileError(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return &Error{File: path, Message: err.Error()}
}
