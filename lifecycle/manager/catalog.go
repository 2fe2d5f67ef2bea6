package manager

import (
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// chartGrace keeps a chart that a command has stored, until that command has written its definition.
const chartGrace = time.Minute

// installAPI tries until the CRDs of addonctl's resources are there. It fails only when the context ends.
func (c *clusterController) installAPI(ctx context.Context) error {
	return wait.PollUntilContextCancel(ctx, 2*time.Second, true, func(ctx context.Context) (bool, error) {
		if _, err := c.base.EnsureAPI(ctx, desire.AddonCRDID); err != nil {
			c.log.Error(err, "cannot install the CRD of the Addon resource")
			return false, nil
		}
		_, err := c.base.EnsureAPI(ctx, desire.DefinitionCRDID)
		if err != nil {
			c.log.Error(err, "cannot install the CRD of the AddonDefinition resource")
		}
		// The built-in add-ons need no definitions.
		return err == nil || apierrors.IsForbidden(err), nil
	})
}

func (c *clusterController) catalog() addon.Catalog { return c.current.Load().Catalog }

// loadCatalog follows the cluster's AddonDefinitions. Dropping an add-on uninstalls nothing.
func (c *clusterController) loadCatalog(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	loaded, err := c.base.LoadCatalog(ctx)
	if err != nil {
		return err
	}
	var changed []string
	for i, def := range loaded {
		// An add-on whose definition is the same keeps its Controller, with all that it remembers.
		if old := c.catalog().Find(def.Name); old != nil && sameDefinition(old, def) {
			loaded[i] = old
		} else {
			changed = append(changed, def.Name)
		}
	}
	for _, old := range c.catalog() {
		if loaded.Find(old.Name) == nil {
			changed = append(changed, old.Name)
		}
	}
	c.current.Store(c.base.With(loaded))
	for _, name := range changed {
		c.queue.Add(job{passOver, name})
		c.wakeDependents(name)
	}
	if len(changed) > 0 {
		c.pruneSoon()
	}
	_, err = c.current.Load().UnknownAddons(ctx, true)
	return err
}

func sameDefinition(a, b *addon.Definition) bool {
	return a.Flaw == b.Flaw && kube.Digest(a.Declared) == kube.Digest(b.Declared)
}

// wakeDependents is for news of an add-on that others may wait for.
func (c *clusterController) wakeDependents(name string) {
	c.wakeAll(engine.Trigger{}, func(def *addon.Definition) bool {
		return slices.ContainsFunc(def.Needs, func(need addon.Need) bool { return need.Addon == name })
	})
}

// pruneSoon prunes the stored charts now, and again once those that are new now are past their grace.
func (c *clusterController) pruneSoon() {
	c.lastPruneDue.Store(new(time.Now().Add(chartGrace + 2*calmDelay)))
	c.queue.AddAfter(job{kind: pruneCharts}, calmDelay)
}

func (c *clusterController) pruneCharts(ctx context.Context) (again time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	again = time.Until(*c.lastPruneDue.Load())
	steps, err := c.base.PruneCharts(ctx, chartGrace)
	logSteps(c.log, steps)
	return again, err
}
