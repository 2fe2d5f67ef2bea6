package patch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Write edits the files. It replaces none before all new ones are on disk, and each in one step.
func (r *Result) Write() error {
	staged := make([]stagedFile, 0, len(r.Files))
	defer func() {
		for _, s := range staged {
			_ = os.Remove(s.temporary) // It is gone if it was renamed.
		}
	}()
	for _, f := range r.Files {
		s, err := stage(f.Path, f.content)
		staged = append(staged, s)
		if err != nil {
			return fmt.Errorf("cannot write %s, so no file was changed: %w", f.Path, err)
		}
	}
	for _, s := range staged {
		if err := os.Rename(s.temporary, s.target); err != nil {
			return fmt.Errorf("%w; the same command, run again, edits the files that are left", err)
		}
	}
	r.Written = true
	return nil
}

type stagedFile struct{ temporary, target string }

// stage writes the content beside the file, or beside the one that a link leads to, with the same permissions.
func stage(path string, content []byte) (s stagedFile, err error) {
	if s.target, err = filepath.EvalSymlinks(path); err != nil {
		return s, err
	}
	// A rename would also replace a file that the user may not write.
	old, err := os.OpenFile(s.target, os.O_WRONLY, 0)
	if err != nil {
		return s, err
	}
	info, err := old.Stat()
	if err = errors.Join(err, old.Close()); err != nil {
		return s, err
	}
	temporary, err := os.CreateTemp(filepath.Dir(s.target), ".addonctl-*")
	if err != nil {
		return s, err
	}
	s.temporary = temporary.Name()
	_, err = temporary.Write(content)
	return s, errors.Join(err, temporary.Chmod(info.Mode().Perm()), temporary.Sync(), temporary.Close())
}
