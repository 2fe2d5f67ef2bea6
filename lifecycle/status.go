package lifecycle

import (
	"context"

	"golang.org/x/sync/errgroup"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/lease"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Status proves the named add-ons, or all, afresh. It changes nothing.
func (c *Client) Status(ctx context.Context, names []string) (*report.Status, error) {
	defs, err := findAll(c.catalog, names)
	if err != nil {
		return nil, err
	}
	if err := c.env.Reach(ctx); err != nil {
		return nil, err
	}
	status := &report.Status{Addons: make([]report.Addon, len(defs))}
	reads, readCtx := errgroup.WithContext(ctx)
	reads.Go(func() error {
		kubernetes, err := observe.ServerVersion(readCtx, c.cluster)
		if err == nil {
			status.KubernetesVersion = kubernetes.String()
		}
		return err
	})
	reads.Go(func() error {
		status.Manager = c.manager(readCtx)
		return nil
	})
	for i, def := range defs {
		reads.Go(func() (err error) {
			status.Addons[i], err = c.env.Report(readCtx, def)
			return err
		})
	}
	var strays []report.Addon
	if len(names) == 0 {
		reads.Go(func() (err error) {
			strays, err = c.env.Strays(readCtx, false)
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, c.env.Explain(err, false)
	}
	status.Addons = append(status.Addons, strays...)
	return status, nil
}

// Changes signals, until the context ends, whenever an Addon, a record or a part of an add-on that runs or routes has
// changed. It misses what only a proof shows, and what the caller may not watch.
func (c *Client) Changes(ctx context.Context) <-chan struct{} {
	changed := make(chan struct{}, 1)
	signal := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	for _, scope := range []cluster.Scope{
		{Kind: cluster.Addon},
		{Kind: cluster.ConfigMap, Namespace: cluster.HomeNamespace, Selector: addon.AddonLabel},
		{Kind: cluster.Deployment, Selector: addon.AddonLabel},
		{Kind: cluster.MutatingWebhook, Selector: addon.AddonLabel},
		{Kind: cluster.APIService, Selector: addon.AddonLabel},
	} {
		c.cluster.Watch(ctx, scope, func(cluster.Change) { signal() }, signal)
	}
	return changed
}

func (c *Client) manager(ctx context.Context) report.Manager {
	leader, err := lease.Leader(ctx, c.cluster)
	if err != nil {
		return report.Manager{Unknown: err.Error()}
	}
	return report.Manager{Watching: leader != "", Identity: leader}
}
