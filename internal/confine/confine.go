// Package confine keeps reads inside a repository whose paths and symbolic links cannot be trusted.
package confine

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Root is the absolute path of a repository, without symbolic links.
type Root string

// ErrOutside is the error for a path that may not be read.
var ErrOutside = errors.New("it lies outside the repository; name a folder that holds it")

// Around returns the Git work tree that holds a folder, or else the folder itself. The folder's path must be real.
func Around(folder string) Root {
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return Root(dir)
		}
	}
	return Root(folder)
}

// Resolve follows the links of an absolute path. Git's own folder counts as outside, since it may hold a login.
func (r Root) Resolve(path string) (string, error) {
	if !r.holds(path) {
		return "", ErrOutside
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil && !r.holds(resolved) {
		return "", ErrOutside
	}
	return resolved, err
}

func (r Root) holds(path string) bool {
	relative, err := filepath.Rel(string(r), path)
	steps := strings.Split(strings.ToLower(filepath.ToSlash(relative)), "/")
	return err == nil && filepath.IsLocal(relative) && !slices.Contains(steps, ".git")
}
