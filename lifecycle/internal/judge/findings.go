package judge

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/desire/certs"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
)

// lossShown is how long a deleted CRD stays in the findings: over a long weekend.
const lossShown = 7 * 24 * time.Hour

// fromRecord lists what the record says a user should know, unless it is said already.
func fromRecord(seen *observe.Observed, said []addon.Finding) []addon.Finding {
	var findings []addon.Finding
	name, ref, r := shell.Quote(seen.Def.Name), desire.AddonRef(seen.Def), seen.Record
	add := func(code addon.Code, severity addon.Severity, message, remedy string) {
		if !slices.ContainsFunc(said, func(f addon.Finding) bool { return f.Code == code }) {
			findings = append(findings, addon.Finding{Code: code, Severity: severity, Object: ref, Message: message, Remedy: remedy})
		}
	}
	if r.Rejected != nil && r.Applied == nil {
		cause := r.Rejected.Cause
		add(addon.TakeOverUndone, addon.Error,
			fmt.Sprintf("the take-over failed, and the old install was put back (%s, %s): %s", cause.Code, cause.Object, cause.Message),
			"cure that, and add --unset KEY for a setting that caused it, since the Addon keeps it: addonctl enable "+name+" --take-over\n"+
				"or, from Git, correct spec.values, and put the new status.takeOver.id into the annotation")
	}
	switch {
	case r.Held == nil:
	case r.Held.Code == addon.DuplicateInstall:
		add(addon.EvictionsHeld, addon.Warning, "evictions are held, since "+r.Held.Message,
			"remove that install or take it over, then: addonctl reconcile "+name)
	default:
		add(addon.EvictionsHeld, addon.Warning, "evictions are held, since evicted pods would come back unchanged: "+r.Held.Message,
			"any pass that proves the webhook ends this: addonctl reconcile "+name)
	}
	if pause := r.Pause; pause != nil {
		by := fmt.Sprintf("by %s since %s", pause.By, pause.Since.UTC().Format(time.RFC3339))
		if pause.Repair {
			add(addon.Paused, addon.Warning, "all repair is paused, "+by, "addonctl resume "+name)
		}
		if pause.Evictions {
			add(addon.EvictionsPaused, addon.Warning, "evictions are paused, "+by, "addonctl resume "+name)
		}
	}
	if applied := r.Applied; applied != nil && seen.Def.BuiltIn() {
		pins := values.ImagePins(applied.Spec.Values)
		for _, key := range slices.Sorted(maps.Keys(pins)) {
			if !strings.Contains(pins[key], applied.Version) {
				add(addon.ImagePinned, addon.Info,
					fmt.Sprintf("%s is %s, so what runs may not be %s %s", key, pins[key], seen.Def.Title, applied.Version),
					"addonctl update "+name+" --unset "+shell.Quote(key))
			}
		}
	}
	if pin := r.Accepted.Version; r.Applied != nil && pin != "" && pin != addon.AutoVersion {
		add(addon.VersionPinned, addon.Info, fmt.Sprintf("its version is pinned to %q, so it follows no cluster upgrade beyond that", pin),
			"addonctl update "+name+" --version "+addon.AutoVersion)
	}
	if seen.Kubernetes.Mixed {
		add(addon.ControlPlaneMixed, addon.Info,
			"the API servers answer with different versions, so the add-on stays fitted to Kubernetes "+seen.Kubernetes.Settled.String(),
			"finish the control plane's upgrade; the next pass then follows it")
	}
	for _, crd := range slices.Sorted(maps.Keys(r.LostCRDs)) {
		if at := r.LostCRDs[crd]; seen.Now.Sub(at) < lossShown {
			ref = addon.ObjectRef{Kind: kube.CRD.Kind, Name: crd}
			message, remedy := lostCRD(at.UTC().Format(time.RFC3339), r.SavedObjects[crd])
			add(addon.CRDRecreated, addon.Warning, message, remedy)
		}
	}
	return findings
}

