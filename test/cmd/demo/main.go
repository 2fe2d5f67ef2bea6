// Command demo tells the whole story on a real cluster: a stale webhook, enable, a resized pod, an update, KEDA, an upgrade.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// kubeconfigVariable is not KUBECONFIG, so that nobody runs the demo on their cluster by accident.
const kubeconfigVariable = "DEMO_KUBECONFIG"

func main() {
	klog.SetLogger(logr.Discard())
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run() error {
	kubeconfig := os.Getenv(kubeconfigVariable)
	if kubeconfig == "" {
		err := sandbox.Isolate(func() error { return sandbox.Provide(context.Background(), sandbox.RealPrograms, "1.33", "1.34") })
		if err != nil {
			return fmt.Errorf("%w; or set %s to a cluster that may be changed", err, kubeconfigVariable)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	binary, err := programs.Build(ctx, "./cmd/addonctl")
	if err != nil {
		return err
	}
	tools, err := programs.Kubernetes(ctx, programs.DefaultKubernetes)
	if err != nil {
		return err
	}
	s := &story{ctx: ctx, kubeconfig: kubeconfig, path: filepath.Dir(binary) + ":" + tools + ":" + os.Getenv("PATH"), began: time.Now()}
	if kubeconfig != "" {
		s.tell()
		s.say("The cluster upgrade is left out on your own cluster. To clean up: kubectl delete namespace %s; addonctl disable vpa keda",
			namespace)
		return s.err
	}
	s.say("Start Kubernetes 1.33, in a network namespace with no route out")
	cluster, err := sandbox.Start(ctx, sandbox.Options{Kubernetes: "1.33", Workloads: sandbox.RealPrograms})
	if err != nil {
		return err
	}
	s.kubeconfig = cluster.Kubeconfig
	s.tell()
	s.upgrade(cluster)
	return errors.Join(s.err, cluster.Stop())
}
