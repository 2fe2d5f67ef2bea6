package image

import (
	"bytes"
	"debug/buildinfo"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
)

const (
	mainPackage = "addonctl.dev/addonctl/cmd/addonctl"
	// largestProgram is several times the size of addonctl with its debugging information.
	largestProgram = 512 << 20
)

// Program is an addonctl for Linux.
type Program struct {
	// Architecture is Go's name, which is also that of images and nodes.
	Architecture string
	Content      []byte
	Build        *debug.BuildInfo
}

// ReadProgram refuses a file that could not run in an image that holds nothing else.
func ReadProgram(path string) (Program, error) {
	const cure = `take "addonctl" out of a release archive for Linux`
	switch stat, err := os.Stat(path); {
	case err != nil:
		return Program{}, err
	case !stat.Mode().IsRegular() || stat.Size() > largestProgram:
		return Program{}, fmt.Errorf("%s is not an addonctl program; %s", path, cure)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return Program{}, err
	}
	build, err := buildinfo.Read(bytes.NewReader(content))
	if err != nil || build.Path != mainPackage {
		return Program{}, fmt.Errorf("%s is not an addonctl program; %s", path, cure)
	}
	if system := setting(build, "GOOS"); system != "linux" {
		return Program{}, fmt.Errorf("%s is for %s, and the manager runs on Linux; %s", path, system, cure)
	}
	if needsLibraries(bytes.NewReader(content)) {
		return Program{}, fmt.Errorf("%s needs the C library, which the image lacks; build it with CGO_ENABLED=0, or %s", path, cure)
	}
	return Program{Architecture: setting(build, "GOARCH"), Content: content, Build: build}, nil
}

func setting(build *debug.BuildInfo, key string) string {
	for _, s := range build.Settings {
		if s.Key == key {
			return s.Value
		}
	}
	return ""
}

func needsLibraries(program io.ReaderAt) bool {
	file, err := elf.NewFile(program)
	return err == nil && slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
}
