// Package generated reads the files that hack/generate derives from an add-on's source and programs.
// They are compiled in, so one that cannot be read is a bug, and a panic. make generate writes them again.
package generated

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"addonctl.dev/addonctl/addon"
)

// CRDs reads every file of crds/VERSION.
func CRDs(files fs.FS, version string) []string {
	dir := path.Join("crds", version)
	entries, err := fs.ReadDir(files, dir)
	utilruntime.Must(err)
	crds := make([]string, len(entries))
	for i, entry := range entries {
		data, err := fs.ReadFile(files, path.Join(dir, entry.Name()))
		utilruntime.Must(err)
		crds[i] = string(data)
	}
	return crds
}

// Programs reads flags/VERSION.json. Without that file the flags are unknown, and the checks that need them say so.
func Programs(files fs.FS, version string) map[string]addon.Program {
	data, err := fs.ReadFile(files, path.Join("flags", version+".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	utilruntime.Must(err)
	var programs map[string]addon.Program
	utilruntime.Must(json.Unmarshal(data, &programs))
	return programs
}
