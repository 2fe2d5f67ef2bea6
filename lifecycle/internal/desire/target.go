package desire

import (
	"errors"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// run targets the version of a spec that fits the cluster, unless that is known to fail.
func (r *resolver) run(spec record.Spec) error {
	if r.Def.Flaw != "" {
		return r.cannot(r.finding(addon.InvalidDefinition, addon.Error, "its AddonDefinition is ignored: "+r.Def.Flaw,
			"kubectl edit addondefinition "+shell.Quote(r.Def.Name)))
	}
	target, notes, err := r.target(spec)
	if errors.As(err, new(*upgrade.NoFitError)) && !r.Def.BuiltIn() {
		return r.cannot(r.finding(addon.NoVersionFits, addon.Error, err.Error(), "add a version for this cluster to its AddonDefinition"))
	}
	if err != nil {
		code := addon.KubernetesTooOld
		if errors.As(err, new(*upgrade.NewerInstalledError)) {
			code = addon.AddonctlTooOld
		}
		message, remedy, _ := strings.Cut(err.Error(), "; ")
		r.block(code, message, remedy)
		return nil
	}
	err = r.setTarget(&target)
	switch refused, postponed := r.Refused, r.Record.Postponed; {
	case err != nil:
		return r.cannot(r.whyNotRendered(err))
	case r.rollbackChangesNothing():
		return &report.InputError{Message: r.Def.Name + ": what valuesFrom reads has changed since that revision, " +
			"and a rollback never writes those objects; put their earlier content back instead"}
	case refused != nil && refused.SameChange(r.out.Target) && r.Record.Applied != nil:
		return r.stay(&refused.Cause)
	case postponed == nil || !postponed.SameChange(r.out.Target) || r.Record.Proven == nil:
		r.out.Postponed = nil
	case r.Request.Retry:
		r.out.Postponed = &record.Rejection{Target: postponed.Target, Cause: postponed.Cause, Tries: postponed.Tries} // It is due now.
	case r.Now.Before(postponed.RetryAt):
		return r.stay(r.postponed(postponed))
	}
	r.out.Accepted, r.out.Notes = spec, slices.Concat(r.out.Notes, notes, r.out.Set.Notes)
	return nil
}

func (r *resolver) target(spec record.Spec) (record.Target, []addon.Finding, error) {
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

func (r *resolver) setTarget(target *record.Target) error {
	if target == nil {
		return nil
	}
	rendered, set, err := r.Render(*target)
	if err == nil {
		r.out.Target, r.out.Set = &rendered, set
	}
	return err
}

// rollbackChangesNothing reports whether a revision differs from what runs, or from what failed, only in what valuesFrom has read.
func (r *resolver) rollbackChangesNothing() bool {
	earlier, target := r.Request.Revision, r.out.Target
	if earlier == nil || len(target.Spec.ValuesFrom) == 0 || earlier.Digest == target.Digest || earlier.Frozen.Inputs == adopted {
		return false
	}
	if !r.Def.BuiltIn() && earlier.Frozen.Inputs == target.Frozen.Inputs {
		return false
	}
	return r.Record.Installed().SameChange(target) || r.Record.Rejected != nil && r.Record.Rejected.SameChange(target)
}

func (r *resolver) whyNotRendered(err error) *addon.Finding {
	if missing := new(report.FindingError); errors.As(err, &missing) {
		return &missing.Finding
	}
	return r.finding(addon.InvalidSpec, addon.Error, "the chart cannot be rendered: "+err.Error(), "correct the values")
}

// cannot blocks a command's change or a first install. In any other pass, the installed add-on stays and is still repaired.
func (r *resolver) cannot(why *addon.Finding) error {
	if r.Record.Applied != nil && r.out.Write == nil && r.Request.Definition == nil {
		return r.stay(why)
	}
	r.out.Blockers = append(r.out.Blockers, *why)
	return nil
}

// stay keeps what runs, or goes back to what is proven if what runs has failed.
func (r *resolver) stay(why *addon.Finding) error {
	if r.out.RolledBack() {
		r.out.Notes = append(r.out.Notes, *r.out.Stall)
	}
	r.out.Stall = why
	target := *r.Record.Installed()
	if r.Record.Proven != nil && r.Record.Failure(&target) != nil {
		target = *r.Record.Proven
	}
	target.Kubernetes = r.Kubernetes.String()
	if err := r.setTarget(&target); err != nil {
		r.out.Blockers = append(r.out.Blockers, *why)
	}
	return nil
}
