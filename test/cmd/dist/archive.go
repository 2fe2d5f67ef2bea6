package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"addonctl.dev/addonctl/hack/internal/binary"
)

type file struct {
	name       string
	data       []byte
	executable bool
	// sameAs names an earlier file with the same data. A tar archive stores a hard link to it.
	sameAs string
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// fixedTime makes the same source give the same checksums. It is the earliest that a zip archive can hold.
var fixedTime = time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)

// kubectlCompletion is the program that kubectl asks for the completions of "kubectl addon".
const kubectlCompletion = "#!/bin/sh\nexec kubectl-addon __complete \"$@\"\n"

func packageProgram(program []byte, platform binary.Platform, version string) (file, error) {
	suffix, extension, pack := "", ".tar.gz", tarGzip
	if platform.OS == "windows" {
		suffix, extension, pack = ".exe", ".zip", zipped
	}
	files := []file{
		{name: "addonctl" + suffix, data: program, executable: true},
		{name: "kubectl-addon" + suffix, data: program, executable: true, sameAs: "addonctl" + suffix},
	}
	if platform.OS != "windows" {
		files = append(files, file{name: "kubectl_complete-addon", data: []byte(kubectlCompletion), executable: true})
	}
	for _, name := range []string{"README.md", "LICENSE"} {
		if text, err := os.ReadFile(name); err == nil {
			files = append(files, file{name: name, data: text})
		} else if !errors.Is(err, fs.ErrNotExist) {
			return file{}, err
		}
	}
	data, err := pack(files)
	return file{name: fmt.Sprintf("addonctl_%s_%s_%s%s", version, platform.OS, platform.Arch, extension), data: data}, err
}

func tarGzip(files []file) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: f.name, Mode: int64(f.mode()), ModTime: fixedTime, Size: int64(len(f.data))}
		if f.sameAs != "" {
			header.Typeflag, header.Linkname, header.Size = tar.TypeLink, f.sameAs, 0
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data[:header.Size]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}

func zipped(files []file) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: fixedTime}
		header.SetMode(f.mode())
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
