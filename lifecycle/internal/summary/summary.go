// Package summary says, without I/O, where an add-on stands: its phase, its findings and its Addon's status.
package summary

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/certs"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Summary is where an add-on stands.
type Summary struct {
	Addon report.Addon
	// Stalled says that nothing gets better until a person acts.
	Stalled bool
	// Waiting says what may still change by itself. It is empty when a pass has nothing left to wait for.
	Waiting string
	// Probing says that a proof has only just failed, and that the next one decides on the gate.
	Probing bool
}

// Failed reports whether the add-on is not what it was asked to be.
func (s Summary) Failed() bool { return s.Stalled || addon.HasError(s.Addon.Findings) }

// Of sums up a world, the plan for it, and its health, which is nil when no proof ran.
func Of(w *observe.World, p plan.Plan, health *prove.Health) Summary {
	s := Summary{Addon: describe(w), Stalled: len(p.Blockers) > 0 || w.Goal.Stall != nil}
	findings := slices.Clone(p.Blockers)
	if w.Goal.Stall != nil {
		findings = append(findings, *w.Goal.Stall)
	}
	s.Waiting = waitingFor(w, p)
	s.Addon.Phase = v1alpha1.PhaseProgressing
	switch {
	case health != nil:
		findings = append(findings, s.judge(w, *health)...)
	case w.Goal.Set == nil && s.Waiting == "":
		s.Addon.Phase = v1alpha1.PhaseDisabled
	}
	switch {
	case len(p.Blockers) > 0:
		s.Addon.Phase, s.Waiting = v1alpha1.PhaseBlocked, ""
	case w.Goal.Stall != nil && w.Goal.Stall.Code == addon.ChangeRolledBack:
		s.Addon.Phase = v1alpha1.PhaseDegraded
	case w.Goal.Stall != nil:
		s.Addon.Phase = v1alpha1.PhaseBlocked
	}
	if health != nil && w.Record.GateOpen && w.Goal.Set != nil {
		s.awaitSecondProbe(w.Goal.Set, *health)
	}
	if p.Waiting != "" && w.Goal.Stall == nil && len(p.Blockers) == 0 {
		// What fails meanwhile may heal once the wait is over.
		s.Stalled, s.Waiting = false, p.Waiting
	}
	s.Add(slices.Concat(standing(w, findings), findings, p.Findings, certificate(w), gate(w, health))...)
	for i, finding := range s.Addon.Findings {
		if w.Record.RepairPaused() && (finding.Code == addon.Drifted || finding.Code == addon.WebhookMissing || finding.Code == addon.EvictionsHeld) {
			s.Addon.Findings[i].Remedy = "nothing is repaired during the pause: addonctl resume " + shell.Quote(w.Def.Name)
		}
	}
	return s
}

// awaitSecondProbe keeps a pass going, whatever else has failed, until it knows whether to close the gate.
func (s *Summary) awaitSecondProbe(set *desired.Set, health prove.Health) {
	for _, fault := range health.Faults {
		gates := slices.ContainsFunc(set.Gated, func(o *object.Object) bool { return desired.WaitsFor(o) == fault.Proof })
		if gates && fault.Age == prove.New && fault.Conclusive() {
			s.Probing, s.Waiting = true, cmp.Or(s.Waiting, fault.Message)
		}
	}
}

