package programs

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
)

const actionlint = "1.7.12"

// Actionlint returns the path of the program that checks GitHub workflows.
func Actionlint(ctx context.Context) (string, error) {
	stem := fmt.Sprintf("https://github.com/rhysd/actionlint/releases/download/v%[1]s/actionlint_%[1]s", actionlint)
	dir, err := released(ctx, "actionlint", actionlint, []string{"actionlint"}, download{
		name:      "actionlint",
		url:       fmt.Sprintf("%s_%s_%s.tar.gz", stem, runtime.GOOS, runtime.GOARCH),
		checksums: stem + "_checksums.txt",
	})
	return filepath.Join(dir, "actionlint"), err
}
