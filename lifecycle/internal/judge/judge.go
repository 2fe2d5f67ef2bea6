// Package judge says, without I/O, where an add-on stands. It is the only place that names a phase.
package judge

import (
	"cmp"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Status is where an add-on stands.
type Status struct {
	Addon report.Addon
	// Stalled says that nothing gets better until a person acts.
	Stalled bool
	// Waiting says what may still change by itself. It is empty when a pass has nothing left to wait for.
	Waiting string
	// Probing says that a proof has only just failed, and that the next one decides on the gate.
	Probing bool

	secrets desire.Secrets
	offer   *v1alpha1.TakeOver
}

// Failed reports whether the add-on is not what it was asked to be.
func (s Status) Failed() bool { return s.Stalled || addon.HasError(s.Addon.Findings) }

// Judge sums up a pass. next is what is left to do, and health is nil when no proof ran.
func Judge(state plan.State, want *desire.Desired, seen *observe.Observed, next plan.Plan, health *prove.Health) Status {
	found := summarize(seen, health)
	s := Status{Addon: describe(want, seen, health), Waiting: waitingFor(state, want, seen, next), secrets: want.Secrets()}
	s.Addon.Phase, s.offer = phase(state, want, found.condition, s.Waiting), next.Offer
	switch {
	case state == plan.Blocked:
		s.Stalled, s.Waiting = true, ""
	case found.condition == broken && next.Waiting == "":
		s.Stalled, s.Waiting = true, ""
	default:
		s.Stalled, s.Waiting = want.Stall != nil, cmp.Or(s.Waiting, found.waiting)
	}
	if s.Waiting == "" && !s.Stalled && health != nil && want.Certificate.Rotating && want.Mode != desire.Unmanaged {
		s.Waiting = "its certificate is being renewed"
	}
	if fault := firstLostProbe(want, seen, health); fault != nil {
		s.Probing, s.Waiting = true, cmp.Or(s.Waiting, fault.Message)
	}
	causes := slices.Clone(next.Blockers)
	if want.Stall != nil {
		causes = append(causes, *want.Stall)
	}
	causes = append(causes, found.findings...)
	s.Add(slices.Concat(fromRecord(seen, causes), causes, next.Findings, certificate(want, seen))...)
	if health == nil {
		s.Add(closedGate(want, seen)...)
	}
	s.Add(ofDeclared(seen, s.Stalled)...)
	s.Waiting = s.secrets.Text(s.Waiting)
	if seen.Record.RepairPaused() {
		s.pointToResume()
	}
	return s
}

func phase(state plan.State, want *desire.Desired, c condition, waiting string) v1alpha1.Phase {
	switch {
	case state == plan.Blocked, want.Stall != nil && !want.RolledBack():
		return v1alpha1.PhaseBlocked
	case want.RolledBack(), c == failing, c == broken:
		return v1alpha1.PhaseDegraded
	case state == plan.Absent && waiting == "":
		return v1alpha1.PhaseDisabled
	case c == working && waiting == "":
		return v1alpha1.PhaseReady
	}
	return v1alpha1.PhaseProgressing
}

// Failure is the status of an operation that was refused, or that could not end.
func Failure(name string, findings ...addon.Finding) Status {
	return Status{Stalled: true, Addon: report.Addon{
		Name: name, Phase: v1alpha1.PhaseBlocked, Values: map[string]any{}, Components: []report.Component{}, Findings: findings,
	}}
}

// Manager is the state of the manager's own install. health is nil when nothing waited for its pods.
func Manager(name string, set *desire.Set, health *prove.Health) report.Addon {
	a := report.Addon{Name: name, Phase: v1alpha1.PhaseDisabled, Values: map[string]any{}}
	a.Components, a.Findings = []report.Component{}, []addon.Finding{}
	if set == nil {
		return a
	}
	a.Enabled, a.Managed = true, true
	a.Version, a.Namespace, a.Values = set.Chart.AppVersion, set.Namespace(), set.Chart.Values
	switch {
	case health == nil:
		a.Phase = v1alpha1.PhaseProgressing
	case len(health.Faults) == 0:
		a.Phase, a.Components = v1alpha1.PhaseReady, health.Components
	default:
		a.Phase, a.Components = v1alpha1.PhaseDegraded, health.Components
		a.Findings = append(a.Findings, health.Faults[0].Finding)
	}
	return a
}

// Add adds findings that are not there yet, and keeps the gravest first.
func (s *Status) Add(findings ...addon.Finding) {
	for _, finding := range findings {
		finding = s.secrets.Finding(finding)
		if !slices.Contains(s.Addon.Findings, finding) {
			s.Addon.Findings = append(s.Addon.Findings, finding)
		}
	}
	slices.SortStableFunc(s.Addon.Findings, addon.BySeverity)
}

func (s *Status) pointToResume() {
	for i, finding := range s.Addon.Findings {
		if finding.Code == addon.Drifted || finding.Code == addon.WebhookMissing || finding.Code == addon.EvictionsHeld {
			s.Addon.Findings[i].Remedy = "nothing is repaired during the pause: addonctl resume " + shell.Quote(s.Addon.Name)
		}
	}
}

func describe(want *desire.Desired, seen *observe.Observed, health *prove.Health) report.Addon {
	r, hasAddon := seen.Record, seen.Addon != nil
	spec := record.Spec{}.Over(r.Accepted)
	a := report.Addon{
		Name: seen.Def.Name, Enabled: spec.On() || want.Accepted.On() && hasAddon,
		Managed: want.Mode != desire.Unmanaged && (hasAddon || spec.On()),
		Paused:  r.RepairPaused(), EvictionsPaused: r.EvictionsPaused(), EvictionsHeld: r.Held != nil,
		Values: want.Secrets().Values(spec.Values), Components: []report.Component{}, Findings: []addon.Finding{},
	}
	if r.Applied != nil {
		a.Version, a.Namespace = r.Applied.Version, r.Applied.Spec.Namespace
	}
	if expires := want.Certificate.Expires; !expires.IsZero() && r.Applied != nil {
		a.CertificateExpires = &expires
	}
	if health != nil {
		a.Components, a.Proofs = append(a.Components, health.Components...), slices.Clone(health.Proofs)
	}
	for i, component := range a.Components {
		a.Components[i].Image = want.Secrets().Text(component.Image)
	}
	for i, proof := range a.Proofs {
		a.Proofs[i].Detail = want.Secrets().Text(proof.Detail)
	}
	return a
}

func waitingFor(state plan.State, want *desire.Desired, seen *observe.Observed, next plan.Plan) string {
	switch {
	case next.Waiting != "":
		return next.Waiting
	case next.Awaited() != nil:
		return "the pods of " + next.Steps[0].Object.String() + " are starting"
	case len(next.Steps) > 0 && next.Steps[0].Action == report.Wait:
		return "the pods of " + next.Steps[0].Object.String() + " are stopping"
	case state == plan.Removing && seen.PodsRemain:
		return "its pods are stopping"
	case seen.Kubernetes.Settling() && want.Mode == desire.Managed:
		return "the control plane is settling on Kubernetes " + seen.Kubernetes.Seen.String()
	}
	return ""
}
