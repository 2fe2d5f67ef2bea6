// Package binary builds addonctl for the image, with the flags that .goreleaser.yaml uses for the archives.
package binary

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Platform is an operating system and an architecture, as Go names them.
type Platform struct{ OS, Arch string }

func (p Platform) String() string { return p.OS + "/" + p.Arch }

var platformPattern = regexp.MustCompile(`^([a-z0-9]+)/([a-z0-9]+)$`)

// ParsePlatforms reads a list such as "linux/amd64,darwin/arm64", and drops what repeats.
func ParsePlatforms(text string) ([]Platform, error) {
	var platforms []Platform
	for word := range strings.SplitSeq(text, ",") {
		match := platformPattern.FindStringSubmatch(strings.TrimSpace(word))
		if match == nil {
			return nil, fmt.Errorf("%q is not a platform; write OS/ARCH, such as linux/amd64", word)
		}
		if platform := (Platform{match[1], match[2]}); !slices.Contains(platforms, platform) {
			platforms = append(platforms, platform)
		}
	}
	return platforms, nil
}

// ParseVersion returns a version without its "v". It must be semantic, since builds compare theirs.
func ParseVersion(text string) (string, error) {
	version := strings.TrimPrefix(text, "v")
	if _, err := semver.StrictNewVersion(version); err != nil {
		return "", fmt.Errorf("%q is not a version such as 1.2.3 or 1.2.3-rc.1: %w", text, err)
	}
	return version, nil
}

// Build returns a static addonctl for a platform.
func Build(ctx context.Context, platform Platform, version string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "addonctl-build")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "addonctl")
	fmt.Fprintf(os.Stderr, "building addonctl %s for %s\n", version, platform)
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version,
		"-o", path, "addonctl.dev/addonctl/cmd/addonctl")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+platform.OS, "GOARCH="+platform.Arch)
	build.Stdout, build.Stderr = os.Stderr, os.Stderr
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("building for %s: %w", platform, err)
	}
	return os.ReadFile(path)
}
