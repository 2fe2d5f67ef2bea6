package pass

import (
	"context"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/preflight"
	"addonctl.dev/addonctl/lifecycle/internal/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// preflight turns what would stop the plan halfway into blockers.
func (k *worker) preflight(ctx context.Context) error {
	w, key := k.world, "off"
	if w.Goal.Set != nil {
		key = object.Digest(w.Goal.Set.Digest, w.TakeOver != nil)
	}
	if !k.plan.Runnable() || len(k.plan.Blockers) > 0 || key == k.checked || !k.worthChecking() {
		return nil
	}
	denied, refused, err := k.check(ctx)
	switch {
	case err != nil:
		return err
	case len(denied) > 0 && k.unattended:
		refused = []addon.Finding{k.lackOfRights("it may not: " + denied.String())}
	case len(denied) > 0:
		refused = []addon.Finding{denied.Finding(goal.Ref(k.def))} // A dry run without the rights only repeats them.
	case len(refused) == 0:
		k.checked = key
		return nil
	case w.Goal.Write == nil && k.request.Refused == nil && w.Record.Applied != nil && !w.Record.Installed().Same(w.Goal.Target):
		// The Addon asks for what cannot be, and what runs must still be maintained.
		k.request.Refused = &record.Rejection{Target: *w.Goal.Target, Cause: refused[0]}
		return k.prepare(ctx)
	}
	k.plan = plan.Plan{Blockers: refused, Findings: k.plan.Findings}
	return nil
}

// worthChecking is false where a refusal changes nothing: for the manager's repairs, and on the way back from a failure.
func (k *worker) worthChecking() bool {
	has := func(actions ...report.Action) bool {
		return slices.ContainsFunc(k.plan.Steps, func(s plan.Step) bool { return slices.Contains(actions, s.Action) })
	}
	undoing := k.world.TakeOver != nil && k.world.TakeOver.Failure != nil
	return !undoing && !has(report.RollBack) && (!k.unattended || has(report.Install, report.Upgrade, report.BackUp))
}

func (k *worker) check(ctx context.Context) (denied preflight.Denied, refused []addon.Finding, err error) {
	w := k.world
	var needs preflight.Needs
	needs.AddPass(k.def)
	needs.AddSteps(w.Addon != nil, k.plan.Steps)
	if w.Goal.Set != nil && !k.request.NoWait {
		needs.AddProofs(w.Goal.Set)
		needs.AddSteps(w.Addon != nil, plan.Predict(w, k.plan).Steps)
	}
	if k.request.Change != nil && w.Addon == nil {
		api, err := k.env.planAPI(ctx)
		if err != nil {
			return nil, nil, err
		}
		if needs.AddSteps(false, api); len(api) > 0 {
			needs.Add(cluster.Addon, "", k.def.Name, "patch")
		}
	}
	if denied, err = needs.Missing(ctx, k.env.Cluster); len(denied) > 0 || err != nil || w.Goal.Set == nil {
		return denied, nil, err
	}
	refused, err = preflight.DryRun(ctx, k.env.Cluster, w, k.plan.Steps)
	return nil, refused, err
}
