package engine

import (
	"cmp"
	"context"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Direct is an operation that is no pass over an add-on: it has a plan, and no Addon or record.
type Direct struct {
	// Name is what the result calls it, and Lease the add-on whose Lease it takes.
	Name, Lease string
	DryRun      bool
	Deadline    time.Time
	Plan        func(context.Context) (plan.Plan, error)
	// Execute carries the steps out. The default takes them in turn, and stops at the first that fails.
	// It is called in a dry run too, and must then change nothing.
	Execute Executor
}

// Executor goes through the steps of a plan, and calls done for each that succeeds.
type Executor func(ctx context.Context, c *kube.Cluster, steps []plan.Step, done func(report.Step)) error

// Do plans, checks the rights, and carries the plan out under the Lease. Blockers make a result that did not succeed.
func (e *Engine) Do(ctx context.Context, d Direct) (*report.Result, error) {
	result := &report.Result{Steps: []report.Step{}, Addons: []report.Addon{}, DryRun: d.DryRun}
	ctx, cancel := context.WithDeadline(ctx, d.Deadline.Add(requestGrace))
	defer cancel()
	p, err := e.checkedPlan(ctx, d)
	switch {
	case err != nil:
		return nil, e.Explain(err)
	case len(p.Blockers) > 0:
		addFailures(result, d.Name, p.Blockers)
		return result, nil
	case d.DryRun && d.Execute != nil:
		err = d.Execute(ctx, e.Cluster, p.Steps, func(step report.Step) { addSteps(result, []report.Step{step}) })
	case d.DryRun || len(p.Steps) == 0:
		addSteps(result, shown(p.Steps))
	default:
		w := &writer{engine: e, name: d.Lease, shownAs: d.Name}
		err = retry(ctx, d.Deadline, func() error {
			return w.withLease(ctx, d.Deadline, func(actor *act.Actor) error { return w.doDirect(ctx, actor, d) })
		})
		addSteps(result, w.steps)
	}
	result.Succeeded = err == nil
	return result, e.Explain(err)
}

// checkedPlan plans, and makes a blocker of the rights that the caller lacks.
func (e *Engine) checkedPlan(ctx context.Context, d Direct) (plan.Plan, error) {
	p, err := d.Plan(ctx)
	if err != nil || len(p.Blockers) > 0 || len(p.Steps) == 0 {
		return p, err
	}
	var needs act.Needs
	needs.AddSteps(false, p.Steps)
	denied, err := needs.Missing(ctx, e.Cluster)
	if len(denied) > 0 {
		p.Blockers = append(p.Blockers, denied.Finding(p.Steps[0].Object))
	}
	return p, err
}

// addFailures marks a result as failed for those reasons, if there are any.
func addFailures(result *report.Result, name string, findings []addon.Finding) {
	if len(findings) == 0 {
		return
	}
	result.Succeeded = false
	result.Addons = append(result.Addons, judge.Failure(name, findings...).Addon)
}

// doDirect plans again under the Lease, since another writer may have had its turn.
func (w *writer) doDirect(ctx context.Context, actor *act.Actor, d Direct) error {
	p, err := d.Plan(ctx)
	switch {
	case err != nil:
		return err
	case len(p.Blockers) > 0:
		return &report.FindingError{Finding: p.Blockers[0]}
	case d.Execute != nil:
		return d.Execute(ctx, actor.Cluster, p.Steps, w.did)
	}
	_, err = w.execute(ctx, actor, p.Steps)
	return err
}

// Deadline is the end of an operation that begins now.
func Deadline(timeout time.Duration) time.Time {
	return time.Now().Add(cmp.Or(timeout, defaultTimeout))
}
