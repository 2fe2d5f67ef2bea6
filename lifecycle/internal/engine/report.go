package engine

import (
	"context"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Report proves an add-on afresh and changes nothing. What the caller may not read or prove is said, and is no failure.
func (e *Engine) Report(ctx context.Context, def *addon.Definition) (report.Addon, error) {
	r := e.NewReconciler(def, Policy{Caller: Viewer, NoProof: true})
	p, err := r.observe(ctx, desire.Request{}, nil)
	if err != nil {
		return report.Addon{}, err
	}
	health, err := r.proveReadOnly(ctx, p)
	if err != nil {
		return report.Addon{}, err
	}
	var checked addon.Report
	if health != nil && !slices.ContainsFunc(health.Faults, func(f prove.Fault) bool { return f.Proof == "" }) {
		checked = r.explain(ctx, p.want.Installed.Namespace(), health.Proofs)
	}
	others := slices.Concat(e.managerFindings(ctx, p.seen.Addon), checked.Findings)
	state := judge.Report(p.state, p.want, p.seen, p.plan, health, others).Addon
	state.Skipped = slices.Concat(checked.Skipped, state.Skipped)
	return state, nil
}

// managerFindings are what only the manager knows: what it may not do. They end with the manager.
func (e *Engine) managerFindings(ctx context.Context, a *v1alpha1.Addon) []addon.Finding {
	if a == nil {
		return nil
	}
	findings := slices.DeleteFunc(slices.Clone(a.Status.Findings), func(f addon.Finding) bool { return f.Code != addon.ManagerLacksRights })
	if len(findings) > 0 {
		if leader, err := kube.Leader(ctx, e.Cluster); leader == "" && err == nil {
			return nil
		}
	}
	return findings
}