// lostCRD words the loss of a CRD. backup is empty unless its objects were saved.
func lostCRD(at, backup string) (message, remedy string) {
	if backup == "" {
		return "someone deleted this CRD, and every object of it went too; that was noticed at " + at,
			"apply those objects again from your own copies"
	}
	return "someone deleted this CRD at " + at + ", as uninstalling a chart does, and the add-on's finalizer held its objects; " +
		"they were saved, and then went with it", "addonctl backup restore " + shell.Quote(backup)
}

// certificate reports one that is of no use, or that nothing has renewed in time.
func certificate(want *desire.Desired, seen *observe.Observed) []addon.Finding {
	if trouble := want.Set.IssuerTrouble(seen.Live, seen.Now); len(trouble) > 0 {
		return trouble
	}
	c, name := want.Certificate, shell.Quote(seen.Def.Name)
	if seen.Record.Applied == nil || c.Reason == "" || !slices.Contains(seen.Record.Objects, want.Set.SecretID()) {
		return nil
	}
	finding := addon.Finding{Object: want.Set.SecretID().ObjectRef, Remedy: "addonctl reconcile " + name}
	switch {
	case c.Problem != nil:
		finding.Code, finding.Severity = addon.CertificateInvalid, addon.Error
		finding.Message = "the certificate is of no use: " + c.Problem.Error()
	case seen.Now.Sub(c.Due) > c.Expires.Sub(seen.Now)/10 && c.Rotating:
		finding.Code, finding.Severity = addon.CertificateExpiring, addon.Warning
		finding.Message = "no pass has renewed the certificate, which expires at " + c.Expires.UTC().Format(time.RFC3339)
	default:
		return nil
	}
	if want.Mode == desire.Unmanaged {
		finding.Remedy = "addonctl enable " + name
	} else if seen.Record.RepairPaused() && c.Problem != nil && !errors.Is(c.Problem, certs.ErrExpired) {
		finding.Remedy = "nothing is repaired during the pause: addonctl resume " + name
	}
	return []addon.Finding{finding}
}

// closedGate says that evictions wait for a first proof.
func closedGate(want *desire.Desired, seen *observe.Observed) []addon.Finding {
	r := seen.Record
	paused := r.EvictionsPaused() || r.RepairPaused()
	if want.Set == nil || len(want.Set.Gated) == 0 || r.Applied == nil || r.GateOpen || r.Held != nil || paused {
		return nil
	}
	return []addon.Finding{{
		Code: addon.ChangePending, Severity: addon.Warning, Object: desire.AddonRef(seen.Def),
		Message: "no pass has seen the webhook work yet, so nothing may be evicted", Remedy: "addonctl reconcile " + shell.Quote(seen.Def.Name),
	}}
}

// ofDeclared says what Ready means without a proof, and why a change that has failed is not taken back.
func ofDeclared(seen *observe.Observed, stalled bool) []addon.Finding {
	var findings []addon.Finding
	r, name := seen.Record, shell.Quote(seen.Def.Name)
	if seen.Def.BuiltIn() || r.Applied == nil {
		return nil
	}
	if len(seen.Def.Proofs) == 0 && seen.Def.Flaw == "" {
		findings = append(findings, addon.Finding{
			Code: addon.NoProof, Severity: addon.Info, Object: desire.AddonRef(seen.Def),
			Message: "no proof is declared, so Ready says only that its objects are current and its webhooks and APIs have pods behind them",
			Remedy:  "add proofs to the AddonDefinition " + name,
		})
	}
	if stalled && r.Proven != nil && !r.Proven.Same(r.Installed()) && r.Barrier.Bars(r.Proven.Version, r.Proven.Frozen.Chart) {
		findings = append(findings, addon.Finding{
			Code: addon.RollbackUnsafe, Severity: addon.Error, Object: desire.AddonRef(seen.Def),
			Message: fmt.Sprintf("the change is not taken back to %s, since %s", r.Proven.Version, r.Barrier.Reason),
			Remedy:  "cure the fault and go forward, or if the older chart can work with that: addonctl rollback " + name + " --force",
		})
	}
	return findings
}
