// Command notices prints the licences of all that is linked into addonctl. "make dist" runs it.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"addonctl.dev/addonctl/hack/internal/binary"
)

const introduction = `addonctl contains the software below, under the licences that follow each name.
The source of each Go module is at its path, in the version given.

It also holds the CustomResourceDefinitions of its built-in add-ons, which their projects publish under the Apache License 2.0,
and Mozilla's list of certificate authorities, which is published under the Mozilla Public License 2.0.
`

func main() {
	platforms := flag.String("platforms", "linux/amd64", "the `LIST` of platforms whose libraries count")
	flag.Parse()
	text, err := notices(*platforms)
	if err != nil {
		fmt.Fprintln(os.Stderr, "notices:", err)
		os.Exit(1)
	}
	fmt.Print(text)
}

// listed is a package as "go list" prints it.
type listed struct {
	Dir, Root string
	Standard  bool
	Module    *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// library is a module, or Go itself.
type library struct {
	root string
	// dirs are those of the linked packages and all above them. Code that a module has copied keeps its licence there.
	dirs map[string]bool
}

func notices(platformList string) (string, error) {
	platforms, err := binary.ParsePlatforms(platformList)
	if err != nil {
		return "", err
	}
	libraries := map[string]library{}
	for _, platform := range platforms {
		if err := addLinked(libraries, platform); err != nil {
			return "", err
		}
	}
	text := introduction
	for _, name := range slices.Sorted(maps.Keys(libraries)) {
		licences, err := libraries[name].licences()
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		text += fmt.Sprintf("\n%s\n%s\n%s", strings.Repeat("=", 80), name, licences)
	}
	return text, nil
}

func addLinked(libraries map[string]library, platform binary.Platform) error {
	list := exec.Command("go", "list", "-deps", "-json=Dir,Root,Standard,Module", "addonctl.dev/addonctl/cmd/addonctl")
	list.Env, list.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+platform.OS, "GOARCH="+platform.Arch), os.Stderr
	printed, err := list.Output()
	if err != nil {
		return fmt.Errorf("listing the packages for %s: %w", platform, err)
	}
	for packages := json.NewDecoder(bytes.NewReader(printed)); packages.More(); {
		var p listed
		if err := packages.Decode(&p); err != nil {
			return err
		}
		name, root := "Go", p.Root
		switch {
		case p.Standard:
		case p.Module.Main:
			continue
		default:
			name, root = p.Module.Path+" "+p.Module.Version, p.Module.Dir
		}
		if _, known := libraries[name]; !known {
			libraries[name] = library{root, map[string]bool{}}
		}
		for dir := p.Dir; strings.HasPrefix(dir, root); dir = filepath.Dir(dir) {
			libraries[name].dirs[dir] = true
		}
	}
	return nil
}

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([.-].*)?$`)

func (l library) licences() (text string, err error) {
	for _, dir := range slices.Sorted(maps.Keys(l.dirs)) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceFile.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			content, err := os.ReadFile(path)
			if err != nil {
				return "", err
			}
			text += fmt.Sprintf("\n--- %s\n\n%s\n", filepath.ToSlash(path[len(l.root)+1:]), bytes.TrimRight(content, "\r\n"))
		}
	}
	if text == "" {
		return "", fmt.Errorf("%s has no licence file, so it cannot be shipped", l.root)
	}
	return text, nil
}
