package goal

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/record"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// Input is all that a goal depends on.
type Input struct {
	Def     *addon.Definition
	Request Request
	// Spec is the Addon's, or nil without one.
	Spec       *intent.Spec
	Record     record.Record
	Kubernetes *version.Version
	Now        time.Time
	// Earlier is the version of an install that is taken over, and Carried its tuning.
	Earlier string
	Carried map[string]any
	// Render returns the stored render of a target that has a digest, and else renders the chart.
	Render func(record.Target) (*desired.Set, error)
}

// Goal is what should run.
type Goal struct {
	// Write is the spec that the Addon must be given, or nil.
	Write *intent.Spec
	// Accepted is the spec in force, and Rejected and Pause are what the record should hold beside it.
	Accepted  intent.Spec
	Rejected  *record.Rejection
	Postponed *record.Postponement
	Pause     *record.Pause
	// Target and Set are nil when nothing should run.
	Target *record.Target
	Set    *desired.Set

	Managed bool
	// Frozen forbids all repair.
	Frozen bool
	// Blockers forbid every write.
	Blockers []addon.Finding
	// Stall says why the Addon's spec is not the one in force.
	Stall *addon.Finding
	Notes []addon.Finding
}

// Ref names an Addon.
func Ref(def *addon.Definition) addon.ObjectRef {
	return addon.ObjectRef{Kind: "Addon", Name: def.Name}
}

type resolver struct {
	Input
	Goal Goal
}

// Resolve returns a *report.InputError when a user's change cannot be right.
func Resolve(in Input) (Goal, error) {
	r := &resolver{Input: in, Goal: Goal{
		Accepted: in.Record.Accepted, Rejected: in.Record.Rejected, Postponed: in.Record.Postponed, Pause: in.Record.Pause,
		Managed: in.Spec != nil || in.Request.Change != nil,
	}}
	if in.Record.FromNewerBuild() {
		r.block(addon.AddonctlTooOld, fmt.Sprintf("addonctl %s manages %s here, and this one, %s, would undo its work",
			in.Record.Writer, in.Def.Name, build.Version), "use addonctl "+in.Record.Writer+" or later")
		return r.Goal, nil
	}
	if err := r.pause(); err != nil {
		return Goal{}, err
	}
	spec, err := r.spec()
	if err != nil {
		return Goal{}, err
	}
	paused := r.Goal.Pause != nil && r.Goal.Pause.Repair
	if r.Goal.Frozen = paused || !r.Goal.Managed; r.Goal.Frozen {
		err = r.freeze(spec)
	} else {
		err = r.follow(spec)
	}
	return r.Goal, err
}

func (r *resolver) pause() error {
	asked := r.Request.Pause
	switch {
	case asked == nil:
	case !asked.Repair && !asked.Evictions:
		r.Goal.Pause = nil
	case r.Record.Applied == nil:
		return &report.InputError{Message: r.Def.Name + " is not enabled, so there is nothing to pause"}
	default:
		next := *cmp.Or(r.Record.Pause, asked)
		next.Repair, next.Evictions = next.Repair || asked.Repair, next.Evictions || asked.Evictions
		r.Goal.Pause = &next
	}
	return nil
}

// spec returns the Addon's spec as it is after the user's change.
func (r *resolver) spec() (intent.Spec, error) {
	kept := r.Record.Accepted
	stored := cmp.Or(r.Spec, &intent.Spec{})
	if r.Request.Change == nil {
		return *stored, nil
	}
	change := *r.Request.Change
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
	if dropped := intent.Changed(change.Apply(*stored, kept).Over(kept), next.Over(kept)); len(dropped) > 0 {
		r.note(addon.ChangeRolledBack, addon.Warning, "the change of "+strings.Join(dropped, ", ")+" that was rolled back is dropped from the Addon", "")
	}
	if flaw := r.invalid(stored.Over(kept)); flaw != nil && r.invalid(next.Over(kept)) != nil {
		if kept.Enabled == nil {
			return next, &report.InputError{Message: fmt.Sprintf(
				"the Addon %s has an invalid spec: %v; correct it first: kubectl edit addon %[1]s", shell.Quote(r.Def.Name), flaw)}
		}
		// The Addon's own spec never was in force, so the change starts from the one that is.
		next = change.Apply(kept, kept)
		r.note(addon.InvalidSpec, addon.Warning, fmt.Sprintf("the Addon's invalid spec (%v) gives way to the one in force, which drops its change of %s",
			flaw, strings.Join(intent.Changed(kept, stored.Over(kept)), ", ")), "set again what you meant to keep")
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
		r.Goal.Write = &next
	}
	return next, nil
}

