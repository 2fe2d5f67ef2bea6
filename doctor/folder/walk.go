package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"addonctl.dev/addonctl/internal/confine"
	"addonctl.dev/addonctl/internal/document"
)

// tree is a folder that the caller named. Its paths are absolute.
type tree struct {
	*reader
	// typed is the folder as the caller wrote it, and dir is its real path.
	typed, dir string
	root       confine.Root

	files, charts, overlayDirs []string
	overlays                   map[string]*kustomization
	// used holds the files that a kustomization names.
	used map[string]bool
	// failed holds the kustomizations of the overlays that could not be built.
	failed map[string]bool
}

// mostBroken is how many broken manifests of a folder are named at once.
const mostBroken = 20

func (r *reader) readFolder(ctx context.Context, typed string) error {
	dir, err := filepath.Abs(typed)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return &document.Error{File: typed, Message: cause(err)}
	}
	t := &tree{
		reader: r, typed: typed, dir: dir, root: confine.Around(dir),
		overlays: map[string]*kustomization{}, used: map[string]bool{}, failed: map[string]bool{},
	}
	t.walk(dir)
	if err := t.build(ctx); err != nil {
		return err
	}
	return t.readFiles(ctx)
}

// readFiles reads the files that no build has read.
func (t *tree) readFiles(ctx context.Context) error {
	suspects := map[string]bool{}
	for dir := range t.failed {
		for _, path := range t.overlays[dir].refers {
			suspects[path] = true
		}
	}
	// A broken manifest is refused in an overlay too. This reader only looks for one.
	proofreader := &reader{visit: func(Object) error { return nil }, Result: Result{Incomplete: map[string]bool{}}}
	var broken []error
	for _, file := range t.files {
		var err error
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case suspects[file]:
			err = proofreader.readFound(file, t.shown(file))
		case t.used[file]:
		case t.overlays[filepath.Dir(file)] != nil:
			// The kustomization beside it leaves it out.
			t.PassedOver++
		default:
			err = t.readFound(file, t.shown(file))
		}
		if err != nil && len(broken) < mostBroken {
			broken = append(broken, err)
		}
	}
	return errors.Join(broken...)
}

// shown spells a path in the way that the caller spelt the folder.
func (t *tree) shown(path string) string {
	relative, _ := filepath.Rel(t.dir, path) // Both are absolute.
	return filepath.Join(t.typed, relative)
}

// chartFolders are those that only Helm can read.
var chartFolders = []string{"templates", "charts", "crds"}

// manifestFolders are the hidden folders in which applications keep their manifests.
var manifestFolders = []string{".k8s", ".kubernetes", ".helm", ".kustomize", ".deploy", ".manifests"}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") && !slices.Contains(manifestFolders, name)
}

// walk leaves out hidden entries: Git's own, editors' copies, and the second view of a mounted ConfigMap. It enters no linked folder.
func (t *tree) walk(dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.skip(t.shown(dir), cause(err))
	}
	isChart := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == chartFile })
	if isChart {
		t.charts = append(t.charts, dir)
	}
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case isHidden(name), name == "node_modules", isChart && (name == chartFile || slices.Contains(chartFolders, name)):
		case entry.IsDir():
			t.walk(filepath.Join(dir, name))
		case name == "Kustomization" || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			t.addFile(filepath.Join(dir, name), entry)
		}
	}
	if relative, err := filepath.Rel(string(t.root), dir); err == nil && !isChart {
		t.Folders[t.shown(dir)] = Folder{FromTop: filepath.ToSlash(relative), IsOverlay: t.overlays[dir] != nil}
	}
}

func (t *tree) addFile(path string, entry fs.DirEntry) {
	if !entry.Type().IsRegular() {
		if _, err := t.regular(path); err != nil {
			t.skip(t.shown(path), cause(err))
			return
		}
	}
	if t.Builder == nil || !t.addKustomization(path) {
		t.files = append(t.files, path)
	}
}
