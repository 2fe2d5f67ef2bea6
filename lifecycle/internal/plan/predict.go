package plan

import (
	"maps"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Proof is the step in which a pass waits for the add-on to work.
func Proof(def *addon.Definition) report.Step {
	return report.Step{Addon: def.Name, Action: report.Prove, Object: desire.AddonRef(def), Reason: "wait until it works"}
}

// Predict plans what follows a plan if every proof passes, for a dry run.
func Predict(want *desire.Desired, seen *observe.Observed, first Plan) Plan {
	if want.Set == nil || want.Mode != desire.Managed || len(first.Blockers) > 0 || first.Waiting != "" || first.Record.Applied == nil {
		return Plan{}
	}
	installed, after := *want, seen.WithRecord(record.Stored{Record: first.Record})
	installed.Installed, after.Live = want.Set, maps.Clone(seen.Live)
	for _, step := range first.Steps {
		if _, deletes := step.Op.(Delete); deletes {
			delete(after.Live, step.Object)
		}
	}
	var health prove.Health
	for _, proof := range want.Def.Proofs {
		health.Proofs = append(health.Proofs, report.Proof{Name: proof.Name, Verdict: addon.Passed})
	}
	return Conclude(Proving, &installed, after, Evidence{Health: health})
}
