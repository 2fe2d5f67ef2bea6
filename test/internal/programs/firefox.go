package programs

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const firefox = "157.0"

// Firefox returns the path of the browser, and the environment in which it finds its libraries.
// The makers' build needs the system's GTK 3.
func Firefox(ctx context.Context) (program string, env []string, err error) {
	dir, err := cached(ctx, "firefox-"+firefox, "installing Firefox "+firefox, func(dir string) error {
		micromamba, missing := exec.LookPath("micromamba")
		if missing != nil {
			return downloadFirefox(ctx, dir)
		}
		// conda-forge's package does not ask for the libraries that it loads. Any build of each will do.
		return conda(ctx, micromamba, dir, "*", []string{"firefox=" + firefox, "gtk3", "alsa-lib", "dbus"})
	})
	// conda-forge's bin/firefox is a script, and the browser would outlive it.
	return filepath.Join(dir, "bin", "FirefoxApp", "firefox"), []string{"LD_LIBRARY_PATH=" + filepath.Join(dir, "lib")}, err
}

func downloadFirefox(ctx context.Context, dir string) error {
	stem := "https://archive.mozilla.org/pub/firefox/releases/" + firefox + "/"
	machine := strings.NewReplacer("amd64", "x86_64", "arm64", "aarch64").Replace(runtime.GOARCH)
	name := fmt.Sprintf("linux-%s/en-US/firefox-%s.tar.xz", machine, firefox)
	sums, err := get(ctx, stem+"SHA256SUMS")
	if err != nil {
		return err
	}
	content, err := get(ctx, stem+name)
	if err != nil {
		return err
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(content)); sum != published(string(sums), name) {
		return fmt.Errorf("%s has the checksum %s, which is not the one in SHA256SUMS", stem+name, sum)
	}
	bin, archive := filepath.Join(dir, "bin", "FirefoxApp"), filepath.Join(dir, "firefox.tar.xz")
	if err := os.MkdirAll(bin, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(archive, content, 0o644); err != nil {
		return err
	}
	return provision(ctx, bin, "tar", "--extract", "--strip-components=1", "--file", archive)
}
