package programs

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
)

// UpdaterPicks returns the path of test/programs/updater, built with the packages of a VPA version such as "1.6.0".
func UpdaterPicks(ctx context.Context, version string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	module, source := filepath.Join(root, "test", "programs", "vpa-"+version), filepath.Join(root, "test", "programs", "updater")
	shared, own := filepath.Join(source, "main.go"), filepath.Join(source, "vpa-"+version+".go")
	inputs := runtime.Version()
	for _, path := range []string{shared, own, filepath.Join(module, "go.mod")} {
		text, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		inputs += string(text)
	}
	dir, err := cached(ctx, "updater-"+version+"-"+digest(inputs), "building test/programs/updater", func(dir string) error {
		return provision(ctx, module, "go", "build", "-ldflags=-s -w", "-o", filepath.Join(dir, "picks"), shared, own)
	})
	return filepath.Join(dir, "picks"), err
}
