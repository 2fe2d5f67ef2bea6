package pass

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/lease"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/report"
)

// withLease holds the add-on's Lease for the writes only, and tells of them once it is free.
func (k *worker) withLease(ctx context.Context, deadline time.Time, writes func(*lease.Held) error) error {
	if k.lock == nil {
		k.lock = &lease.Lock{
			Cluster: k.env.Cluster, Name: lease.Name(k.def.Name), Holder: k.env.holder(ctx),
			Duration: cmp.Or(k.env.LeaseDuration, defaultLeaseDuration),
		}
	}
	held, err := k.lock.Acquire(ctx, deadline, func(holder string) {
		k.env.tell(report.Progress{Addon: k.def.Name, Waiting: "its turn after " + holder})
	})
	if err != nil {
		return k.env.refusal(ctx, k.def, plan.Step{Step: report.Step{Object: goal.Ref(k.def)}}, err)
	}
	before := len(k.steps)
	err = writes(held)
	held.Release()
	k.announce(ctx, k.steps[before:])
	return err
}

// write looks again under the Lease, since another writer may have had its turn, and carries that plan out.
func (k *worker) write(ctx context.Context, deadline time.Time) error {
	return k.withLease(ctx, deadline, func(held *lease.Held) (err error) {
		if err := k.prepare(ctx); err != nil {
			return err
		}
		if slices.ContainsFunc(k.plan.Steps, func(s plan.Step) bool { return s.Action != report.Record }) {
			k.patientFrom = k.env.Cluster.Now()
		}
		k.changed = k.changed || len(shown(k.plan.Steps)) > 0
		k.plan.Steps, err = k.execute(ctx, held, k.plan)
		return err
	})
}

// execute carries steps out until one must wait, and returns the rest. The world follows the Addon and the record.
func (k *worker) execute(ctx context.Context, held *lease.Held, p plan.Plan) ([]plan.Step, error) {
	w := k.world
	actor := &act.Actor{Cluster: held.Cluster, Addon: w.Addon, Record: w.Stored, NewAPI: k.newAPI}
	for _, finding := range p.Findings {
		if slices.Contains([]addon.Code{addon.SettingNotCarried, addon.GitOpsTracked, addon.LeftRunning, addon.InvalidSpec, addon.ChangeRolledBack, addon.RecordRebuilt}, finding.Code) && !k.unattended {
			k.notes = append(k.notes, finding)
		}
	}
	for i, step := range p.Steps {
		err := actor.Do(ctx, step)
		if errors.Is(err, act.ErrNotYet) {
			if !step.Quiet {
				k.did(step.Step)
			}
			return p.Steps[i:], nil
		}
		if errors.Is(err, act.ErrLookAgain) {
			k.did(step.Step)
			return nil, nil
		}
		if err != nil {
			return nil, k.env.refusal(ctx, k.def, step, err)
		}
		w.Addon = actor.Addon
		switch op := step.Op.(type) {
		case plan.SaveRecord:
			w.Record, w.Rebuilt = w.Stored.Record, ""
		case plan.Update:
			if len(op.Fields) > 0 {
				k.observer.Backoff.Repaired(step.Object, op.Fields, k.env.Cluster.Now())
			}
		}
		if step.Stores {
			k.request = k.request.Stored()
		}
		if !step.Quiet {
			k.did(step.Step)
		}
	}
	return nil, nil
}