// Add adds findings that are not there yet, and keeps the gravest first.
func (s *Summary) Add(findings ...addon.Finding) {
	for _, finding := range findings {
		if !slices.Contains(s.Addon.Findings, finding) {
			s.Addon.Findings = append(s.Addon.Findings, finding)
		}
	}
	order := []addon.Severity{addon.Error, addon.Warning, addon.Info}
	slices.SortStableFunc(s.Addon.Findings, func(a, b addon.Finding) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
}

func describe(w *observe.World) report.Addon {
	spec := intent.Spec{}.Over(w.Record.Accepted)
	a := report.Addon{
		Name: w.Def.Name, Enabled: spec.On() || w.Goal.Accepted.On() && w.Addon != nil, Managed: w.Goal.Managed && (w.Addon != nil || spec.On()),
		Paused: w.Record.RepairPaused(), EvictionsPaused: w.Record.EvictionsPaused(), EvictionsHeld: w.Record.Held != nil,
		Values: spec.Values, Components: []report.Component{}, Findings: []addon.Finding{},
	}
	if applied := w.Record.Applied; applied != nil {
		a.Version, a.Namespace = applied.Version, applied.Spec.Namespace
	}
	if expires := w.Certificate.Expires; !expires.IsZero() && w.Record.Applied != nil {
		a.CertificateExpires = &expires
	}
	return a
}

func waitingFor(w *observe.World, p plan.Plan) string {
	switch {
	case p.Waiting != "":
		return p.Waiting
	case len(p.Steps) > 0 && p.Steps[0].Action == report.Wait:
		return "the pods of " + p.Steps[0].Object.String() + " are stopping"
	case w.Goal.Set == nil && w.PodsRemain && w.Goal.Accepted.Off() && !w.Request.NoWait:
		return "its pods are stopping"
	case w.Kubernetes.Settling() && !w.Goal.Frozen:
		return "the control plane is settling on Kubernetes " + w.Kubernetes.Seen.String()
	}
	return ""
}

// judge sets the phase from the proofs, and returns the faults that are worth showing.
func (s *Summary) judge(w *observe.World, health prove.Health) []addon.Finding {
	s.Addon.Components, s.Addon.Proofs = health.Components, health.Proofs
	workedBefore := w.Record.Proven.Same(w.Record.Installed())
	findings := slices.Clone(health.Skipped)
	var rolling, failing string
	degraded, works := false, true
	final := slices.ContainsFunc(health.Faults, func(f prove.Fault) bool { return f.Age == prove.Final })
	for _, fault := range health.Faults {
		if fault.Kind == prove.Surging && workedBefore {
			// Every pod that is wanted works, as when they are replaced for a new certificate.
			rolling = cmp.Or(rolling, "the "+fault.Component+" pods are being replaced")
			continue
		}
		lasts := workedBefore && fault.Age > prove.New
		degraded, works = degraded || lasts && fault.Kind != prove.Short, false
		switch {
		case fault.Kind == prove.Consequence, final && fault.Age < prove.Final && (fault.Rolling() || fault.Component == "" || !lasts):
		case fault.Rolling():
			findings, rolling = append(findings, fault.Finding), cmp.Or(rolling, fault.Message)
		default:
			findings, failing = append(findings, fault.Finding), cmp.Or(failing, fault.Message)
		}
	}
	if !works && !addon.HasError(findings) {
		// Nothing else explains a proof that fails while pods are replaced.
		i := slices.IndexFunc(health.Faults, func(f prove.Fault) bool { return f.Kind == prove.Consequence })
		findings = append(findings, health.Faults[max(i, 0)].Finding)
	}
	switch {
	case final:
		s.Addon.Phase, s.Stalled, s.Waiting = v1alpha1.PhaseDegraded, true, ""
		return findings
	case degraded:
		s.Addon.Phase = v1alpha1.PhaseDegraded
	case works && s.Waiting == "" && (len(health.Skipped) == 0 || workedBefore):
		s.Addon.Phase = v1alpha1.PhaseReady
	}
	s.Waiting = cmp.Or(s.Waiting, rolling, failing)
	if s.Waiting == "" && w.Certificate.Rotating && w.Goal.Managed {
		s.Waiting = "its certificate is being renewed"
	}
	return findings
}

// certificate reports one that is of no use, or that nothing has renewed in time.
func certificate(w *observe.World) []addon.Finding {
	c, name := w.Certificate, shell.Quote(w.Def.Name)
	if w.Record.Applied == nil || c.Reason == "" || !slices.Contains(w.Record.Objects, w.Goal.Set.SecretID()) {
		return nil
	}
	finding := addon.Finding{Object: w.Goal.Set.SecretID().ObjectRef, Remedy: "addonctl reconcile " + name}
	switch {
	case c.Problem != nil:
		finding.Code, finding.Severity, finding.Message = addon.CertificateInvalid, addon.Error, "the certificate is of no use: "+c.Problem.Error()
	case w.Now.Sub(c.Due) > c.Expires.Sub(w.Now)/10 && c.Rotating:
		finding.Code, finding.Severity = addon.CertificateExpiring, addon.Warning
		finding.Message = "no pass has renewed the certificate, which expires at " + c.Expires.UTC().Format(time.RFC3339)
	default:
		return nil
	}
	if !w.Goal.Managed {
		finding.Remedy = "addonctl enable " + name
	} else if w.Record.RepairPaused() && c.Problem != nil && !errors.Is(c.Problem, certs.ErrExpired) {
		finding.Remedy = "nothing is repaired during the pause: addonctl resume " + name
	}
	return []addon.Finding{finding}
}

// gate says that evictions wait for a proof that this pass has not given.
func gate(w *observe.World, health *prove.Health) []addon.Finding {
	r := w.Record
	if health != nil || w.Goal.Set == nil || len(w.Goal.Set.Gated) == 0 || r.Applied == nil || r.GateOpen || r.Held != nil || r.EvictionsPaused() {
		return nil
	}
	return []addon.Finding{unproven(w)}
}

func unproven(w *observe.World) addon.Finding {
	return addon.Finding{
		Code: addon.ChangePending, Severity: addon.Warning, Object: goal.Ref(w.Def),
		Message: "no pass has seen the webhook work yet, so nothing may be evicted", Remedy: "addonctl reconcile " + shell.Quote(w.Def.Name),
	}
}
