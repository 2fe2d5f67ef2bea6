package programs

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// download is a program as its makers publish it: bare, or in a .tar.gz.
type download struct {
	name, url string
	// checksums is the address of a lone SHA-256 sum, or of a list as sha256sum prints it.
	checksums string
}

func (d download) into(ctx context.Context, dir string) error {
	sums, err := get(ctx, d.checksums)
	if err != nil {
		return err
	}
	content, err := get(ctx, d.url)
	if err != nil {
		return err
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(content)); sum != published(string(sums), path.Base(d.url)) {
		return fmt.Errorf("%s has the checksum %s, which is not the one in %s", d.url, sum, d.checksums)
	}
	if strings.HasSuffix(d.url, ".tar.gz") {
		content, err = member(content, d.name)
		if err != nil {
			return fmt.Errorf("find %s in %s: %w", d.name, d.url, err)
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, d.name), content, 0o755)
}

func published(sums, file string) string {
	for line := range strings.Lines(sums) {
		if fields := strings.Fields(line); len(fields) == 1 || len(fields) == 2 && fields[1] == file {
			return fields[0]
		}
	}
	return ""
}

func member(archive []byte, name string) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	files := tar.NewReader(unzipped)
	for {
		header, err := files.Next()
		if err != nil {
			return nil, err
		}
		if header.Typeflag == tar.TypeReg && path.Base(header.Name) == name {
			return io.ReadAll(files)
		}
	}
}

func get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("get %s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
