package programs

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// goreleaser is the version that conda-forge serves. Building it from source takes many minutes.
const goreleaser = "2.11.2"

// GoReleaser returns the path of the program that builds the release archives.
func GoReleaser(ctx context.Context) (string, error) {
	stem := "https://github.com/goreleaser/goreleaser/releases/download/v" + goreleaser
	platform := strings.NewReplacer("linux", "Linux", "darwin", "Darwin", "amd64", "x86_64").Replace(runtime.GOOS + "_" + runtime.GOARCH)
	dir, err := released(ctx, "goreleaser", goreleaser, []string{"goreleaser"}, download{
		name:      "goreleaser",
		url:       fmt.Sprintf("%s/goreleaser_%s.tar.gz", stem, platform),
		checksums: stem + "/checksums.txt",
	})
	return filepath.Join(dir, "goreleaser"), err
}
