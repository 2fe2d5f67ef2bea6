package plan

import (
	"maps"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Proof is the step in which a pass waits for the add-on to work.
func Proof(def *addon.Definition) report.Step {
	return report.Step{Addon: def.Name, Action: report.Prove, Object: goal.Ref(def), Reason: "wait until it works"}
}

// Predict plans what follows a plan if every proof passes, for a dry run.
func Predict(w *observe.World, first Plan) Plan {
	if w.Goal.Set == nil || w.Goal.Frozen || len(first.Blockers) > 0 || first.Waiting != "" {
		return Plan{}
	}
	after := *w
	after.Record, after.Stored = first.Record, &record.Stored{Record: first.Record}
	after.Rebuilt = ""
	after.Request, after.Live = w.Request.Stored(), maps.Clone(w.Live)
	for _, step := range first.Steps {
		switch op := step.Op.(type) {
		case Delete:
			delete(after.Live, step.Object)
		case Create:
			after.Live[step.Object] = op.Object
		}
	}
	var health prove.Health
	for _, proof := range w.Def.Proofs {
		health.Proofs = append(health.Proofs, report.Proof{Name: proof.Name, Verdict: addon.Passed})
	}
	return Conclude(&after, Evidence{Health: health, Settled: true})
}
