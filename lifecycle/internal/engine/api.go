package engine

import (
	"context"

	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/report"
)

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
