package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/report"
)

// writer takes turns with the other writers of one add-on, and keeps a list of what it did.
type writer struct {
	engine *Engine
	name   string
	// shownAs is what progress calls the work, if that is not the name of its Lease.
	shownAs string
	lock    *kube.Lock
	// newAPI says that the same command has created the CRD of the Addon resource.
	newAPI bool
	steps  []report.Step
}

// withLease holds the add-on's Lease for the writes only.
func (w *writer) withLease(ctx context.Context, deadline time.Time, writes func(*act.Actor) error) error {
	e := w.engine
	if w.lock == nil {
		w.lock = &kube.Lock{Cluster: e.Cluster, Name: kube.LeaseName(w.name), Holder: e.holder(ctx)}
		w.lock.Duration = cmp.Or(e.LeaseDuration, defaultLeaseDuration)
	}
	turn, err := w.lock.Acquire(ctx, deadline, func(holder string) {
		e.progress(report.Progress{Addon: cmp.Or(w.shownAs, w.name), Waiting: holder + " is changing it"})
	})
	if err != nil {
		return w.refusal(ctx, plan.Step{Step: report.Step{Object: kube.Named(kube.Lease, kube.HomeNamespace, w.lock.Name).ObjectRef}}, err)
	}
	defer turn.Release()
	return writes(&act.Actor{Cluster: turn.Cluster, By: e.Who(ctx), NewAPI: w.newAPI})
}

// execute carries steps out until one must wait. It returns those that are done.
func (w *writer) execute(ctx context.Context, actor *act.Actor, steps []plan.Step) ([]plan.Step, error) {
	for i, step := range steps {
		err := actor.Do(ctx, step)
		paused := errors.Is(err, act.ErrNotYet) || errors.Is(err, act.ErrReplan)
		if err != nil && !paused {
			return steps[:i], w.refusal(ctx, step, err)
		}
		if !step.Quiet {
			w.did(step.Step)
		}
		if paused {
			return steps[:i], nil
		}
	}
	return steps, nil
}

func (w *writer) did(step report.Step) {
	// A wait is planned again in every pass until it is over.
	repeats := step.Action == report.Wait || step.Action == report.Prove || step.Action == report.Update && step.Diff == ""
	if repeats && slices.Contains(w.steps, step) {
		return
	}
	w.steps = append(w.steps, step)
	w.engine.progress(report.Progress{Addon: cmp.Or(w.shownAs, w.name), Step: &step})
}

// refusal turns a 403 into a finding when a policy or a quota caused it, and not the caller's lack of rights.
func (w *writer) refusal(ctx context.Context, step plan.Step, err error) error {
	if !apierrors.IsForbidden(err) || lostRace(err) {
		return err
	}
	var needs act.Needs
	needs.AddPass(&addon.Definition{Name: w.name})
	needs.AddSteps(true, []plan.Step{step})
	if denied, reviewErr := needs.Missing(ctx, w.engine.Cluster); len(denied) > 0 || reviewErr != nil {
		return err
	}
	return &report.FindingError{Cause: err, Finding: addon.Finding{
		Code: addon.ChangeRejected, Severity: addon.Error, Object: step.Object, Message: err.Error(),
		Remedy: "change the add-on's values, or the quota or the policy that the message names",
	}}
}
