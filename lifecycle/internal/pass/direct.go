package pass

import (
	"cmp"
	"context"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/backup"
	"addonctl.dev/addonctl/lifecycle/internal/lease"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/preflight"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Direct is an operation that is no pass over an add-on: it has a plan, and no Addon or record.
type Direct struct {
	// Name is what the result calls it, and Lease the add-on whose Lease it takes.
	Name, Lease string
	DryRun      bool
	Deadline    time.Time
	Plan        func(context.Context) (plan.Plan, error)
}

// Do plans, checks the rights, and carries the plan out under the Lease. Blockers make a result that did not succeed.
func (e *Env) Do(ctx context.Context, d Direct) (*report.Result, error) {
	result := &report.Result{Steps: []report.Step{}, Addons: []report.Addon{}, DryRun: d.DryRun}
	ctx, cancel := context.WithDeadline(ctx, d.Deadline.Add(requestGrace))
	defer cancel()
	p, err := d.Plan(ctx)
	if err == nil && len(p.Blockers) == 0 && len(p.Steps) > 0 {
		var needs preflight.Needs
		needs.AddSteps(false, p.Steps)
		var denied preflight.Denied
		if denied, err = needs.Missing(ctx, e.Cluster); len(denied) > 0 {
			p.Blockers = append(p.Blockers, denied.Finding(p.Steps[0].Object))
		}
	}
	switch {
	case err != nil:
		return nil, e.Explain(err, false)
	case len(p.Blockers) > 0:
		result.Addons = append(result.Addons, report.Addon{
			Name: d.Name, Phase: v1alpha1.PhaseBlocked, Values: map[string]any{}, Components: []report.Component{}, Findings: p.Blockers,
		})
		return result, nil
	case d.DryRun || len(p.Steps) == 0:
		addSteps(result, shown(p.Steps))
	default:
		k := &worker{env: e, def: &addon.Definition{Name: d.Lease}}
		err = retry(ctx, d.Deadline, func() error {
			return k.withLease(ctx, d.Deadline, func(held *lease.Held) error { return k.doDirect(ctx, held, d) })
		})
		addSteps(result, k.steps)
	}
	result.Succeeded = err == nil
	return result, e.Explain(err, false)
}

func (k *worker) doDirect(ctx context.Context, held *lease.Held, d Direct) error {
	p, err := d.Plan(ctx)
	if err == nil && len(p.Blockers) > 0 {
		return &report.FindingError{Finding: p.Blockers[0]}
	}
	actor := &act.Actor{Cluster: held.Cluster}
	for _, step := range p.Steps {
		if err := actor.Do(ctx, step); err != nil {
			return err
		}
		k.did(step.Step)
	}
	return err
}

// Deadline is the end of an operation that begins now.
func Deadline(timeout time.Duration) time.Time {
	return time.Now().Add(cmp.Or(timeout, defaultTimeout))
}

// Restore asks for a backup to be put back.
type Restore struct {
	Backup            backup.Backup
	Overwrite, DryRun bool
	Timeout           time.Duration
}

// Restore puts a backup back.
func (e *Env) Restore(ctx context.Context, r Restore) (*report.Result, error) {
	return e.Do(ctx, Direct{
		Name: r.Backup.Addon, Lease: r.Backup.Addon, DryRun: r.DryRun, Deadline: Deadline(r.Timeout),
		Plan: func(ctx context.Context) (plan.Plan, error) {
			items, err := backup.Missing(ctx, e.Cluster, r.Backup)
			return plan.Restoration(r.Backup, items, r.Overwrite), err
		},
	})
}
