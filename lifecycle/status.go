package lifecycle

import (
	"context"

	"golang.org/x/sync/errgroup"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Status proves the named add-ons, or all, afresh. It changes nothing.
func (c *Client) Status(ctx context.Context, names []string) (*report.Status, error) {
	c, err := c.knowing(ctx, names...)
	if err != nil {
		return nil, err
	}
	defs, err := findAll(c.catalog, names)
	if err != nil {
		return nil, err
	}
	kubernetes, err := c.engine.ServerVersion(ctx)
	if err != nil {
		return nil, err
	}
	status := &report.Status{KubernetesVersion: kubernetes.String(), Addons: make([]report.Addon, len(defs))}
	reads, readCtx := errgroup.WithContext(ctx)
	reads.SetLimit(16)
	reads.Go(func() error {
		status.Manager = c.manager(readCtx)
		return nil
	})
	for i, def := range defs {
		reads.Go(func() (err error) {
			status.Addons[i], err = c.engine.Report(readCtx, def)
			return err
		})
	}
	var unknown []report.Addon
	if len(names) == 0 {
		reads.Go(func() (err error) {
			unknown, err = c.engine.UnknownAddons(readCtx, false)
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, c.engine.Explain(err)
	}
	status.Addons = append(status.Addons, unknown...)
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
	for _, scope := range []kube.Scope{
		{Kind: kube.Addon},
		{Kind: kube.ConfigMap, Namespace: kube.HomeNamespace, Selector: addon.AddonLabel},
		{Kind: kube.Deployment, Selector: addon.AddonLabel},
		{Kind: kube.DaemonSet, Selector: addon.AddonLabel},
		{Kind: kube.StatefulSet, Selector: addon.AddonLabel},
		{Kind: kube.MutatingWebhook, Selector: addon.AddonLabel},
		{Kind: kube.APIService, Selector: addon.AddonLabel},
	} {
		c.cluster.Watch(ctx, scope, func(kube.Change) { signal() }, signal)
	}
	return changed
}

func (c *Client) manager(ctx context.Context) report.Manager {
	leader, err := kube.Leader(ctx, c.cluster)
	if err != nil {
		return report.Manager{Unknown: err.Error()}
	}
	return report.Manager{Watching: leader != "", Identity: leader}
}
