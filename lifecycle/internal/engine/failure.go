package engine

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/report"
)

// afterFailedWrite guards the gate, relaxes a webhook that is down, or records that the change has failed.
// It returns errOutdated if the next pass can go on from there.
func (r *Reconciler) afterFailedWrite(ctx context.Context, p pass, cause error, deadline time.Time) error {
	if r.def.BuiltIn() {
		r.guardGate(ctx, cause, deadline)
		return cause
	}
	finding := failureOf(r.def, cause)
	if finding.Code != addon.ChangeRejected && (!kube.Refused(cause) || apierrors.IsForbidden(cause)) || lostRace(cause) {
		return r.relax(ctx, p, cause)
	}
	// The dry runs did not foresee this refusal, so a part of the change may be written. The whole change counts as failed.
	finding.Code = addon.ChangeRejected
	now, err := r.observe(ctx, desire.Request{}, nil)
	if err != nil {
		return cause
	}
	failure := plan.Fail(now.want, now.seen, finding)
	if _, err := r.conclude(ctx, now, failure, deadline); err != nil || len(failure.Steps) == 0 {
		return cause
	}
	return errOutdated
}

// relax lets a change past a declared add-on's own webhook that is down, since the change may be its cure.
func (r *Reconciler) relax(ctx context.Context, p pass, cause error) error {
	if r.def.BuiltIn() || p.state == plan.Steady && p.want.Write == nil && p.want.Request.Pause == nil || p.state == plan.Blocked {
		return cause
	}
	relaxed, err := act.Relax(ctx, r.engine.Cluster, p.seen, cause)
	if relaxed == nil || err != nil {
		return cause
	}
	r.did(report.Step{
		Addon: r.name, Action: report.Update, Object: kube.Ref(relaxed),
		Reason: "it is down and blocks the change, so it lets requests pass until the change is written",
	})
	return errOutdated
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
