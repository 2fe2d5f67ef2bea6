// Package e2e tests addonctl with the real VPA and metrics-server, under the real controllers.
// Each test gets a sandbox of its own, or with -cluster they take turns on a disposable cluster with real nodes.
package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"addonctl.dev/addonctl/test/internal/disposable"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

var (
	// kubeconfig is a flag, so that no variable of the user's shell can choose a cluster.
	kubeconfig = flag.String("cluster", "", "the kubeconfig `FILE` of a disposable cluster to use instead of sandboxes")
	loader     = flag.String("load-image", "", "a shell `COMMAND` that puts an image archive, its last argument, on the cluster's nodes")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if !onRealNodes() {
		kit.Main(m, sandbox.RealPrograms, "1.33", "1.34")
		return
	}
	log.SetLogger(logr.Discard())
	if err := runOnCluster(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runOnCluster(m *testing.M) (err error) {
	ctx := context.Background()
	c, err := sandbox.Attach(ctx, *kubeconfig)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Stop()) }()
	if err := disposable.Check(ctx, c); err != nil {
		return fmt.Errorf("no test was run on %s: %w", c.Config.Host, err)
	}
	// The copy names the cluster that was checked, whatever becomes of the user's file.
	*kubeconfig = c.Kubeconfig
	m.Run()
	return nil
}

func onRealNodes() bool { return *kubeconfig != "" }

// start gives a test a cluster of either sort.
func start(t *testing.T) kit.Cluster {
	t.Helper()
	if onRealNodes() {
		return kit.Attach(t, *kubeconfig)
	}
	t.Parallel()
	return kit.Start(t, sandbox.Options{Workloads: sandbox.RealPrograms})
}

// startSandbox is for a test that needs one of the sandbox's controls.
func startSandbox(t *testing.T, control string, o sandbox.Options) kit.Cluster {
	t.Helper()
	needSandbox(t, control)
	t.Parallel()
	if o.Workloads == sandbox.NoWorkloads {
		o.Workloads = sandbox.RealPrograms
	}
	return kit.Start(t, o)
}

func needSandbox(t *testing.T, control string) {
	t.Helper()
	if onRealNodes() {
		t.Skipf("LEFT OUT: %s needs the sandbox's %s; make test-e2e runs it", t.Name(), control)
	}
}

func needRealNodes(t *testing.T) {
	t.Helper()
	if !onRealNodes() {
		t.Skipf("LEFT OUT: %s needs a kubelet; make test-cluster runs it", t.Name())
	}
}

func needLoader(t *testing.T) {
	t.Helper()
	if onRealNodes() && *loader == "" {
		t.Skipf("LEFT OUT: %s puts an image on the nodes; set LOAD_IMAGE to the command that does so", t.Name())
	}
}

// step runs a subtest that the later ones build on.
func step(t *testing.T, c kit.Cluster, name string, do func(t *testing.T, c kit.Cluster)) {
	t.Helper()
	if !t.Run(name, func(t *testing.T) { do(t, c.In(t)) }) {
		t.FailNow()
	}
}
