// Command charts packs the charts for plain Helm. "make dist" runs it.
package main

import (
	"flag"
	"fmt"
	"os"

	"addonctl.dev/addonctl/hack/internal/binary"
	"addonctl.dev/addonctl/internal/build"
)

func main() {
	version := flag.String("version", build.Version, "the `VERSION` of the release")
	out := flag.String("out", "bin/charts", "the `DIR` to write to, which must not hold the packages yet")
	flag.Parse()
	if err := run(*version, *out); err != nil {
		fmt.Fprintln(os.Stderr, "charts:", err)
		os.Exit(1)
	}
}

func run(versionFlag, out string) error {
	version, err := binary.ParseVersion(versionFlag)
	if err != nil {
		return err
	}
	packages, err := packageCharts(version)
	if err != nil {
		return err
	}
	return os.CopyFS(out, packages)
}
