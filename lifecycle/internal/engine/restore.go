package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/report"
)

// restoreBatch is how many objects of one kind are restored side by side.
const restoreBatch = 16

// Restore asks for a backup to be put back.
type Restore struct {
	Backup            backup.Backup
	Overwrite, DryRun bool
	Timeout           time.Duration
}

// Restore puts back all of a backup that the cluster takes. The result names the rest, and then did not succeed.
func (e *Engine) Restore(ctx context.Context, request Restore) (*report.Result, error) {
	r := &restorer{engine: e, request: request}
	name := request.Backup.Addon
	result, err := e.Do(ctx, Direct{
		Name: name, Lease: name, DryRun: request.DryRun, Deadline: Deadline(request.Timeout), Plan: r.plan, Execute: r.run,
	})
	if result != nil && len(result.Addons) == 0 {
		addFailures(result, name, r.refused)
	}
	return result, err
}

// restorer is one restore under way. A dry run takes the same path, so that it meets the same refusals.
type restorer struct {
	engine  *Engine
	request Restore
	// refused are the objects of the latest plan that could not be restored.
	refused []addon.Finding
}

func (r *restorer) plan(ctx context.Context) (plan.Plan, error) {
	saved := r.request.Backup
	items, err := backup.Missing(ctx, r.engine.Cluster, saved)
	if err != nil {
		return plan.Plan{}, err
	}
	p := plan.Restoration(saved, items, r.request.Overwrite)
	r.refused = p.Findings
	err = r.engine.addPruning(ctx, &p, saved.ID)
	return p, err
}

func (r *restorer) run(ctx context.Context, c *kube.Cluster, steps []plan.Step, done func(report.Step)) error {
	for len(steps) > 0 {
		batch := steps[:batchSize(steps)]
		steps = steps[len(batch):]
		refusals, errs := make([]*addon.Finding, len(batch)), make([]error, len(batch))
		var running sync.WaitGroup
		for i, step := range batch {
			running.Go(func() { refusals[i], errs[i] = r.do(ctx, c, step) })
		}
		running.Wait()
		for i, step := range batch {
			if refusals[i] != nil {
				r.refused = append(r.refused, *refusals[i])
			} else if errs[i] == nil {
				done(step.Step)
			}
		}
		if err := cmp.Or(errs...); err != nil {
			return err
		}
	}
	return nil
}

// batchSize counts the leading steps that do not depend on each other.
func batchSize(steps []plan.Step) int {
	size, limit := 1, min(len(steps), restoreBatch)
	for size < limit && steps[size].Action == report.Restore && steps[size].Object.Kind == steps[0].Object.Kind {
		size++
	}
	return size
}

// do returns a finding for a failure that concerns one object, and an error for one that concerns the whole restore.
func (r *restorer) do(ctx context.Context, c *kube.Cluster, step plan.Step) (*addon.Finding, error) {
	op, restores := step.Op.(plan.Restore)
	switch {
	case restores:
	case r.request.DryRun:
		return nil, nil
	default:
		return nil, (&act.Actor{Cluster: c}).Do(ctx, step)
	}
	for _, needed := range op.Item.Needs {
		if slices.ContainsFunc(r.refused, func(f addon.Finding) bool { return f.Object == needed }) {
			return op.Item.Refusal("it needs "+needed.String(), "cure what keeps that from being restored"), nil
		}
	}
	err := r.put(ctx, c, op.Item)
	if apierrors.IsInternalError(err) {
		// A hiccup of the API server and a dead webhook look alike, but only one of them lasts.
		err = r.put(ctx, c, op.Item)
	}
	if err == nil || ctx.Err() != nil || unavailable(err) || lostRace(err) || apierrors.IsUnauthorized(err) {
		return nil, err
	}
	return op.Item.Refusal(err.Error(), "change the policy, the quota or the webhook that the message names"), nil
}

func (r *restorer) put(ctx context.Context, c *kube.Cluster, item backup.Item) error {
	switch {
	case !r.request.DryRun:
		return backup.Restore(ctx, c, item)
	case len(item.Needs) > 0:
		return nil // The API server cannot judge an object before its CRD and its namespace exist.
	}
	return backup.DryRun(ctx, c, item)
}
