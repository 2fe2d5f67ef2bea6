package pass

import (
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/certs"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/summary"
	"addonctl.dev/addonctl/lifecycle/report"
)

// predict fills in the result of a dry run: the steps that the real run takes if every proof passes.
func (e *Env) predict(ctx context.Context, result *report.Result, workers []*worker, later []Job, writesSpec bool) error {
	if writesSpec {
		api, err := e.planAPI(ctx)
		if err != nil {
			return err
		}
		addSteps(result, shown(api))
	}
	dependents, err := e.prepareAll(ctx, later, time.Now())
	if err != nil {
		return err
	}
	for _, k := range slices.Concat(workers, named(dependents, later)) {
		k.predict(result)
	}
	return nil
}

func (k *worker) predict(result *report.Result) {
	w, first := k.world, k.plan
	addSteps(result, shown(first.Steps))
	after := *w
	if len(first.Blockers) == 0 {
		after.Record = first.Record
	}
	if w.Goal.Set != nil && !w.Goal.Frozen && !k.request.NoWait && len(first.Blockers) == 0 && first.Waiting == "" {
		then := plan.Predict(w, first)
		if len(shown(first.Steps)) > 0 {
			result.Steps = append(result.Steps, plan.Proof(k.def))
		}
		addSteps(result, shown(then.Steps))
		after.Record.GateOpen = then.Record.GateOpen
		first.Findings = append(first.Findings, then.Findings...)
	}
	after.PodsRemain, after.Certificate, first.Steps = false, certs.Decision{}, nil
	s := summary.Of(&after, first, nil)
	result.Addons, result.Succeeded = append(result.Addons, s.Addon), result.Succeeded && !s.Failed()
	if w.Goal.Managed && s.Addon.Phase != v1alpha1.PhaseBlocked {
		result.Documents = append(result.Documents, plan.Document(k.def, intent.Spec{}.Over(w.Goal.Accepted)))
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
