package node

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// pullEntrypoint really pulls an image, and returns the path of its entrypoint in dir.
func pullEntrypoint(ctx context.Context, reference, dir string) (string, error) {
	parsed, err := name.ParseReference(reference)
	if err != nil {
		return "", err
	}
	pulled, err := remote.Image(parsed, remote.WithContext(ctx), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
	if err != nil {
		return "", err
	}
	config, err := pulled.ConfigFile()
	if err != nil {
		return "", err
	}
	files := mutate.Extract(pulled)
	defer func() { _ = files.Close() }()
	for archive := tar.NewReader(files); ; {
		header, err := archive.Next()
		if err != nil {
			return "", fmt.Errorf("find the entrypoint of %s: %w", reference, err)
		}
		if len(config.Config.Entrypoint) > 0 && "/"+header.Name == config.Config.Entrypoint[0] {
			path := filepath.Join(dir, filepath.Base(header.Name))
			return path, unpack(archive, path, header.FileInfo().Mode())
		}
	}
}

func unpack(content io.Reader, path string, mode os.FileMode) error {
	// A process that starts while the file is open for writing would inherit it, and the program would then be busy.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode|0o200)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