// inForce takes a change that was rolled back out of a spec, unless the new change leaves the settings alone.
func (r *resolver) inForce(stored intent.Spec, change intent.Change) intent.Spec {
	kept, rejected := r.Record.Accepted, r.Record.Rejected
	settings := len(change.Values)+len(change.Unset) > 0 || change.Version != "" || change.Enabled != nil && !*change.Enabled
	if !settings || rejected == nil || r.Record.Proven == nil || len(intent.Changed(rejected.Spec, stored.Over(kept))) > 0 {
		return stored
	}
	if stored.Values != nil {
		stored.Values = intent.Spec{}.Over(kept).Values
	}
	if stored.Version != "" {
		stored.Version = kept.Version
	}
	return stored
}

// invalid says what is wrong with a whole spec, on this cluster.
func (r *resolver) invalid(spec intent.Spec) error {
	if err := intent.Validate(r.Def, spec); err != nil || !spec.On() {
		return err
	}
	if applied := r.Record.Applied; applied != nil && applied.Spec.Namespace != spec.Namespace {
		name := shell.Quote(r.Def.Name)
		return fmt.Errorf("it runs in %s and cannot move while it is enabled; to move it, run: addonctl disable %s && addonctl enable %s --namespace %s",
			applied.Spec.Namespace, name, name, shell.Quote(spec.Namespace))
	}
	target, _, err := r.target(spec)
	var noFit *upgrade.NoFitError
	if err == nil {
		_, err = r.Render(target)
		err = cmp.Or(err, checkFlags(r.Def, target, r.Record.Installed()))
	} else if !errors.As(err, &noFit) {
		return nil // The cluster or the catalogue is to blame, not the spec.
	}
	return err
}

func (r *resolver) target(spec intent.Spec) (record.Target, []addon.Finding, error) {
	installed := r.Earlier
	if r.Record.Applied != nil {
		installed = r.Record.Applied.Version
		if r.Record.Proven != nil && r.Record.Failure(r.Record.Installed()) != nil {
			installed = r.Record.Proven.Version
		}
	}
	choice, err := upgrade.Choose(r.Def, spec.Version, r.Kubernetes, installed)
	return record.Target{Spec: spec, Version: choice.Version.Number, Kubernetes: r.Kubernetes.String()}, choice.Findings, err
}

// freeze keeps what is installed, whatever the spec says.
func (r *resolver) freeze(spec intent.Spec) error {
	name := shell.Quote(r.Def.Name)
	switch {
	case !r.Goal.Managed && r.Record.Applied != nil:
		r.note(addon.Unmanaged, addon.Warning, "its Addon is gone: it keeps running, but nothing repairs or upgrades it", "addonctl enable "+name)
	case r.Goal.Write != nil || r.Request.Purge:
		r.Goal.Write = nil
		r.block(addon.Paused, "it is paused, so nothing may change", "addonctl resume "+name)
	case r.Goal.Managed:
		if changed := intent.Changed(r.Record.Accepted, spec.Over(r.Record.Accepted)); len(changed) > 0 && r.Record.Rejected == nil {
			r.note(addon.ChangePending, addon.Warning, "a change of "+strings.Join(changed, ", ")+" waits for the pause to end", "addonctl resume "+name)
		}
	}
	return r.aim(r.Record.Installed())
}

func (r *resolver) follow(spec intent.Spec) error {
	effective := spec.Over(r.Record.Accepted)
	if err := r.invalid(effective); err != nil {
		r.Goal.Stall = r.finding(addon.InvalidSpec, addon.Error, "the Addon's spec is ignored: "+err.Error(),
			"correct the spec; the last valid one stays in force")
		effective = intent.Spec{}.Over(r.Record.Accepted)
	} else if kept := spec.Kept(effective); len(kept) > 0 {
		r.note(addon.FieldKept, addon.Info, "the Addon omits "+strings.Join(kept, ", ")+", so the last value is kept",
			"state it in the Addon, so that the Addon tells the whole truth")
	}
	if r.lacksCarried(effective) {
		r.block(addon.TakeOverNeeded, "a take-over was interrupted before the Addon held the old install's settings, and has stopped nothing yet",
			"addonctl enable "+shell.Quote(r.Def.Name)+" --take-over")
		return nil
	}
	if !effective.On() {
		if r.Goal.Stall == nil {
			r.Goal.Accepted, r.Goal.Rejected, r.Goal.Postponed = effective, nil, nil
		}
		return nil
	}
	return r.run(r.withoutRejected(effective))
}

// withoutRejected returns the proven spec in place of one that was rolled back, so that it follows the cluster alone.
func (r *resolver) withoutRejected(spec intent.Spec) intent.Spec {
	switch rejected := r.Record.Rejected; {
	case rejected == nil:
	case r.Record.Proven != nil && !r.Request.Retry && len(intent.Changed(rejected.Spec, spec)) == 0:
		r.Goal.Stall = r.rolledBack(rejected)
		return intent.Spec{}.Over(r.Record.Proven.Spec)
	case r.Record.Applied == nil && !r.Request.TakeOver && r.Record.TakeOver == nil:
		// Only a failed take-over is rejected with nothing installed. That stays worth saying.
	default:
		r.Goal.Rejected = nil
	}
	return spec
}

