package desire

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

type resolver struct {
	Input
	Def *addon.Definition
	// Render completes a target, and returns its render. One that has a digest has been deployed.
	Render func(record.Target) (record.Target, *Set, error)
	// Basis is what a target with that spec would get.
	Basis func(record.Spec) string
	out   Desired
}

func (r *resolver) resolve() error {
	r.out = Desired{
		Def: r.Def, Request: r.Request,
		Accepted: r.Record.Accepted, Rejected: r.Record.Rejected, Postponed: r.Record.Postponed, Pause: r.Record.Pause,
	}
	if len(r.Record.Sensitive) > 0 {
		r.out.remembered = &Set{Sensitive: r.Record.Sensitive}
	}
	if r.Record.FromNewerBuild() {
		r.block(addon.AddonctlTooOld, fmt.Sprintf("addonctl %s manages %s here, and this one, %s, would undo its work",
			r.Record.Writer, r.Def.Name, build.Version), "use addonctl "+r.Record.Writer+" or later")
		return nil
	}
	if r.Access == Public {
		return r.takeWorkloads()
	}
	if r.renamesRelease() {
		return nil
	}
	if err := r.pause(); err != nil {
		return err
	}
	spec, err := r.spec()
	switch {
	case err != nil:
		return err
	case r.Spec == nil && r.Request.Change == nil:
		r.out.Mode = Unmanaged
	case r.out.Pause != nil && r.out.Pause.Repair:
		r.out.Mode = Paused
	default:
		return r.follow(spec)
	}
	return r.freeze(spec)
}

// takeWorkloads lets the live workloads stand for the render. Without any, the chart's defaults name those that are missing.
func (r *resolver) takeWorkloads() error {
	if installed := r.Record.Installed(); installed != nil && !r.Def.BuiltIn() {
		release := helm.Name{Namespace: installed.Spec.Namespace, Name: r.Def.Release()}
		r.out.Target, r.out.Set = installed, &Set{Def: r.Def, Chart: helm.Chart{Release: release}, Released: slices.Collect(maps.Values(r.Live))}
		kube.Sort(r.out.Set.Released)
		r.out.Installed = r.out.Set
		return nil
	}
	if err := r.setTarget(r.Record.Installed()); err != nil || r.out.Set == nil {
		return err
	}
	if len(r.Live) > 0 {
		r.out.Set = &Set{Def: r.Def, Chart: r.out.Set.Chart, Released: slices.Collect(maps.Values(r.Live))}
		kube.Sort(r.out.Set.Released)
	}
	r.out.Installed = r.out.Set
	return nil
}

// renamesRelease blocks a new releaseName while the add-on is installed, since its objects would then seem to be someone else's.
func (r *resolver) renamesRelease() bool {
	before := (&addon.Definition{Name: r.Def.Name, Declared: cmp.Or(r.Record.Definition, r.Def.Declared)}).Release()
	if r.Record.Applied == nil || before == r.Def.Release() {
		return false
	}
	message := fmt.Sprintf("its release is %s, and cannot be renamed to %s while it is enabled", before, r.Def.Release())
	remedy := "set the definition's releaseName back to " + before + ", and disable the add-on before you rename it"
	r.block(addon.InvalidDefinition, message, remedy)
	return true
}

// freeze keeps what is installed, whatever the spec says.
func (r *resolver) freeze(spec record.Spec) error {
	name := shell.Quote(r.Def.Name)
	switch {
	case r.out.Mode == Unmanaged && r.Record.Applied != nil:
		r.note(addon.Unmanaged, addon.Warning, "its Addon is gone: it keeps running, but nothing repairs or upgrades it", "addonctl enable "+name)
	case r.out.Write != nil || r.Request.Purge || r.out.Mode == Paused && r.Request.Definition != nil:
		r.out.Write = nil
		r.block(addon.Paused, "it is paused, so nothing may change", "addonctl resume "+name)
	case r.out.Mode == Paused:
		if changed := record.Changed(r.Record.Accepted, spec.Over(r.Record.Accepted)); len(changed) > 0 && r.Record.Rejected == nil {
			r.note(addon.ChangePending, addon.Warning, "a change of "+strings.Join(changed, ", ")+" waits for the pause to end",
				"addonctl resume "+name)
		}
	}
	if err := r.setTarget(r.Record.Installed()); err != nil && !r.Def.BuiltIn() {
		r.out.Blockers = append(r.out.Blockers, *r.whyNotRendered(err))
	} else if err != nil {
		return err
	}
	return nil
}

func (r *resolver) follow(spec record.Spec) error {
	effective := spec.Over(r.Record.Accepted)
	if err := r.invalid(effective); err != nil && r.Request.Definition != nil {
		return &report.InputError{Message: r.Def.Name + ": " + err.Error()}
	} else if err != nil {
		r.out.Stall = r.finding(addon.InvalidSpec, addon.Error, "the Addon's spec is ignored: "+err.Error(),
			"correct the spec; the last valid one stays in force")
		effective = record.Spec{}.Over(r.Record.Accepted)
	} else if kept := spec.Kept(r.Def, effective); len(kept) > 0 {
		r.note(addon.FieldKept, addon.Info, "the Addon omits "+strings.Join(kept, ", ")+", so the last value is kept",
			"state it in the Addon, so that the Addon tells the whole truth")
	}
	if r.lacksCarried(effective) {
		r.block(addon.TakeOverNeeded, "a take-over was interrupted before the Addon held the old install's settings, and has stopped nothing yet",
			"addonctl enable "+shell.Quote(r.Def.Name)+" --take-over")
		return nil
	}
	if !effective.On() {
		if r.out.Stall == nil {
			r.out.Accepted, r.out.Rejected, r.out.Postponed = effective, nil, nil
		}
		return nil
	}
	if !r.keepsRejected(effective) {
		return r.run(effective)
	}
	r.out.Stall = r.rolledBack(r.Record.Rejected)
	// The proven spec follows the cluster alone, unless it would bring back a part of what was rejected.
	proven := record.Spec{}.Over(r.Record.Proven.Spec)
	if r.Basis(proven) == r.Record.Proven.Basis {
		return r.run(proven)
	}
	target := *r.Record.Proven
	target.Kubernetes = r.Kubernetes.String()
	return r.setTarget(&target)
}

// keepsRejected reports whether the spec is the one that was rolled back, and stays out.
func (r *resolver) keepsRejected(spec record.Spec) bool {
	rejected := r.Record.Rejected
	if rejected == nil {
		return false
	}
	same := r.Record.Proven != nil && len(record.Changed(rejected.Spec, spec)) == 0 && r.Basis(spec) == rejected.Basis
	switch {
	case same && !r.Request.Retry && !rejected.Due(r.Now):
		return true
	case same && !r.Request.Retry:
		r.out.Rejected, r.out.Failures = nil, rejected.Tries
	case r.Record.Applied == nil && !r.Request.TakeOver && r.Record.TakeOver == nil:
		// Only a failed take-over is rejected with nothing installed. That stays worth saying.
	default:
		r.out.Rejected = nil
	}
	return false
}

// lacksCarried reports whether going on with a take-over would drop the old tuning, which only a command can store.
func (r *resolver) lacksCarried(spec record.Spec) bool {
	return r.Record.TakeOver != nil && r.Record.Applied == nil && r.Request.Change == nil && spec.On() &&
		len(Lacking(spec.Values, r.Carried)) > 0
}

// Lacking lists the keys of the carried values that the given ones do not set.
func Lacking(given, carried map[string]any) []string {
	return values.Changed(given, values.Merge(carried, given))
}
