// Command dist builds the release archives, the packaged charts and their checksums. Run it from the root.
//
//	go run ./test/cmd/dist [-version 1.2.3] [-platforms linux/amd64] [-out dist]
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/test/cmd/dist/binary"
)

const allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

func main() {
	version := flag.String("version", build.Version, "the `VERSION` of the release")
	platforms := flag.String("platforms", allPlatforms, "the `LIST` of platforms to build for")
	out := flag.String("out", "dist", "the `DIR` to write to")
	flag.Parse()
	if err := run(*version, *platforms, *out); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(versionFlag, platformsFlag, out string) error {
	version, versionErr := binary.ParseVersion(versionFlag)
	platforms, platformsErr := binary.ParsePlatforms(platformsFlag)
	if err := errors.Join(versionErr, platformsErr); err != nil {
		return err
	}
	if flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q; see -help", flag.Arg(0))
	}
	artifacts, err := packageCharts(version)
	if err != nil {
		return err
	}
	for _, platform := range platforms {
		program, err := binary.Build(context.Background(), platform, version)
		if err != nil {
			return err
		}
		archive, err := packageProgram(program, platform, version)
		if err != nil {
			return err
		}
		artifacts = append(artifacts, archive)
	}
	return write(out, append(artifacts, checksums(artifacts)))
}

// checksums is in the form that "sha256sum -c" reads.
func checksums(artifacts []file) file {
	sums := file{name: "checksums.txt"}
	for _, artifact := range artifacts {
		sums.data = fmt.Appendf(sums.data, "%x  %s\n", sha256.Sum256(artifact.data), artifact.name)
	}
	return sums
}

func write(dir string, artifacts []file) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, artifact := range artifacts {
		path := filepath.Join(dir, artifact.name)
		if err := os.WriteFile(path, artifact.data, 0o644); err != nil {
			return err
		}
		fmt.Println(path)
	}
	return nil
}
