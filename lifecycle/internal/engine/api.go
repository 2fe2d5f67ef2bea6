package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/report"
)

// addAPI installs the CRD of the Addon resource, if the command writes an Addon.
func (e *Engine) addAPI(ctx context.Context, result *report.Result, tasks []*task, deadline time.Time) error {
	some := func(holds func(pass) bool) bool {
		return slices.ContainsFunc(tasks, func(t *task) bool { return t.failure == nil && holds(t.first) })
	}
	switch {
	case slices.ContainsFunc(tasks, func(t *task) bool { return t.Request.Definition != nil }):
		return e.addCRDs(ctx, result, tasks, deadline, desire.AddonCRDID, desire.DefinitionCRDID)
	case some(func(p pass) bool { return p.want.Write != nil }):
		return e.addCRDs(ctx, result, tasks, deadline, desire.AddonCRDID)
	case some(func(p pass) bool { return p.seen.Addon != nil && (p.plan.Runnable() || p.plan.Offer != nil) }):
		// An earlier addonctl's CRD would drop fields of the status. That is no reason to refuse a repair.
		if err := e.addCRDs(ctx, result, nil, deadline, desire.AddonCRDID); !apierrors.IsForbidden(err) {
			return err
		}
	}
	return nil
}

func (e *Engine) addCRDs(ctx context.Context, result *report.Result, tasks []*task, deadline time.Time, ids ...kube.ID) error {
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
