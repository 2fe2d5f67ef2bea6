package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// transientCodes are the findings whose cause a plan removes, and that the user must still hear of.
var transientCodes = []addon.Code{
	addon.SettingNotCarried, addon.GitOpsTracked, addon.LeftRunning, addon.InvalidSpec, addon.ChangeRolledBack, addon.RecordRebuilt,
	addon.ObjectKept, addon.RollbackUnsafe,
}

// act plans again under the Lease, since another writer may have had its turn, and carries that plan out.
// It reports whether the Addon and the record now hold the request.
func (r *Reconciler) act(ctx context.Context, request desire.Request, deadline time.Time) (accepted bool, err error) {
	var target *v1alpha1.Addon
	var done []plan.Step
	err = r.withLease(ctx, deadline, func(actor *act.Actor) error {
		if err := r.followDefinition(ctx, request); err != nil {
			return err
		}
		p, err := r.prepare(ctx, request)
		if err != nil {
			return err
		}
		actor.Addon, actor.Record = p.seen.Addon, p.seen.Stored
		done, err = r.execute(ctx, actor, p.plan.Steps)
		for _, step := range p.plan.Steps {
			r.reader.Cache.Forget(step.Object)
		}
		err = p.want.Secrets().Error(err)
		if explained := new(report.FindingError); errors.As(err, &explained) {
			explained.Finding = p.want.Secrets().Finding(explained.Finding)
		}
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
		if slices.Contains(transientCodes, finding.Code) && !slices.Contains(r.warnings, finding) && r.policy.Caller == Command {
			r.warnings = append(r.warnings, finding)
		}
	}
	for _, step := range done {
		if update, updates := step.Op.(plan.Update); updates && len(update.Fields) > 0 {
			r.reader.Backoff.Repaired(step.Object, update.Fields, r.engine.Cluster.Now())
		}
		if repair, applies := step.Op.(plan.Apply); applies && len(repair.Fields) > 0 {
			r.reader.Backoff.Repaired(step.Object, repair.Fields, r.engine.Cluster.Now())
		}
		if deletion, deletes := step.Op.(plan.Delete); deletes && len(deletion.Live.GetFinalizers()) > 0 && r.policy.Caller == Command {
			r.held = append(r.held, kube.Identify(deletion.Live))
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
