package summary

import (
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Outstanding turns the steps that nobody has taken yet into findings, for a report that changes nothing.
func Outstanding(w *observe.World, p plan.Plan) []addon.Finding {
	remedy := "addonctl reconcile " + shell.Quote(w.Def.Name)
	if w.Record.RepairPaused() {
		remedy = "addonctl resume " + shell.Quote(w.Def.Name)
	} else if !w.Goal.Managed {
		remedy = "addonctl enable " + shell.Quote(w.Def.Name)
	}
	var findings []addon.Finding
	add := func(code addon.Code, severity addon.Severity, ref addon.ObjectRef, message string) {
		findings = append(findings, addon.Finding{Code: code, Severity: severity, Object: ref, Message: message, Remedy: remedy})
	}
	if w.NamespaceMissing && w.Record.Applied != nil {
		add(addon.Drifted, addon.Error, addon.ObjectRef{Kind: cluster.Namespace.Kind, Name: w.Goal.Set.Namespace()}, "it was deleted, with all that ran in it")
		return findings
	}
	if i := slices.IndexFunc(p.Steps, changesRelease); i >= 0 {
		if step := p.Steps[i]; step.Action == report.Install && w.Record.Applied != nil && w.Record.Pending == 0 {
			add(addon.Drifted, addon.Error, step.Object, step.Reason)
		} else {
			add(addon.ChangePending, addon.Warning, goal.Ref(w.Def), "no pass has done this yet: "+step.Reason)
		}
		return findings
	}
	for _, id := range w.Missing {
		// The rollout speaks of a Deployment, and the certificate of its Secret.
		want := w.Goal.Set.Find(id.ObjectRef)
		expected := want != nil && id.Kind != cluster.Deployment.Kind && (desired.WaitsFor(want) == "" || w.Record.GateOpen)
		if expected && w.Record.Installed().Same(w.Goal.Target) {
			add(addon.Drifted, addon.Error, id.ObjectRef, "it was deleted")
		}
	}
	for ref, drifted := range w.Drifts {
		if want := w.Goal.Set.Find(ref); want != nil && desired.WaitsFor(want) != "" && w.Record.GateOpen {
			add(addon.Drifted, addon.Error, ref, phrase.Some(drifted.Fields)+" changed")
		}
	}
	for _, step := range p.Steps {
		switch _, follows := step.Op.(plan.Restart); {
		case follows, step.Action != report.Repair && step.Action != report.Adopt && step.Action != report.Replace:
		case step.Object.Kind == cluster.Deployment.Kind || step.Object.Kind == cluster.PodDisruptionBudget.Kind:
			// The rollout and the proofs say whether a changed workload still works.
			if w.Live[step.Object] != nil {
				add(addon.Drifted, addon.Warning, step.Object, step.Reason)
			}
		default:
			add(addon.Drifted, addon.Error, step.Object, step.Reason)
		}
	}
	return append(findings, gate(w, nil)...)
}

// AddOutstanding adds what Outstanding found, so that one cause gives one finding.
func (s *Summary) AddOutstanding(findings []addon.Finding) {
	for _, finding := range findings {
		same := func(f addon.Finding) bool { return f.Code == finding.Code && f.Object == finding.Object }
		if finding.Code == addon.Drifted && (finding.Object.Kind == "Release" || finding.Object.Kind == cluster.Namespace.Kind) {
			s.Addon.Findings = slices.DeleteFunc(s.Addon.Findings, func(f addon.Finding) bool { return f.Code == addon.Drifted })
		}
		if !slices.ContainsFunc(s.Addon.Findings, same) {
			s.Add(finding)
		}
	}
}

func changesRelease(step plan.Step) bool {
	return slices.Contains([]report.Action{report.Install, report.Upgrade, report.RollBack, report.Uninstall}, step.Action)
}
