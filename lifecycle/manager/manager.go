// Package manager keeps add-ons working with nobody watching: in one cluster, or from a hub in many.
package manager

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Options configure a manager.
type Options struct {
	// Catalog is the shipped one when empty.
	Catalog addon.Catalog
	Logger  logr.Logger
	// MetricsAddress and HealthAddress are not served when empty.
	MetricsAddress, HealthAddress string
	// Fleet manages the clusters whose kubeconfig Secrets this cluster holds, instead of this cluster.
	Fleet bool
	// FleetNamespace limits the search for Secrets. Empty means every namespace.
	FleetNamespace string
	// LeaseDuration is how long others wait for this manager if it dies. The default is 15 seconds.
	LeaseDuration time.Duration
	// SettleTime is how long all API servers must agree on a new Kubernetes version before add-ons follow it.
	SettleTime time.Duration
}

// Run manages add-ons until the context ends. It returns an error only if it cannot start.
func Run(ctx context.Context, config *rest.Config, o Options) error {
	if len(o.Catalog) == 0 {
		o.Catalog = catalog.Default()
	}
	home, err := kube.New(config)
	if err != nil {
		return err
	}
	if err := (&engine.Engine{Cluster: home}).Reach(ctx); err != nil {
		return err
	}
	host, _ := os.Hostname() // The random part is enough without it.
	settings := settings{Options: o, Identity: host + "_" + strings.ToLower(rand.Text()[:8]), Metrics: newMetrics()}
	ctx, cancel := context.WithCancel(logr.NewContext(ctx, o.Logger))
	defer cancel()
	healthy := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	err = errors.Join(
		serve(ctx, o.MetricsAddress, map[string]http.Handler{"/metrics": promhttp.HandlerFor(settings.Metrics.registry, promhttp.HandlerOpts{})}),
		serve(ctx, o.HealthAddress, map[string]http.Handler{"/healthz": healthy, "/readyz": healthy}))
	switch {
	case err != nil:
		return err
	case o.Fleet:
		return runHub(ctx, home, settings)
	}
	return campaign(ctx, home, "", settings)
}

func serve(ctx context.Context, address string, routes map[string]http.Handler) error {
	if address == "" {
		return nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("serve on %s: %w; choose another address", address, err)
	}
	mux := http.NewServeMux()
	for path, handler := range routes {
		mux.Handle("GET "+path, handler)
	}
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	go func() { _ = server.Serve(listener) }() // It ends with the context.
	return nil
}
