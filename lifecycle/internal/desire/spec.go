package desire

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

func (r *resolver) pause() error {
	asked := r.Request.Pause
	switch {
	case asked == nil:
	case !asked.Repair && !asked.Evictions:
		r.out.Pause = nil
	case r.Record.Applied == nil:
		return &report.InputError{Message: r.Def.Name + " is not enabled, so there is nothing to pause"}
	default:
		next := *cmp.Or(r.Record.Pause, asked)
		next.Repair, next.Evictions = next.Repair || asked.Repair, next.Evictions || asked.Evictions
		r.out.Pause = &next
	}
	return nil
}

// spec returns the Addon's spec as it is after the user's change.
func (r *resolver) spec() (record.Spec, error) {
	kept := r.Record.Accepted
	stored := cmp.Or(r.Spec, &record.Spec{})
	if r.Request.Change == nil {
		spec := *stored
		spec.Namespace = cmp.Or(r.staysIn(), spec.Namespace)
		return spec, nil
	}
	change := *r.Request.Change
	change.Namespace = cmp.Or(change.Namespace, r.staysIn())
	if r.Record.Applied == nil && r.Carried != nil {
		change.Defaults = r.Carried
	}
	if r.Spec == nil && kept.Enabled == nil && change.Enabled == nil {
		return kept, &report.InputError{Message: fmt.Sprintf(
			"%s was never enabled here, and changing its settings does not enable it; run: addonctl enable %s", r.Def.Name, shell.Quote(r.Def.Name))}
	}
	if r.Spec == nil && kept.Enabled != nil {
		stored = &kept
	}
	next := change.Apply(r.inForce(*stored, change), kept)
	if dropped := record.Changed(change.Apply(*stored, kept).Over(kept), next.Over(kept)); len(dropped) > 0 {
		r.note(addon.ChangeRolledBack, addon.Warning,
			"the change of "+strings.Join(dropped, ", ")+" that was rolled back is dropped from the Addon", "")
	}
	if flaw := r.inheritedFlaw(stored.Over(kept), next.Over(kept)); flaw != nil {
		if kept.Enabled == nil {
			return next, &report.InputError{Message: fmt.Sprintf(
				"the Addon %s has an invalid spec: %v; correct it first: kubectl edit addon %[1]s", shell.Quote(r.Def.Name), flaw)}
		}
		// The Addon's own spec never was in force, so the change starts from the one that is.
		next = change.Apply(kept, kept)
		r.note(addon.InvalidSpec, addon.Warning,
			fmt.Sprintf("the Addon's invalid spec (%v) gives way to the one in force, which drops its change of %s",
				flaw, strings.Join(record.Changed(kept, stored.Over(kept)), ", ")), "set again what you meant to keep")
	}
	if err := r.invalid(next.Over(kept)); err != nil {
		return next, &report.InputError{Message: r.Def.Name + ": " + err.Error()}
	}
	if r.Spec != nil && r.Request.NeededBy != "" {
		// Nobody asked for this Addon to change, so the record alone keeps it on.
		r.Record.Accepted = next.Over(kept)
		return *r.Spec, nil
	}
	if r.Spec == nil || !next.Equal(*r.Spec) {
		r.out.Write = &next
	}
	return next, nil
}

// staysIn is the namespace of an install that is taken over, unless the Addon names another.
func (r *resolver) staysIn() string {
	if r.Record.Applied != nil || r.Spec != nil && r.Spec.Namespace != "" {
		return ""
	}
	return r.EarlierNamespace
}

// inheritedFlaw says what is wrong with the Addon's own spec, if the change does not cure it.
func (r *resolver) inheritedFlaw(stored, next record.Spec) error {
	if r.Request.Definition != nil || r.invalid(next) == nil {
		return nil
	}
	return r.invalid(stored)
}

// inForce takes a change that was rolled back out of a spec, unless the new change leaves the settings alone.
func (r *resolver) inForce(stored record.Spec, change Change) record.Spec {
	kept, rejected := r.Record.Accepted, r.Record.Rejected
	settings := len(change.Values)+len(change.Unset) > 0 || change.Version != "" || change.Enabled != nil && !*change.Enabled
	if !settings || rejected == nil || r.Record.Proven == nil || len(record.Changed(rejected.Spec, stored.Over(kept))) > 0 {
		return stored
	}
	if stored.Values != nil {
		stored.Values = record.Spec{}.Over(kept).Values
	}
	if stored.Version != "" {
		stored.Version = kept.Version
	}
	stored.Options = kept.Options
	return stored
}

