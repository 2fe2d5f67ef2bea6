// Package lifecycle installs, proves, repairs and removes add-ons in a cluster.
//
// A request that cannot be right gives a *report.InputError, and changes nothing. An add-on that is blocked or does not
// work is no error: the result says so. A result comes beside an error when writing had begun.
package lifecycle

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Options configure a Client. Every field has a default.
type Options struct {
	Catalog addon.Catalog
	// Actor is who the history and the Lease name. The default is the cluster's name for the caller.
	Actor string
	// Progress is called while an operation runs, one call at a time.
	Progress func(report.Progress)
	// LeaseDuration is how long others wait for this writer if it dies.
	LeaseDuration time.Duration
	// SettleTime is how long all API servers must agree on a new Kubernetes version before add-ons follow it.
	SettleTime time.Duration
}

// Client works on one cluster. Several goroutines may use it at once.
type Client struct {
	cluster *kube.Cluster
	catalog addon.Catalog
	engine  *engine.Engine
}

// New builds a client. It sends no request.
func New(config *rest.Config, o Options) (*Client, error) {
	handle, err := kube.New(config)
	if err != nil {
		return nil, err
	}
	offered := orDefault(o.Catalog)
	return &Client{cluster: handle, catalog: offered, engine: &engine.Engine{
		Cluster: handle, Catalog: offered, Actor: o.Actor, Progress: o.Progress, LeaseDuration: o.LeaseDuration, SettleTime: o.SettleTime,
		Fetch: engine.Fetcher(handle, chart.Source{}),
	}}, nil
}

func orDefault(c addon.Catalog) addon.Catalog {
	if len(c) == 0 {
		return catalog.Default()
	}
	return c
}

func find(c addon.Catalog, name string) (*addon.Definition, error) {
	if def := c.Find(name); def != nil {
		return def, nil
	}
	known := strings.Join(c.Names(), ", ")
	advice := "the add-ons are: " + known + "\nto add a Helm chart: addonctl enable " + shell.Quote(name) + " --chart CHART"
	if nearest := suggest.Nearest(name, c.Names()); suggest.IsSlip(name, nearest) {
		advice = fmt.Sprintf("did you mean %q? The add-ons are: %s", nearest, known)
	}
	return nil, &report.InputError{Message: fmt.Sprintf("there is no add-on %q; %s", name, advice)}
}

// findAll takes no names for all add-ons, and keeps the catalogue's order.
func findAll(c addon.Catalog, names []string) (addon.Catalog, error) {
	for _, name := range names {
		if _, err := find(c, name); err != nil {
			return nil, err
		}
	}
	unnamed := func(def *addon.Definition) bool { return len(names) > 0 && !slices.Contains(names, def.Name) }
	return slices.DeleteFunc(slices.Clone(c), unnamed), nil
}
