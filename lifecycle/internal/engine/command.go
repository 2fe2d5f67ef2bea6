package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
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
	prepared := slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return t.failure != nil })
	dependents := Run{Policy: run.Policy, DryRun: run.DryRun}
	dependents.Jobs, err = e.dependents(ctx, prepared)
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
	e.warnOfManager(ctx, result, tasks)
	if err == nil && !run.DryRun {
		err = e.tidyCharts(ctx, result, run)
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
			if t.failure != nil {
				addFailures(result, t.Def.Name, []addon.Finding{failureOf(t.Def, t.failure)})
			} else {
				t.predict(result)
			}
		}
		return nil
	}
	endings := make([]ending, len(tasks))
	var failed atomic.Bool
	var running sync.WaitGroup
	for i, t := range tasks {
		running.Go(func() {
			defer close(t.done)
			for _, earlier := range t.after {
				<-earlier.done
				if !earlier.succeeded && t.removes() {
					t.failure = &report.FindingError{Finding: addon.Finding{
						Code: addon.StillNeeded, Severity: addon.Error, Object: desire.AddonRef(t.Def),
						Message: earlier.Def.Name + " needs it, and has not been removed", Remedy: "cure that, and run the same command again",
					}}
				}
			}
			endings[i] = t.finish(ctx, deadline, &failed)
			t.succeeded = endings[i].succeeded()
			// Declared add-ons are independent, unless one needs the other.
			if together && t.Def.BuiltIn() && endings[i].end != timedOut && !endings[i].succeeded() {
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
		if step.Action == report.BackUp && !slices.Contains(result.Backups, step.Object.Name) {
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
