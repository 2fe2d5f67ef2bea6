package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/report"
)

// addAPI installs the CRD of the Addon resource, if the command writes an Addon.
func (e *Engine) addAPI(ctx context.Context, result *report.Result, tasks []*task, deadline time.Time) error {
	ids := []kube.ID{desire.AddonCRDID}
	if slices.ContainsFunc(tasks, func(t *task) bool { return t.Request.Definition != nil }) {
		ids = append(ids, desire.DefinitionCRDID)
	} else if !slices.ContainsFunc(tasks, func(t *task) bool { return t.failure == nil && t.first.want.Write != nil }) {
		return nil
	}
	if result.DryRun {
		steps, err := e.PlanAPI(ctx, ids...)
		addSteps(result, shown(steps))
		return err
	}
	err := retry(ctx, deadline, func() error {
		steps, err := e.EnsureAPI(ctx, ids...)
		addSteps(result, steps)
		return err
	})
	for _, t := range tasks {
		t.reconciler.newAPI = len(result.Steps) > 0
	}
	return err
}

// PlanAPI plans what EnsureAPI does.
func (e *Engine) PlanAPI(ctx context.Context, ids ...kube.ID) ([]plan.Step, error) {
	var steps []plan.Step
	for _, id := range ids {
		live, err := kube.Get(ctx, e.Cluster, id)
		if kube.Terminating(live) {
			live, err = nil, kube.AwaitGone(ctx, e.Cluster, live)
		}
		if err != nil {
			return nil, err
		}
		steps = append(steps, plan.API(id, live)...)
	}
	return steps, nil
}

// EnsureAPI installs or upgrades CRDs of addonctl's own resources. All writers write the same, so it needs no Lease.
func (e *Engine) EnsureAPI(ctx context.Context, ids ...kube.ID) ([]report.Step, error) {
	steps, err := e.PlanAPI(ctx, ids...)
	var done []report.Step
	for _, step := range steps {
		if err := (&act.Actor{Cluster: e.Cluster}).Do(ctx, step); err != nil {
			return done, err
		}
		e.progress(report.Progress{Step: &step.Step})
		done = append(done, step.Step)
	}
	for _, step := range done {
		err = cmp.Or(err, kube.AwaitEstablished(ctx, e.Cluster, kube.Named(kube.CRD, "", step.Object.Name)))
	}
	return done, err
}
