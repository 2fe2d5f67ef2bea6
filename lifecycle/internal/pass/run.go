package pass

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/summary"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	defaultTimeout = 5 * time.Minute
	// dependentsTime bounds the wait for add-ons that the command did not name.
	dependentsTime = time.Minute
)

// Run is one command: a pass over some add-ons, and over those that they need.
type Run struct {
	Jobs    []Job
	DryRun  bool
	Timeout time.Duration
	// Together stops all jobs when one is blocked, so that a command does all that it says or nothing.
	Together bool
}

// Run returns a result beside an error once it has begun to write.
func (e *Env) Run(ctx context.Context, run Run) (*report.Result, error) {
	deadline := Deadline(run.Timeout)
	if err := e.Reach(ctx); err != nil {
		return nil, err
	}
	workers, err := e.prepareAll(ctx, run.Jobs, deadline)
	if err != nil {
		for _, k := range workers {
			if k.world == nil && !run.DryRun {
				k.reportFailure(ctx, err)
			}
		}
		return nil, e.Explain(err, false)
	}
	result := &report.Result{Steps: []report.Step{}, Addons: []report.Addon{}, DryRun: run.DryRun, Succeeded: true}
	if run.Together && slices.ContainsFunc(workers, (*worker).refused) {
		return refuse(result, workers), nil
	}
	later, err := e.dependents(ctx, workers)
	if err != nil {
		return nil, e.Explain(err, false)
	}
	writesSpec := slices.ContainsFunc(workers, func(k *worker) bool { return k.world.Goal.Write != nil })
	if run.DryRun {
		return result, e.predict(ctx, result, workers, later, writesSpec)
	}
	if writesSpec {
		err = retry(ctx, deadline, func() error {
			steps, err := e.EnsureAPI(ctx)
			result.Steps = append(result.Steps, steps...)
			return err
		})
	}
	for _, k := range workers {
		k.newAPI = len(result.Steps) > 0
	}
	if err == nil {
		err = finishAll(ctx, result, workers, deadline, run.Together)
	}
	if err == nil && result.Succeeded && len(later) > 0 {
		if workers, err = e.prepareAll(ctx, later, deadline); err == nil {
			err = finishAll(ctx, result, named(workers, later), time.Now().Add(min(time.Until(deadline), dependentsTime)), false)
		}
	}
	if result.Succeeded = result.Succeeded && err == nil; ctx.Err() != nil && err != nil {
		return result, ctx.Err()
	}
	return result, e.Explain(err, false)
}

func named(workers []*worker, jobs []Job) []*worker {
	return slices.DeleteFunc(workers, func(k *worker) bool { return !slices.ContainsFunc(jobs, func(j Job) bool { return j.Def == k.def }) })
}

// refused reports whether the job cannot do what it was asked. Another install stops no pause, and no end of one.
func (k *worker) refused() bool {
	conflicts := len(k.world.Verdict.Blockers)+len(k.world.Verdict.Rivals) > 0
	return len(k.plan.Blockers) > 0 && (k.request.Pause == nil || !conflicts)
}

// refuse reports a command that changes nothing.
func refuse(result *report.Result, workers []*worker) *report.Result {
	result.Succeeded = false
	for _, k := range workers {
		if k.refused() {
			result.Addons = append(result.Addons, summary.Of(k.world, k.plan, nil).Addon)
		}
	}
	return result
}

func finishAll(ctx context.Context, result *report.Result, workers []*worker, deadline time.Time, together bool) error {
	outcomes := make([]outcome, len(workers))
	var failed atomic.Bool
	var running sync.WaitGroup
	for i, k := range workers {
		running.Go(func() {
			if outcomes[i] = k.finish(ctx, deadline, &failed); together && !outcomes[i].succeeded() && !k.expired {
				failed.Store(true)
			}
		})
	}
	running.Wait()
	var errs []error
	for i, k := range workers {
		o := outcomes[i]
		switch {
		case o.err != nil || o.Waiting == "" || k.once:
		case !k.expired:
			// It was left halfway for another's failure, so its faults are only those of any start.
			o.Addon.Findings = slices.DeleteFunc(o.Addon.Findings, func(f addon.Finding) bool { return f.Severity == addon.Error && !o.Stalled })
		case !addon.HasError(o.Addon.Findings):
			o.Add(k.timedOut(o))
		}
		if k.wantsOn && o.Addon.Phase == v1alpha1.PhaseDisabled {
			o.err = errors.New("another writer has disabled " + k.def.Name + " meanwhile")
		}
		o.Add(k.notes...)
		// A pause of evictions has not happened while another binding lets them through.
		bypassed := slices.ContainsFunc(o.Addon.Findings, func(f addon.Finding) bool {
			return f.Code == addon.GateBypassed && f.Severity == addon.Error
		})
		result.Succeeded = result.Succeeded && (o.succeeded() || k.once && o.err == nil && !bypassed)
		result.Addons, errs = append(result.Addons, o.Addon), append(errs, o.err)
		addSteps(result, k.steps)
	}
	return errors.Join(errs...)
}

func addSteps(result *report.Result, steps []report.Step) {
	for _, step := range steps {
		if result.Steps = append(result.Steps, step); step.Action == report.BackUp {
			result.Backups = append(result.Backups, step.Object.Name)
		}
	}
}
