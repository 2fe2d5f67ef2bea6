package release

import (
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

var (
	shellBlock = regexp.MustCompile("(?ms)^```sh\n(.*?)^```")
	// shellCommand is a line, with its here-document if it has one.
	shellCommand = regexp.MustCompile(`(?m)^.*<<EOF\n(?s:.*?)^EOF$|^.+`)
)

// user has a download in an empty folder, kubectl and a few of the system's tools. There is no Go, make, Helm or Docker.
type user struct {
	t    *testing.T
	home string
	env  []string
}

func newUser(t *testing.T, c kit.Cluster, download string) user {
	home, tools := t.TempDir(), t.TempDir()
	require.NoError(t, os.Symlink(download, filepath.Join(home, filepath.Base(download))))
	require.NoError(t, os.Symlink(filepath.Join(c.Bin, "kubectl"), filepath.Join(tools, "kubectl")))
	for _, name := range []string{"tar", "gzip", "mkdir"} {
		path, err := exec.LookPath(name)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, filepath.Join(tools, name)))
	}
	return user{t, home, []string{"HOME=" + home, "KUBECONFIG=" + c.Kubeconfig, "PATH=" + home + "/.local/bin:" + tools}}
}

// types runs a command, which must succeed.
func (u user) types(command string) string {
	u.t.Helper()
	cmd := exec.CommandContext(u.t.Context(), "sh", "-ec", command)
	cmd.Dir, cmd.Env = u.home, u.env
	printed := succeed(u.t, cmd)
	u.t.Logf("$ %s\n%s", command, printed)
	return printed
}

func followQuickStart(t *testing.T, download string) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	c := kit.Start(t, sandbox.Options{Workloads: sandbox.RealPrograms})
	u, host := newUser(t, c, download), server.Listener.Addr().String()
	push := "addonctl manager install --push " + host + "/addonctl"
	checks := map[string]func(){
		push: func() {
			assert.Contains(t, c.Text("Deployment kube-system/addonctl-manager"), host+"/addonctl:"+version+"@sha256:")
			c.Eventually("the manager leads", func() bool { return strings.Contains(u.types("addonctl status"), " is watching.") })
			assert.Contains(t, u.types(push), "Nothing to change.")
			for range 2 {
				assert.Contains(t, u.types(push+":other --dry-run"), "push addonctl", "a dry run pushes nothing")
			}
			assert.Contains(t, u.types("addonctl manager install"), "Nothing to change.")
			assert.Contains(t, u.types("addonctl manager install --image "+host+"/addonctl:0.1.0 --dry-run"), "ManagerOutdated")
		},
		"addonctl enable vpa":  func() { c.AwaitPhase("vpa", v1alpha1.PhaseReady) },
		"addonctl disable vpa": func() { c.AwaitPhase("vpa", v1alpha1.PhaseDisabled) },
	}
	page := read(t, filepath.Join(root(t), "docs", "quick-start.md"))
	page = strings.NewReplacer("registry.example.com", host, "linux_amd64", "linux_"+runtime.GOARCH).Replace(page)
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		for _, command := range shellCommand.FindAllString(block[1], -1) {
			u.types(command)
			command, _, _ = strings.Cut(command, "  ")
			if check := checks[command]; check != nil {
				check()
				delete(checks, command)
			}
		}
	}
	assert.Empty(t, checks, "the quick start no longer has these commands")
}
