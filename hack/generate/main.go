// Command generate rewrites the repository's generated files. Run it from the root.
//
//	go run ./hack/generate          the CRDs, deep copies, editors' schemas and the table of removed APIs
//	go run ./hack/generate -flags   the flags of every version in the catalogue; builds each program
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	flags := flag.Bool("flags", false, "regenerate the lists of flags instead; arguments such as vpa-1.6.0 narrow it")
	flag.Parse()

	var err error
	switch _, missing := os.Stat(programsDir); {
	case missing != nil:
		err = fmt.Errorf("run it from the repository's root: %w", missing)
	case *flags:
		err = generateFlags(flag.Args())
	default:
		err = errors.Join(generateCRDs(), generateSchemas(), generateRemovedAPIs())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

// programsDir has a module for each version of each add-on, named NAME-VERSION.
const programsDir = "test/programs"

// versionsOf lists the versions of an add-on that have a module.
func versionsOf(name string) ([]string, error) {
	entries, err := os.ReadDir(programsDir)
	var versions []string
	for _, entry := range entries {
		if version, ok := strings.CutPrefix(entry.Name(), name+"-"); ok {
			versions = append(versions, version)
		}
	}
	return versions, err
}

// run gives a program's output, and puts its complaints into the error.
func run(dir, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = dir, &stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s in %s: %w\n%s", command, dir, err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

// provide builds a program once, into the tests' cache, and returns its path. The Makefile does the same.
func provide(program string) (string, error) {
	return run(".", "go", "run", "./test/internal/programs/provide", program)
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
