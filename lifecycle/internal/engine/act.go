package engine

import (
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// transientCodes are the findings whose cause a plan removes, and that the user must still hear of.
var transientCodes = []addon.Code{
	addon.SettingNotCarried, addon.GitOpsTracked, addon.LeftRunning, addon.InvalidSpec, addon.ChangeRolledBack, addon.RecordRebuilt,
}

// act plans again under the Lease, since another writer may have had its turn, and carries that plan out.
// It reports whether the Addon and the record now hold the request.
func (r *Reconciler) act(ctx context.Context, request desire.Request, deadline time.Time) (accepted bool, err error) {
	var target *v1alpha1.Addon
	var done []plan.Step
	err = r.withLease(ctx, deadline, func(actor *act.Actor) error {
		p, err := r.prepare(ctx, request)
		if err != nil {
			return err
		}
		actor.Addon, actor.Record = p.seen.Addon, p.seen.Stored
		done, err = r.execute(ctx, actor, p.plan.Steps)
		r.remember(p.plan.Findings, done)
		target = actor.Addon
		accepted = err == nil && p.state != plan.Blocked || slices.ContainsFunc(done, func(s plan.Step) bool { return s.Accepts })
		return err
	})
	r.engine.recordEvents(ctx, target, done)
	return accepted, err
}

func (r *Reconciler) remember(findings []addon.Finding, done []plan.Step) {
	for _, finding := range findings {
		if slices.Contains(transientCodes, finding.Code) && r.policy.Caller == Command {
			r.warnings = append(r.warnings, finding)
		}
	}
	for _, step := range done {
		if update, updates := step.Op.(plan.Update); updates && len(update.Fields) > 0 {
			r.reader.Backoff.Repaired(step.Object, update.Fields, r.engine.Cluster.Now())
		}
		if step.Action != report.Record {
			r.patientFrom = r.engine.Cluster.Now()
		}
	}
}

// conclude carries out what follows from the proofs, unless another writer has had a turn since they began.
func (r *Reconciler) conclude(ctx context.Context, p pass, conclusion plan.Plan, deadline time.Time) (pass, error) {
	if len(conclusion.Steps) == 0 {
		return p, nil
	}
	var done []plan.Step
	err := r.withLease(ctx, deadline, func(actor *act.Actor) error {
		current, err := record.Load(ctx, r.engine.Cluster, r.def.Name)
		if err != nil {
			return err
		}
		if !current.Equal(p.seen.Stored.Record) {
			return errOutdated
		}
		actor.Record = *current
		done, err = r.execute(ctx, actor, conclusion.Steps)
		p.seen = p.seen.WithRecord(actor.Record)
		return err
	})
	r.remember(nil, done)
	r.engine.recordEvents(ctx, p.seen.Addon, done)
	return p, err
}

// guardGate keeps the gate right when a write fails: that may be the very repair of the webhook.
func (r *Reconciler) guardGate(ctx context.Context, cause error, deadline time.Time) {
	if unavailable(cause) || lostRace(cause) {
		return
	}
	p, err := r.observe(ctx, desire.Request{}, nil)
	if err != nil || p.seen.Record.TakeOver != nil {
		return
	}
	p.state = plan.Blocked
	if _, conclusion, err := r.prove(ctx, p, deadline); err == nil {
		_, _ = r.conclude(ctx, p, conclusion, deadline) // The first failure is the one to report.
	}
}

// abandon makes the next pass undo a take-over that cannot go on. It reports whether there is one.
func (r *Reconciler) abandon(ctx context.Context, cause addon.Finding) bool {
	r.recent = nil
	abandoned, deadline := false, time.Now().Add(requestGrace)
	err := retry(ctx, deadline, func() error {
		p, err := r.observe(ctx, desire.Request{}, nil)
		if err != nil {
			return err
		}
		undo := plan.Abandon(p.want, p.seen, cause)
		abandoned = len(undo.Steps) > 0
		_, err = r.conclude(ctx, p, undo, deadline)
		return err
	})
	return abandoned && err == nil
}
