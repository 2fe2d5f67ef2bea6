package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

type (
	// Chart is a packed chart with its subcharts.
	Chart = chart.Archive
	// ChartSource says where a chart is, and how to get it.
	ChartSource = chart.Source
)

// ServeRenders must come first in main. In a process that was started to render charts, it does that and exits.
func ServeRenders() { chart.Serve() }

// FetchChart gets a chart. One that cannot be used gives a *report.InputError.
func FetchChart(ctx context.Context, source ChartSource) (*Chart, error) {
	archive, err := chart.Fetch(ctx, source)
	if unusable := new(chart.Error); errors.As(err, &unusable) {
		return nil, &report.InputError{Message: unusable.Message}
	}
	return archive, err
}

// FetchChart is the function of that name, with the login that a Secret of the cluster holds. pullSecret may be nil.
func (c *Client) FetchChart(ctx context.Context, source ChartSource, pullSecret *v1alpha1.SecretReference) (_ *Chart, err error) {
	source.Login, err = engine.Login(ctx, c.cluster, pullSecret)
	if err != nil {
		return nil, c.engine.Explain(err)
	}
	return FetchChart(ctx, source)
}

// Catalog lists the built-in add-ons and those that the cluster declares.
func (c *Client) Catalog(ctx context.Context) (addon.Catalog, error) {
	all, err := c.withDeclared(ctx)
	if err != nil {
		return nil, err
	}
	return all.catalog, nil
}

// Chart returns the stored chart that a declared add-on would run, or nil. Without a constraint, the Addon's counts.
func (c *Client) Chart(ctx context.Context, name, constraint string) (*Chart, error) {
	all, err := c.withDeclared(ctx, name)
	if err != nil {
		return nil, err
	}
	def := all.catalog.Find(name)
	if def == nil || def.BuiltIn() || def.Flaw != "" {
		return nil, nil
	}
	spec, _, err := observe.Intent(ctx, c.cluster, def)
	if err != nil {
		return nil, c.engine.Explain(err)
	}
	kubernetes, err := c.engine.ServerVersion(ctx)
	if err != nil {
		return nil, err
	}
	var archive *Chart
	// Where no version fits, the change itself says so.
	if choice, noFit := upgrade.Choose(def, cmp.Or(constraint, spec.Version), kubernetes, ""); noFit == nil {
		archive, err = desire.StoredChart(ctx, c.cluster, *choice.Version.Declared)
	}
	return archive, c.engine.Explain(err)
}

// withDeclared returns a client whose catalogue has the cluster's declared add-ons too.
func (c *Client) withDeclared(ctx context.Context, names ...string) (*Client, error) {
	if err := c.engine.Reach(ctx); err != nil {
		return nil, err
	}
	all, err := c.engine.LoadCatalog(ctx, names...)
	return c.with(all), c.engine.Explain(err)
}

// knowing returns a client that knows the named add-ons, or all if none is named. Built-in names need no request to the cluster.
func (c *Client) knowing(ctx context.Context, names ...string) (*Client, error) {
	if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return c.catalog.Find(name) == nil }) {
		return c, nil
	}
	return c.withDeclared(ctx, names...)
}

func (c *Client) with(all addon.Catalog) *Client {
	return &Client{cluster: c.cluster, catalog: all, engine: c.engine.With(all)}
}

// declare returns a client whose catalogue has the definitions that the changes bring.
func (c *Client) declare(changes []Change) (*Client, error) {
	all := slices.Clone(c.catalog)
	for _, change := range changes {
		if change.Definition == nil {
			continue
		}
		spec := *change.Definition
		if old := all.Find(change.Name); old != nil && !old.BuiltIn() && change.VersionsOnly {
			spec = *old.Declared
			spec.Versions = change.Definition.Versions
		}
		def, err := catalog.Declare(change.Name, spec)
		if err != nil {
			return nil, &report.InputError{Message: change.Name + ": " + err.Error()}
		}
		all = append(slices.DeleteFunc(all, func(old *addon.Definition) bool { return old.Name == def.Name }), def)
	}
	all, err := catalog.Order(all)
	if err != nil {
		return nil, &report.InputError{Message: err.Error()}
	}
	return c.with(all), nil
}
