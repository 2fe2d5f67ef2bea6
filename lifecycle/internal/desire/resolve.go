package desire

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
)

// Access says how much of the add-on the caller may read.
type Access int

// The levels of access.
const (
	Full Access = iota
	// Partial lacks some of the add-on's objects.
	Partial
	// Public lacks the values too, so nothing can be rendered.
	Public
)

// Input is all that the desired state depends on.
type Input struct {
	Request Request
	// Spec is the Addon's, or nil without one.
	Spec       *record.Spec
	Record     record.Record
	Kubernetes *version.Version
	Now        time.Time
	// Live holds the objects that the record names, and the CRDs.
	Live   Objects
	Access Access
	// Earlier is the version of an install that is taken over, and Carried its tuning.
	Earlier string
	Carried map[string]any
	// Refused is a target that the API server has just turned down in a dry run.
	Refused *record.Rejection
}

type resolver struct {
	Input
	Def    *addon.Definition
	Render func(record.Target) (*Set, error)
	out    Desired
}

// Desire works out the desired state. It returns a *report.InputError when a user's change cannot be right.
func (r *Renderer) Desire(ctx context.Context, in Input) (*Desired, error) {
	resolver := &resolver{Input: in, Def: r.Def, Render: func(target record.Target) (*Set, error) { return r.Render(ctx, target) }}
	if err := resolver.resolve(); err != nil {
		return nil, err
	}
	want := resolver.out
	if len(want.Blockers) > 0 || in.Access == Public {
		return &want, nil
	}
	if installed := in.Record.Installed(); installed.Same(want.Target) {
		want.Installed = want.Set
	} else if installed != nil {
		// What an older addonctl accepted may not render any more. A change from it then has no diff.
		want.Installed, _ = r.Render(ctx, *installed)
	}
	// A purge that died before the Addon said false does not bind a later disable.
	superseded := in.Request.Change != nil && !in.Record.Accepted.Off()
	want.Purge = want.Set == nil && (in.Request.Purge || len(in.Record.Purge) > 0 && !superseded)
	want.CRDs = r.crds(want.Target, in.Live)
	if want.Set == nil || in.Access == Partial {
		return &want, nil
	}
	var err error
	want.Certificate, err = want.Set.certificate(in.Live, in.Now)
	want.Released = want.Set.Overlay(want.Certificate.Data)
	return &want, err
}

func (r *resolver) resolve() error {
	r.out = Desired{
		Def: r.Def, Request: r.Request,
		Accepted: r.Record.Accepted, Rejected: r.Record.Rejected, Postponed: r.Record.Postponed, Pause: r.Record.Pause,
	}
	if r.Record.FromNewerBuild() {
		r.block(addon.AddonctlTooOld, fmt.Sprintf("addonctl %s manages %s here, and this one, %s, would undo its work",
			r.Record.Writer, r.Def.Name, build.Version), "use addonctl "+r.Record.Writer+" or later")
		return nil
	}
	if r.Access == Public {
		return r.takeWorkloads()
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

// freeze keeps what is installed, whatever the spec says.
func (r *resolver) freeze(spec record.Spec) error {
	name := shell.Quote(r.Def.Name)
	switch {
	case r.out.Mode == Unmanaged && r.Record.Applied != nil:
		r.note(addon.Unmanaged, addon.Warning, "its Addon is gone: it keeps running, but nothing repairs or upgrades it", "addonctl enable "+name)
	case r.out.Write != nil || r.Request.Purge:
		r.out.Write = nil
		r.block(addon.Paused, "it is paused, so nothing may change", "addonctl resume "+name)
	case r.out.Mode == Paused:
		if changed := record.Changed(r.Record.Accepted, spec.Over(r.Record.Accepted)); len(changed) > 0 && r.Record.Rejected == nil {
			r.note(addon.ChangePending, addon.Warning, "a change of "+strings.Join(changed, ", ")+" waits for the pause to end",
				"addonctl resume "+name)
		}
	}
	return r.setTarget(r.Record.Installed())
}

func (r *resolver) follow(spec record.Spec) error {
	effective := spec.Over(r.Record.Accepted)
	if err := r.invalid(effective); err != nil {
		r.out.Stall = r.finding(addon.InvalidSpec, addon.Error, "the Addon's spec is ignored: "+err.Error(),
			"correct the spec; the last valid one stays in force")
		effective = record.Spec{}.Over(r.Record.Accepted)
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
		if r.out.Stall == nil {
			r.out.Accepted, r.out.Rejected, r.out.Postponed = effective, nil, nil
		}
		return nil
	}
	return r.run(r.withoutRejected(effective))
}

// withoutRejected returns the proven spec in place of one that was rolled back, so that it follows the cluster alone.
func (r *resolver) withoutRejected(spec record.Spec) record.Spec {
	switch rejected := r.Record.Rejected; {
	case rejected == nil:
	case r.Record.Proven != nil && !r.Request.Retry && len(record.Changed(rejected.Spec, spec)) == 0:
		r.out.Stall = r.rolledBack(rejected)
		return record.Spec{}.Over(r.Record.Proven.Spec)
	case r.Record.Applied == nil && !r.Request.TakeOver && r.Record.TakeOver == nil:
		// Only a failed take-over is rejected with nothing installed. That stays worth saying.
	default:
		r.out.Rejected = nil
	}
	return spec
}

// run targets the version of a spec that fits the cluster, unless that is known to fail.
func (r *resolver) run(spec record.Spec) error {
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
	err = r.setTarget(&target)
	switch refused, postponed := r.Refused, r.Record.Postponed; {
	case err != nil && r.Record.Applied == nil:
		return err
	case err != nil:
		return r.stay(r.finding(addon.InvalidSpec, addon.Error, "the chart cannot be rendered: "+err.Error(), "correct the values"))
	case refused != nil && refused.Same(r.out.Target) && r.Record.Applied != nil:
		return r.stay(&refused.Cause)
	case postponed == nil || !postponed.Same(r.out.Target) || r.Record.Proven == nil:
		r.out.Postponed = nil
	case r.Request.Retry:
		r.out.Postponed = &record.Postponement{Rejection: postponed.Rejection, Tries: postponed.Tries} // It is due now.
	case r.Now.Before(postponed.RetryAt):
		return r.stay(r.postponed(postponed))
	}
	r.out.Accepted, r.out.Notes = spec, append(r.out.Notes, notes...)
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
	return r.setTarget(&target)
}

// lacksCarried reports whether going on with a take-over would drop the old tuning, which only a command can store.
func (r *resolver) lacksCarried(spec record.Spec) bool {
	return r.Record.TakeOver != nil && r.Record.Applied == nil && r.Request.Change == nil && spec.On() &&
		len(values.Changed(spec.Values, values.Merge(r.Carried, spec.Values))) > 0
}

func (r *resolver) setTarget(target *record.Target) error {
	if target == nil {
		return nil
	}
	set, err := r.Render(*target)
	if err != nil {
		return err
	}
	rendered := *target
	rendered.Digest = set.Digest
	r.out.Target, r.out.Set = &rendered, set
	return nil
}
