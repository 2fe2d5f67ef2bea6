package command

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/cmd/addonctl/internal/input"
	"addonctl.dev/addonctl/lifecycle"
)

// addonName is an add-on that the user asked for.
type addonName struct {
	text string
	// place starts a message about a name from a file.
	place  string
	origin origin
}

// origin says what makes a name that of an add-on.
type origin int

const (
	// inCatalog is an add-on that is built in, or that the cluster declares.
	inCatalog origin = iota
	// inInput is one that --chart or a document declares.
	inInput
	// inRelease may be no more than a Helm release, which a take-over looks for.
	inRelease
)

func (a *app) names() []string {
	names := make([]string, len(a.named))
	for i, n := range a.named {
		names[i] = n.text
	}
	return names
}

// slipTimeout bounds how long a mistyped name waits for clusters that do not answer.
const slipTimeout = 15 * time.Second

// refuseSlips makes a name that is nearly a built-in one an error of usage, unless some cluster has such an add-on.
// Any other name is left to each cluster. The flags may be nil.
func (a *app) refuseSlips(ctx context.Context, fleet *fleetFlags) error {
	plausible := func(n addonName) bool { return n.origin == inInput || !input.IsSlip(a.catalog, n.text) }
	slips := slices.DeleteFunc(slices.Clone(a.named), plausible)
	if len(slips) == 0 {
		return nil
	}
	declared, failure := a.catalogs(ctx, fleet)
	if ctx.Err() != nil {
		return errInterruptedEarly
	}
	for _, slip := range slips {
		has := func(c addon.Catalog) bool { return c.Find(slip.text) != nil || slip.origin == inRelease }
		switch {
		case len(declared) == 0:
			return usagef("%s%v\nno cluster could say whether it declares %s: %v",
				slip.place, input.Unknown(a.catalog, slip.text), slip.text, failure)
		case !slices.ContainsFunc(declared, has):
			return usagef("%s%v", slip.place, input.Unknown(declared[0], slip.text))
		}
	}
	return nil
}

// catalogs returns those of the clusters that answer, and the first failure.
func (a *app) catalogs(ctx context.Context, fleet *fleetFlags) ([]addon.Catalog, error) {
	engines, err := a.engines(fleet)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, slipTimeout)
	defer cancel()
	found := make([]addon.Catalog, len(engines))
	var group errgroup.Group
	group.SetLimit(defaultParallel)
	for i, e := range engines {
		group.Go(func() error {
			catalog, err := e.Catalog(ctx)
			if err == nil {
				found[i] = catalog
			}
			return err
		})
	}
	err = group.Wait()
	return slices.DeleteFunc(found, func(c addon.Catalog) bool { return c == nil }), err
}

// engines is for reading ahead of an operation. It returns one for each cluster that has an address, and at least one.
func (a *app) engines(fleet *fleetFlags) (engines []engine, err error) {
	add := func(config *rest.Config, failure error) {
		var e engine
		if failure == nil {
			e, failure = a.newEngine(config, lifecycle.Options{Catalog: a.catalog})
		}
		if failure != nil {
			err = failure
			return
		}
		engines = append(engines, e)
	}
	if !fleet.several() {
		add(a.connection.config())
		return engines, err
	}
	_, kubeconfig, contexts, err := a.selectFleet(fleet)
	for _, name := range contexts {
		add(a.connection.configFor(kubeconfig, name))
	}
	if len(engines) == 0 {
		return nil, err
	}
	return engines, nil
}