// invalid says what is wrong with a whole spec, on this cluster.
func (r *resolver) invalid(spec record.Spec) error {
	if r.Def.Flaw != "" {
		return nil // There is nothing to check it against.
	}
	if err := Validate(r.Def, spec); err != nil || !spec.On() {
		return err
	}
	if applied := r.Record.Applied; applied != nil && applied.Spec.Namespace != spec.Namespace {
		name := shell.Quote(r.Def.Name)
		return fmt.Errorf(
			"it runs in %s and cannot move while it is enabled; to move it, run: addonctl disable %s && addonctl enable %s --namespace %s",
			applied.Spec.Namespace, name, name, shell.Quote(spec.Namespace))
	}
	target, _, err := r.target(spec)
	var noFit *upgrade.NoFitError
	if err == nil {
		_, _, err = r.Render(target)
		err = cmp.Or(err, checkFlags(r.Def, target, r.Record.Installed()))
	} else if !errors.As(err, &noFit) || !r.Def.BuiltIn() {
		return nil // The cluster or the catalogue is to blame, not the spec.
	}
	if errors.As(err, new(*report.FindingError)) {
		return nil // Something that the spec names is missing.
	}
	return err
}

func (r *resolver) rolledBack(rejected *record.Rejection) *addon.Finding {
	proven := r.Record.Proven
	what := "the change of " + cmp.Or(strings.Join(record.Changed(proven.Spec, rejected.Spec), ", "), "its definition or of its valuesFrom")
	if (rejected.Spec.Version != proven.Spec.Version || rejected.Basis != proven.Basis) && rejected.Version != proven.Version {
		what = fmt.Sprintf("the move from %s %s to %s", r.Def.Title, proven.Version, rejected.Version)
	}
	name := shell.Quote(r.Def.Name)
	remedy := "drop the change: addonctl rollback " + name
	remedy += "\nor cure the cause and try it again: addonctl reconcile " + name + " --retry"
	if !rejected.RetryAt.IsZero() {
		remedy += "\nthe first pass after " + rejected.RetryAt.UTC().Format(time.RFC3339) + " tries it again by itself"
	}
	finding := r.finding(addon.ChangeRolledBack, addon.Error,
		fmt.Sprintf("%s was rolled back (%s, %s): %s", what, rejected.Cause.Code, rejected.Cause.Object, rejected.Cause.Message), remedy)
	finding.Detail = rejected.Cause.Detail
	return finding
}

func (r *resolver) postponed(p *record.Rejection) *addon.Finding {
	what := "the move to this addonctl's chart"
	if !r.Def.BuiltIn() {
		what = "the new render for the changed cluster"
	}
	if proven := r.Record.Proven; p.Version != proven.Version {
		what = fmt.Sprintf("the move from %s %s to %s", r.Def.Title, proven.Version, p.Version)
	}
	return r.finding(addon.ChangeRolledBack, addon.Error,
		fmt.Sprintf("%s was rolled back (%s, %s): %s", what, p.Cause.Code, p.Cause.Object, p.Cause.Message),
		fmt.Sprintf("cure the cause; the first pass after %s tries again, or at once: addonctl reconcile %s --retry",
			p.RetryAt.UTC().Format(time.RFC3339), shell.Quote(r.Def.Name)))
}

func (r *resolver) finding(code addon.Code, severity addon.Severity, message, remedy string) *addon.Finding {
	return &addon.Finding{Code: code, Severity: severity, Object: AddonRef(r.Def), Message: message, Remedy: remedy}
}

func (r *resolver) note(code addon.Code, severity addon.Severity, message, remedy string) {
	r.out.Notes = append(r.out.Notes, *r.finding(code, severity, message, remedy))
}

func (r *resolver) block(code addon.Code, message, remedy string) {
	r.out.Blockers = append(r.out.Blockers, *r.finding(code, addon.Error, message, remedy))
}
