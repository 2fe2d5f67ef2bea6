package programs

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// prometheus is the version that is downloaded where there is no apt.
const prometheus = "2.42.0"

// Promtool returns the path of the program that tests Prometheus' rules: the distribution's build, else the makers' own.
// conda-forge's Prometheus lacks it, and building it takes many minutes.
func Promtool(ctx context.Context) (string, error) {
	dir, err := cached(ctx, "promtool", "downloading promtool", func(dir string) error {
		if _, missing := exec.LookPath("apt-get"); missing == nil {
			// Older distributions have it in the server's package.
			return unpackDebs(ctx, dir, "?or(?exact-name(promtool),?exact-name(prometheus))")
		}
		stem := "https://github.com/prometheus/prometheus/releases/download/v" + prometheus
		return download{
			name:      "promtool",
			url:       fmt.Sprintf("%s/prometheus-%s.%s-%s.tar.gz", stem, prometheus, runtime.GOOS, runtime.GOARCH),
			checksums: stem + "/sha256sums.txt",
		}.into(ctx, filepath.Join(dir, "usr", "bin"))
	})
	return filepath.Join(dir, "usr", "bin", "promtool"), err
}

// unpackDebs unpacks the packages that match an apt pattern. It keeps its own index, so it needs no root and installs nothing.
func unpackDebs(ctx context.Context, dir, pattern string) error {
	work, err := os.MkdirTemp("", "apt")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	apt := []string{"apt-get", "--quiet", "-o", "Dir::State::Lists=" + work, "-o", "Dir::Cache=" + work}
	for _, command := range [][]string{{"update"}, {"download", pattern}} {
		if err := provision(ctx, work, append(apt, command...)...); err != nil {
			return err
		}
	}
	debs, _ := filepath.Glob(filepath.Join(work, "*.deb")) // The pattern is valid.
	if len(debs) == 0 {
		return fmt.Errorf("apt has no package %s", pattern)
	}
	for _, deb := range debs {
		if err := provision(ctx, work, "dpkg-deb", "--extract", deb, dir); err != nil {
			return err
		}
	}
	return nil
}
