package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	defaultTimeout = 5 * time.Minute
	// dependentsTime bounds the wait for add-ons that the command did not name.
	dependentsTime = time.Minute
)

// Job is a request for one add-on.
type Job struct {
	Def     *addon.Definition
	Request desire.Request
}

// Run is one command: passes over some add-ons, and over those that they need.
type Run struct {
	Policy
	Jobs    []Job
	DryRun  bool
	Timeout time.Duration
	// Together stops all jobs when one is blocked, so that a command does all that it says or nothing.
	Together bool
}

// Run returns a result beside an error once it has begun to write.
func (e *Engine) Run(ctx context.Context, run Run) (*report.Result, error) {
	deadline := Deadline(run.Timeout)
	if err := e.Reach(ctx); err != nil {
		return nil, err
	}
	tasks, err := e.prepareAll(ctx, run, deadline)
	if err != nil {
		return nil, e.Explain(err)
	}
	result := &report.Result{Steps: []report.Step{}, Addons: []report.Addon{}, DryRun: run.DryRun, Succeeded: true}
	if run.Together && refuse(result, tasks) {
		return result, nil
	}
	dependents := Run{Policy: run.Policy, DryRun: run.DryRun}
	dependents.Jobs, err = e.dependents(ctx, tasks)
	if err != nil {
		return nil, e.Explain(err)
	}
	err = e.addAPI(ctx, result, tasks, deadline)
	if err == nil {
		err = finishAll(ctx, result, tasks, deadline, run.Together)
	}
	if err == nil && result.Succeeded && len(dependents.Jobs) > 0 {
		err = e.runDependents(ctx, result, dependents, deadline)
	}
	if err != nil {
		result.Succeeded = false
	}
	if err != nil && ctx.Err() != nil {
		return result, ctx.Err()
	}
	return result, e.Explain(err)
}

// refuse adds the jobs that cannot do what they were asked to the result, and reports whether there are any.
func refuse(result *report.Result, tasks []*task) bool {
	for _, t := range tasks {
		p := t.first
		// Pause and resume work even when another install is present.
		conflicts := len(p.seen.Others.Blockers)+len(p.seen.Others.OtherInstalls) > 0
		if p.state == plan.Blocked && (t.Request.Pause == nil || !conflicts) {
			result.Succeeded = false
			result.Addons = append(result.Addons, judge.Judge(p.state, p.want, p.seen, p.plan, nil).Addon)
		}
	}
	return !result.Succeeded
}

// addAPI installs the CRD of the Addon resource, if the command writes an Addon.
func (e *Engine) addAPI(ctx context.Context, result *report.Result, tasks []*task, deadline time.Time) error {
	if !slices.ContainsFunc(tasks, func(t *task) bool { return t.first.want.Write != nil }) {
		return nil
	}
	if result.DryRun {
		steps, err := e.planAPI(ctx)
		addSteps(result, shown(steps))
		return err
	}
	err := retry(ctx, deadline, func() error {
		steps, err := e.EnsureAPI(ctx)
		addSteps(result, steps)
		return err
	})
	for _, t := range tasks {
		t.reconciler.newAPI = len(result.Steps) > 0
	}
	return err
}

func (e *Engine) runDependents(ctx context.Context, result *report.Result, run Run, deadline time.Time) error {
	tasks, err := e.prepareAll(ctx, run, deadline)
	if err != nil {
		return err
	}
	// Their providers have just had their turn.
	tasks = slices.DeleteFunc(tasks, func(t *task) bool { return !slices.ContainsFunc(run.Jobs, func(j Job) bool { return j.Def == t.Def }) })
	return finishAll(ctx, result, tasks, Deadline(min(time.Until(deadline), dependentsTime)), false)
}

// finishAll runs the tasks side by side, or for a dry run predicts them.
func finishAll(ctx context.Context, result *report.Result, tasks []*task, deadline time.Time, together bool) error {
	if result.DryRun {
		for _, t := range tasks {
			t.predict(result)
		}
		return nil
	}
	endings := make([]ending, len(tasks))
	var failed atomic.Bool
	var running sync.WaitGroup
	for i, t := range tasks {
		running.Go(func() {
			endings[i] = t.finish(ctx, deadline, &failed)
			if together && endings[i].end != timedOut && !endings[i].succeeded() {
				failed.Store(true)
			}
		})
	}
	running.Wait()
	var errs []error
	for i, t := range tasks {
		result.Succeeded = result.Succeeded && endings[i].succeeded()
		result.Addons = append(result.Addons, endings[i].Addon)
		addSteps(result, t.reconciler.steps)
		errs = append(errs, endings[i].err)
	}
	return errors.Join(errs...)
}

func addSteps(result *report.Result, steps []report.Step) {
	for _, step := range steps {
		result.Steps = append(result.Steps, step)
		if step.Action == report.BackUp {
			result.Backups = append(result.Backups, step.Object.Name)
		}
	}
}

func shown(steps []plan.Step) []report.Step {
	var visible []report.Step
	for _, step := range steps {
		if !step.Quiet {
			visible = append(visible, step.Step)
		}
	}
	return visible
}

func (e *Engine) planAPI(ctx context.Context) ([]plan.Step, error) {
	live, err := kube.Get(ctx, e.Cluster, desire.AddonCRDID)
	if err != nil {
		return nil, err
	}
	if live != nil && live.GetDeletionTimestamp() != nil {
		return plan.API(nil), kube.AwaitGone(ctx, e.Cluster, live)
	}
	return plan.API(live), nil
}

// EnsureAPI installs or upgrades the CRD of the Addon resource. All writers write the same, so it needs no Lease.
func (e *Engine) EnsureAPI(ctx context.Context) ([]report.Step, error) {
	steps, err := e.planAPI(ctx)
	if err != nil || len(steps) == 0 {
		return nil, err
	}
	if err := (&act.Actor{Cluster: e.Cluster}).Do(ctx, steps[0]); err != nil {
		return nil, err
	}
	e.progress(report.Progress{Step: &steps[0].Step})
	return []report.Step{steps[0].Step}, kube.AwaitEstablished(ctx, e.Cluster, desire.AddonCRDID)
}