// run aims at the version of a spec that fits the cluster, unless that is known to fail.
func (r *resolver) run(spec intent.Spec) error {
	target, notes, err := r.target(spec)
	if err != nil {
		code := addon.KubernetesTooOld
		if errors.As(err, new(*upgrade.NewerInstalledError)) {
			code = addon.AddonctlTooOld
		}
		message, remedy, _ := strings.Cut(err.Error(), "; ")
		r.block(code, message, remedy)
		return nil
	}
	err = r.aim(&target)
	switch refused, postponed := r.Request.Refused, r.Record.Postponed; {
	case err != nil && r.Record.Applied == nil:
		return err
	case err != nil:
		return r.stay(r.finding(addon.InvalidSpec, addon.Error, "the chart cannot be rendered: "+err.Error(), "correct the values"))
	case refused != nil && refused.Same(r.Goal.Target) && r.Record.Applied != nil:
		return r.stay(&refused.Cause)
	case postponed == nil || !postponed.Same(r.Goal.Target) || r.Record.Proven == nil:
		r.Goal.Postponed = nil
	case r.Request.Retry:
		r.Goal.Postponed = &record.Postponement{Rejection: postponed.Rejection, Tries: postponed.Tries} // It is due now.
	case r.Now.Before(postponed.RetryAt):
		return r.stay(r.postponed(postponed))
	}
	r.Goal.Accepted, r.Goal.Notes = spec, append(r.Goal.Notes, notes...)
	return nil
}

// stay keeps what runs, or goes back to what is proven if what runs has failed.
func (r *resolver) stay(why *addon.Finding) error {
	if r.Goal.Stall != nil && r.Goal.Stall.Code == addon.ChangeRolledBack {
		r.Goal.Notes = append(r.Goal.Notes, *r.Goal.Stall)
	}
	r.Goal.Stall = why
	target := *r.Record.Installed()
	if r.Record.Proven != nil && r.Record.Failure(&target) != nil {
		target = *r.Record.Proven
	}
	target.Kubernetes = r.Kubernetes.String()
	return r.aim(&target)
}

// lacksCarried reports whether going on with a take-over would drop the old tuning, which only a command can store.
func (r *resolver) lacksCarried(spec intent.Spec) bool {
	return r.Record.TakeOver != nil && r.Record.Applied == nil && r.Request.Change == nil && spec.On() &&
		len(values.Changed(spec.Values, values.Merge(r.Carried, spec.Values))) > 0
}

func (r *resolver) rolledBack(rejected *record.Rejection) *addon.Finding {
	proven := r.Record.Proven
	what := "the change of " + strings.Join(intent.Changed(proven.Spec, rejected.Spec), ", ")
	if rejected.Spec.Version != proven.Spec.Version && rejected.Version != proven.Version {
		what = fmt.Sprintf("the move from %s %s to %s", r.Def.Title, proven.Version, rejected.Version)
	}
	name := shell.Quote(r.Def.Name)
	return r.finding(addon.ChangeRolledBack, addon.Error,
		fmt.Sprintf("%s was rolled back (%s, %s): %s", what, rejected.Cause.Code, rejected.Cause.Object, rejected.Cause.Message),
		fmt.Sprintf("drop the change: addonctl rollback %s\nor cure the cause and try it again: addonctl reconcile %s --retry", name, name))
}

func (r *resolver) postponed(p *record.Postponement) *addon.Finding {
	what := "the move to this addonctl's chart"
	if proven := r.Record.Proven; p.Version != proven.Version {
		what = fmt.Sprintf("the move from %s %s to %s", r.Def.Title, proven.Version, p.Version)
	}
	return r.finding(addon.ChangeRolledBack, addon.Error,
		fmt.Sprintf("%s was rolled back (%s, %s): %s", what, p.Cause.Code, p.Cause.Object, p.Cause.Message),
		fmt.Sprintf("cure the cause; the first pass after %s tries again, or at once: addonctl reconcile %s --retry",
			p.RetryAt.UTC().Format(time.RFC3339), shell.Quote(r.Def.Name)))
}

func (r *resolver) aim(target *record.Target) error {
	if target == nil {
		return nil
	}
	set, err := r.Render(*target)
	if err != nil {
		return err
	}
	rendered := *target
	rendered.Digest = set.Digest
	r.Goal.Target, r.Goal.Set = &rendered, set
	return nil
}

func (r *resolver) finding(code addon.Code, severity addon.Severity, message, remedy string) *addon.Finding {
	return &addon.Finding{Code: code, Severity: severity, Object: Ref(r.Def), Message: message, Remedy: remedy}
}

func (r *resolver) note(code addon.Code, severity addon.Severity, message, remedy string) {
	r.Goal.Notes = append(r.Goal.Notes, *r.finding(code, severity, message, remedy))
}

func (r *resolver) block(code addon.Code, message, remedy string) {
	r.Goal.Blockers = append(r.Goal.Blockers, *r.finding(code, addon.Error, message, remedy))
}
