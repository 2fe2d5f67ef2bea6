package pass

import (
	"context"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/lease"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/summary"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Report proves an add-on afresh and changes nothing. What the caller may not read or prove is said, and is no failure.
func (e *Env) Report(ctx context.Context, def *addon.Definition) (report.Addon, error) {
	k := e.newWorker(def, goal.Request{NoWait: true})
	k.observer.Lenient = true
	if err := k.look(ctx); err != nil {
		return report.Addon{}, err
	}
	w := k.world
	health, err := k.examineOnce(ctx)
	if err != nil {
		return report.Addon{}, err
	}
	s := summary.Of(w, k.plan, health)
	outstanding := summary.Outstanding(w, k.plan)
	s.AddOutstanding(outstanding)
	s.Add(k.managersComplaints(ctx)...)
	if health != nil && !slices.ContainsFunc(health.Faults, func(f prove.Fault) bool { return f.Proof == "" }) {
		checked := k.explain(ctx, health.Proofs)
		s.Addon.Skipped = checked.Skipped
		s.Add(slices.DeleteFunc(slices.Clone(checked.Findings), func(f addon.Finding) bool {
			return slices.ContainsFunc(s.Addon.Findings, func(known addon.Finding) bool { return known.Code == f.Code })
		})...)
	}
	if len(w.Unread) > 0 {
		s.Addon.Skipped = append(s.Addon.Skipped, addon.Skipped{Code: addon.Drifted, Why: w.Unread[0]})
	}
	pending := slices.ContainsFunc(outstanding, func(f addon.Finding) bool { return f.Code == addon.ChangePending })
	switch phase := &s.Addon.Phase; {
	case *phase == v1alpha1.PhaseReady && addon.HasError(s.Addon.Findings), *phase == v1alpha1.PhaseProgressing && addon.HasError(outstanding):
		*phase = v1alpha1.PhaseDegraded
	case *phase == v1alpha1.PhaseReady && pending:
		*phase = v1alpha1.PhaseProgressing
	}
	return s.Addon, nil
}

// managersComplaints are what only the manager knows: what it may not do. They end with the manager.
func (k *worker) managersComplaints(ctx context.Context) []addon.Finding {
	if k.world.Addon == nil {
		return nil
	}
	complaints := slices.DeleteFunc(slices.Clone(k.world.Addon.Status.Findings), func(f addon.Finding) bool { return f.Code != addon.ManagerLacksRights })
	if len(complaints) > 0 {
		if leader, err := lease.Leader(ctx, k.env.Cluster); leader == "" && err == nil {
			return nil
		}
	}
	return complaints
}

// examineOnce proves what is installed. With one look, no fault can be told from a lost probe.
func (k *worker) examineOnce(ctx context.Context) (*prove.Health, error) {
	installed := k.world.Record.Installed()
	if installed == nil || k.world.Record.Accepted.Off() {
		return nil, nil
	}
	set := k.world.Goal.Set
	if !installed.Same(k.world.Goal.Target) {
		var err error
		if set, err = k.observer.Render(ctx, *installed); err != nil {
			return nil, err
		}
	}
	health, err := prove.Examine(ctx, k.env.Cluster, set, k.proofOptions())
	for i, fault := range health.Faults {
		health.Faults[i].Age = prove.Lasting
		if fault.Kind == prove.Diagnosed && (fault.Proof == "" || fault.Patience == 0) {
			health.Faults[i].Age = prove.Final
		}
	}
	return &health, err
}
