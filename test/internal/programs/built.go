package programs

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

// startDir is read before a test can change directory.
var startDir, _ = os.Getwd()

// Root returns the top directory of the checkout.
func Root() (string, error) {
	for dir := startDir; ; dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "test", "tools", "go.mod")) {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", fmt.Errorf("%s is not inside a checkout of addonctl", startDir)
		}
	}
}

// Etcd returns the path of etcd.
func Etcd(ctx context.Context) (string, error) {
	dir, err := moduleTools(ctx, "programs/etcd-3.5.37")
	return filepath.Join(dir, "server"), err
}

// VPA returns the directory with the recommender, updater and admission-controller of a version such as "1.6.0".
func VPA(ctx context.Context, version string) (string, error) {
	return moduleTools(ctx, "programs/vpa-"+version)
}

// MetricsServer returns the path of metrics-server, of a version such as "0.8.1".
func MetricsServer(ctx context.Context, version string) (string, error) {
	dir, err := moduleTools(ctx, "programs/metrics-server-"+version)
	return filepath.Join(dir, "metrics-server"), err
}

// KEDA returns the directory with the operator, adapter and webhooks of a version such as "2.20.2".
func KEDA(ctx context.Context, version string) (string, error) {
	return moduleTools(ctx, "programs/keda-"+version)
}

// Tool returns the path of a tool of test/tools: gotestsum or controller-gen.
func Tool(ctx context.Context, name string) (string, error) {
	dir, err := moduleTools(ctx, "tools")
	if err != nil {
		return "", err
	}
	tool := filepath.Join(dir, name)
	if !exists(tool) {
		return "", fmt.Errorf("test/tools/go.mod has no tool %q", name)
	}
	return tool, nil
}

// moduleTools builds the tools of a module under test/. A change to its go.mod builds them again.
func moduleTools(ctx context.Context, module string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	source := filepath.Join(root, "test", module)
	pins, err := os.ReadFile(filepath.Join(source, "go.mod"))
	if err != nil {
		return "", fmt.Errorf("the tests cannot build %s: %w", path.Base(module), err)
	}
	name := path.Base(module) + "-" + digest(string(pins)+runtime.Version())
	return cached(ctx, name, "building test/"+module, func(dir string) error {
		return provision(ctx, source, "go", "build", "-ldflags=-s -w", "-o", dir+"/", "tool")
	})
}

var builds = struct {
	sync.Mutex
	done map[string]string
}{done: map[string]string{}}

// Build returns the path of a static build of a main package of the checkout, such as "./cmd/addonctl".
// A process builds each package once.
func Build(ctx context.Context, pkg string) (string, error) {
	builds.Lock()
	defer builds.Unlock()
	if binary, ok := builds.done[pkg]; ok {
		return binary, nil
	}
	root, err := Root()
	if err != nil {
		return "", err
	}
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	// The path is stable so that go build can skip the link when nothing has changed.
	dir := filepath.Join(cache, "build-"+digest(root+pkg))
	unlock, err := lock(ctx, dir+".lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	binary := filepath.Join(dir, path.Base(strings.TrimSuffix(pkg, "/")))
	if err := provision(ctx, root, "go", "build", "-ldflags=-s -w", "-o", binary, pkg); err != nil {
		return "", err
	}
	builds.done[pkg] = binary
	return binary, nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:4])
}
