package release

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/addon/catalog"
)

// Git for Windows checks a link out as a small text file, so this clone does too.
func TestGoInstallFromAClone(t *testing.T) {
	t.Parallel()
	origin, clone, bin := t.TempDir(), t.TempDir(), t.TempDir()
	// The origin is the checkout as it is now, with what is not committed yet.
	run(t, root(t), "sh", "-ec", `git ls-files -z --cached --others --exclude-standard |
		tar --null --ignore-failed-read -T - -cf - | tar -C "$1" -xf -`, "sh", origin)
	run(t, origin, "sh", "-ec", `git init -q; git add -A
		git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -q --no-verify -m all`)
	run(t, clone, "git", "clone", "-q", "-c", "core.symlinks=false", "file://"+origin, ".")
	run(t, clone, "env", "CGO_ENABLED=0", "GOBIN="+bin, "go", "install", "./cmd/addonctl")

	// The images come from a render of each chart.
	images := run(t, bin, filepath.Join(bin, "addonctl"), "list", "--images")
	for _, def := range catalog.Default() {
		assert.Contains(t, images, def.Name)
	}
	// "go install PATH@VERSION" refuses a module that has either.
	assert.NotRegexp(t, `(?m)^(replace|exclude)\b`, read(t, filepath.Join(clone, "go.mod")))
}
