package engine

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	pollInterval = 250 * time.Millisecond
	// rollbackGrace is the time beyond the timeout in which a failed change is taken back.
	rollbackGrace = 2 * time.Minute
	// requestGrace lets the step that runs at the deadline finish.
	requestGrace = 30 * time.Second
)

// end is how a command's work on one add-on ended.
type end int

const (
	// finished has nothing left to wait for.
	finished end = iota
	// onlyWrote did what was asked. The add-on's health is shown, and is not the command's concern.
	onlyWrote
	failed
	// interrupted was left halfway, since another add-on of the same command failed.
	interrupted
	timedOut
)

type ending struct {
	judge.Status
	end end
	err error
}

func (e ending) succeeded() bool {
	// A pause of evictions has not happened while another binding lets them through.
	bypassed := slices.ContainsFunc(e.Addon.Findings, func(f addon.Finding) bool {
		return f.Code == addon.GateBypassed && f.Severity == addon.Error
	})
	return e.end == onlyWrote && !bypassed || e.end == finished && !e.Failed()
}

// waiter repeats the pass for one task.
type waiter struct {
	*Reconciler
	request  desire.Request
	deadline time.Time
	// extended says that the deadline has been moved for a rollback.
	extended bool
	last     Outcome
}

// finish passes until nothing is left to wait for, and sums that up.
func (t *task) finish(ctx context.Context, deadline time.Time, othersFailed *atomic.Bool) ending {
	if t.failure != nil {
		return ending{Status: judge.Failure(t.Def.Name, failureOf(t.Def, t.failure)), end: failed}
	}
	if len(t.after) > 0 {
		t.startOver()
	}
	w := &waiter{Reconciler: t.reconciler, request: t.Request, deadline: deadline, last: t.first.unfinished(t.first.state, "", false)}
	if len(t.after) == 0 {
		w.recent = &t.first
	}
	w.began = w.engine.Cluster.Now()
	how, err := w.wait(ctx, othersFailed)
	e := ending{Status: w.last.Status, end: how, err: err}
	enables := t.Request.Change != nil && ptr.Deref(t.Request.Change.Enabled, false)
	switch {
	case how == failed:
		w.reportFailure(ctx, err)
	case how == interrupted && !e.Stalled:
		// It was still starting, so its errors say nothing yet.
		e.Addon.Findings = slices.DeleteFunc(e.Addon.Findings, func(f addon.Finding) bool { return f.Severity == addon.Error })
	case how == timedOut && !addon.HasError(e.Addon.Findings):
		e.Add(addon.Finding{
			Code: addon.ChangePending, Severity: addon.Error, Object: desire.AddonRef(t.Def),
			Message: "the time ran out: " + e.Waiting, Remedy: "wait longer: addonctl reconcile " + t.Def.Name + " --timeout 10m",
		})
	case enables && e.Addon.Phase == v1alpha1.PhaseDisabled:
		e.end, e.err = failed, errors.New("another writer has disabled "+t.Def.Name+" meanwhile")
	}
	e.Add(w.warnings...)
	e.Add(w.stillHeld(ctx)...)
	return e
}

// stillHeld names the deleted objects that the last plan has lost sight of, such as those of another install.
func (w *waiter) stillHeld(ctx context.Context) []addon.Finding {
	var held []*kube.Object
	for _, id := range w.held {
		named := func(f addon.Finding) bool { return f.Code == addon.DeletionHeld && f.Object == id.ObjectRef }
		// The command's work is done, and a warning that cannot be confirmed must not fail it.
		live, _ := kube.Get(ctx, w.engine.Cluster, id)
		if live != nil && !slices.ContainsFunc(w.last.Addon.Findings, named) {
			held = append(held, live)
		}
	}
	return plan.Held(w.last.pass.want, w.last.pass.seen, held)
}

func (w *waiter) wait(ctx context.Context, othersFailed *atomic.Bool) (end, error) {
	for reported := ""; ; {
		expired := time.Now().After(w.deadline)
		// The other's cause may be this one's too, so it gets one more pass, with fresh checks.
		lastPass := othersFailed.Load() && !w.mustFinish() && w.def.BuiltIn()
		if lastPass {
			w.checks = checks{}
		}
		switch err := retry(ctx, w.deadline, func() error { return w.pass(ctx) }); {
		case err != nil && !w.undoTakeOver(ctx, addon.Finding{Message: err.Error()}):
			return failed, err
		case err != nil:
		case w.policy.OnePass && !w.last.pass.plan.Runnable(), w.last.pass.want.Mode == desire.Unmanaged && w.last.State != plan.Blocked:
			return onlyWrote, nil
		case w.last.Waiting == "":
			return finished, nil
		case w.last.State == plan.RollingBack && !w.extended:
			w.extend()
		case expired && !w.undoTakeOver(ctx, w.whyNotDone()):
			return timedOut, nil
		case lastPass:
			return interrupted, nil
		}
		// Steps that can run are no wait.
		if w.last.Waiting != reported && !w.last.pass.plan.Runnable() {
			reported = w.last.Waiting
			w.engine.progress(report.Progress{Addon: w.name, Waiting: reported})
		}
		if err := kube.Sleep(ctx, w.pause()); err != nil {
			return failed, err
		}
	}
}

func (w *waiter) pass(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, max(time.Until(w.deadline), 0)+requestGrace)
	defer cancel()
	outcome, err := w.Once(ctx, w.request, w.deadline)
	w.request = unlessAccepted(w.request, outcome.Accepted)
	if err == nil {
		w.last = outcome
	} else {
		w.afterFailure(err)
	}
	return err
}

func (w *waiter) pause() time.Duration {
	if w.last.pass.plan.Runnable() || w.last.State == plan.RollingBack && !w.last.pass.seen.Undoing() {
		return pollInterval / 10
	}
	return min(pollInterval, time.Until(w.deadline))
}

func (w *waiter) extend() {
	w.deadline, w.extended = time.Now().Add(max(time.Until(w.deadline), rollbackGrace)), true
}

// mustFinish reports whether leaving now would leave a change unproven that could still be taken back.
func (w *waiter) mustFinish() bool {
	seen := w.last.pass.seen
	return w.last.State == plan.RollingBack || seen.TakeOver != nil || seen.Record.Proven != nil && w.last.State != plan.Steady
}

func (w *waiter) whyNotDone() addon.Finding {
	if findings := w.last.Addon.Findings; addon.HasError(findings) {
		return findings[0]
	}
	return addon.Finding{Message: "the time ran out: " + w.last.Waiting}
}

// undoTakeOver turns a take-over that cannot go on into its undoing, and reports whether there is one.
func (w *waiter) undoTakeOver(ctx context.Context, cause addon.Finding) bool {
	if cause.Code == "" {
		cause.Code, cause.Severity, cause.Object = addon.RolloutIncomplete, addon.Error, desire.AddonRef(w.def)
	}
	if ctx.Err() != nil || w.last.pass.seen.TakeOver == nil || !w.abandon(ctx, cause) {
		return false
	}
	w.request = desire.Request{}
	w.extend()
	return true
}
