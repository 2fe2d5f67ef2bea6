package judge

import (
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Report is Judge for a pass that changes nothing. What the plan would do becomes findings, and so do the others.
func Report(
	state plan.State, want *desire.Desired, seen *observe.Observed, next plan.Plan, health *prove.Health, others []addon.Finding,
) Status {
	s := Judge(state, want, seen, next, health)
	undone := outstanding(want, seen, next)
	for _, finding := range undone {
		if finding.Code == addon.Drifted && (finding.Object.Kind == "Release" || finding.Object.Kind == kube.Namespace.Kind) {
			// That one cause stands for every object that is missing.
			s.Addon.Findings = slices.DeleteFunc(s.Addon.Findings, hasCode(addon.Drifted))
		}
		said := func(f addon.Finding) bool { return f.Code == finding.Code && f.Object == finding.Object }
		if !slices.ContainsFunc(s.Addon.Findings, said) {
			s.Add(finding)
		}
	}
	s.Add(slices.DeleteFunc(slices.Clone(others), func(f addon.Finding) bool {
		return slices.ContainsFunc(s.Addon.Findings, hasCode(f.Code))
	})...)
	if len(seen.Unread) > 0 {
		s.Addon.Skipped = []addon.Skipped{{Code: addon.Drifted, Why: seen.Unread[0]}}
	}
	switch ready := s.Addon.Phase == v1alpha1.PhaseReady; {
	case ready && addon.HasError(s.Addon.Findings), s.Addon.Phase == v1alpha1.PhaseProgressing && addon.HasError(undone):
		s.Addon.Phase = v1alpha1.PhaseDegraded
	case ready && slices.ContainsFunc(undone, hasCode(addon.ChangePending)):
		s.Addon.Phase = v1alpha1.PhaseProgressing
	}
	return s
}

func hasCode(code addon.Code) func(addon.Finding) bool {
	return func(f addon.Finding) bool { return f.Code == code }
}

// outstanding lists what no pass has done yet.
func outstanding(want *desire.Desired, seen *observe.Observed, next plan.Plan) []addon.Finding {
	var findings []addon.Finding
	switch change := slices.IndexFunc(next.Steps, changesRelease); {
	case seen.Namespace.Missing && seen.Record.Applied != nil:
		namespace := kube.Named(kube.Namespace, "", want.Set.Namespace())
		findings = append(findings, drifted(addon.Error, namespace.ObjectRef, "it was deleted, with all that ran in it"))
	case seen.Record.Progress != nil && next.Waiting != "":
		findings = append(findings, addon.Finding{
			Code: addon.ChangePending, Severity: addon.Warning, Object: desire.AddonRef(seen.Def), Message: next.Waiting,
		})
	case change < 0:
		findings = slices.Concat(missing(want, seen), changed(want, seen, next), closedGate(want, seen))
	case next.Steps[change].Action == report.Install && seen.Record.Applied != nil && seen.Record.Pending == 0:
		findings = append(findings, drifted(addon.Error, next.Steps[change].Object, next.Steps[change].Reason))
	default:
		findings = append(findings, addon.Finding{
			Code: addon.ChangePending, Severity: addon.Warning, Object: desire.AddonRef(seen.Def),
			Message: "no pass has done this yet: " + next.Steps[change].Reason,
		})
	}
	verb := map[desire.Mode]string{desire.Managed: "reconcile", desire.Paused: "resume", desire.Unmanaged: "enable"}[want.Mode]
	for i := range findings {
		findings[i].Remedy = "addonctl " + verb + " " + shell.Quote(seen.Def.Name)
	}
	return findings
}

func drifted(severity addon.Severity, ref addon.ObjectRef, message string) addon.Finding {
	return addon.Finding{Code: addon.Drifted, Severity: severity, Object: ref, Message: message}
}

// missing leaves a Deployment to its rollout, and the certificate's Secret to the certificate.
func missing(want *desire.Desired, seen *observe.Observed) []addon.Finding {
	var findings []addon.Finding
	for _, id := range seen.Missing {
		o := want.Set.Find(id.ObjectRef)
		expected := o != nil && !kube.Is(o, kube.Deployment) && !desire.Expires(o) && (desire.WaitsFor(o) == "" || seen.Record.GateOpen)
		if expected && want.Installed == want.Set {
			findings = append(findings, drifted(addon.Error, id.ObjectRef, "it was deleted"))
		}
	}
	return findings
}

func changed(want *desire.Desired, seen *observe.Observed, next plan.Plan) []addon.Finding {
	var findings []addon.Finding
	for _, id := range want.IDs() {
		// No plan repairs these before a proof.
		found, differs := seen.Drifts[id.ObjectRef]
		if differs && seen.Record.GateOpen && desire.WaitsFor(found.Repaired) != "" {
			findings = append(findings, drifted(addon.Error, id.ObjectRef, phrase.Some(found.Fields)+" changed"))
		}
	}
	for _, step := range next.Steps {
		switch _, restarts := step.Op.(plan.Restart); {
		case restarts, step.Action != report.Repair && step.Action != report.Adopt && step.Action != report.Replace:
		case step.Object.Kind != kube.Deployment.Kind && step.Object.Kind != kube.PodDisruptionBudget.Kind:
			findings = append(findings, drifted(addon.Error, step.Object, step.Reason))
		case seen.Live[step.Object] != nil:
			// The rollout and the proofs say whether a changed workload still works.
			findings = append(findings, drifted(addon.Warning, step.Object, step.Reason))
		}
	}
	return findings
}

func changesRelease(step plan.Step) bool {
	return slices.Contains([]report.Action{report.Install, report.Upgrade, report.RollBack, report.Uninstall}, step.Action)
}
