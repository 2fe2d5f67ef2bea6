package desire

import (
	"cmp"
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
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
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
	Def *addon.Definition
	// Render completes a target, and returns its render. One that has a digest has been deployed.
	Render func(record.Target) (record.Target, *Set, error)
	// Basis is what a target with that spec would get.
	Basis func(record.Spec) string
	out   Desired
}

// Desire works out the desired state. It returns a *report.InputError when a user's change cannot be right.
func (r *Renderer) Desire(ctx context.Context, in Input) (*Desired, error) {
	want, err := r.resolve(ctx, in)
	if err != nil || len(want.Blockers) > 0 || in.Access == Public {
		return want, err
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
	if !r.Def.BuiltIn() {
		return want, r.completeDeclared(ctx, want, in)
	}
	want.CRDs = r.builtInCRDs(want.Target, in.Live)
	if want.Set == nil || in.Access == Partial {
		return want, nil
	}
	want.Certificate, err = want.Set.certificate(in.Live, in.Now)
	want.Released = want.Set.Overlay(want.Certificate.Data)
	return want, err
}

// resolve keeps a request that fails from passing for a spec that cannot be rendered.
func (r *Renderer) resolve(ctx context.Context, in Input) (*Desired, error) {
	var failure error
	type rendered struct {
		target record.Target
		set    *Set
		err    error
	}
	results := map[string]rendered{}
	resolver := &resolver{Input: in, Def: r.Def}
	resolver.Render = func(target record.Target) (record.Target, *Set, error) {
		key := kube.Digest(target)
		result, known := results[key]
		if !known {
			result.target, result.set, result.err = r.complete(ctx, target, in)
			results[key] = result
		}
		if failedRequest(result.err) {
			failure = result.err
		}
		return result.target, result.set, result.err
	}
	resolver.Basis = func(spec record.Spec) string {
		from, err := r.readSources(ctx, spec, nil)
		if failedRequest(err) {
			failure = err
		}
		return r.basis(from)
	}
	err := resolver.resolve()
	return &resolver.out, cmp.Or(failure, err)
}

func (r *Renderer) complete(ctx context.Context, target record.Target, in Input) (record.Target, *Set, error) {
	wanted := target.Digest == "" && target.Frozen.Inputs == ""
	if wanted && !r.Def.BuiltIn() {
		return r.renderWanted(ctx, target, in)
	}
	set, err := r.Render(ctx, target)
	if err != nil {
		return target, nil, err
	}
	if set.Declared != nil && set.Digest != target.Digest {
		target.Frozen = set.Declared.Frozen
	}
	target.Digest = set.Digest
	if wanted {
		from, _ := r.readSources(ctx, target.Spec, nil) // The render has just read them.
		target.Basis = r.basis(from)
	}
	return target, set, nil
}

func (r *Renderer) completeDeclared(ctx context.Context, want *Desired, in Input) (err error) {
	if want.Set != nil {
		want.Released = want.Set.Released
		if r.fetched != nil && r.fetched.Digest == want.Target.Frozen.Chart && !in.Record.Installed().Same(want.Target) {
			want.Fetched = r.fetched
		} else {
			r.fetched = nil
		}
		err = r.findBefore(ctx, want, in)
	}
	if err == nil {
		want.CRDs, err = r.declaredCRDs(ctx, want, in.Record)
	}
	return err
}

func (r *Renderer) findBefore(ctx context.Context, want *Desired, in Input) (err error) {
	switch progress := in.Record.Progress; {
	case in.Request.Adoption != nil && want.Target.Frozen.TakenFrom == in.Request.Adoption.Deployed.Revision:
		want.Adopted, want.Before = want.Target, want.Set
	case in.Request.Adoption != nil:
		before := *want.Target
		before.Spec.Values, before.Spec.Patches, before.Spec.ExtraObjects = map[string]any{}, nil, nil
		if want.Adopted, err = r.adoptedTarget(ctx, recipe{target: before}, in.Request); err != nil {
			return err
		}
		crds, crdsOf := r.crds, r.crdsOf
		want.Before, err = r.frozenRender(ctx, *want.Adopted)
		r.crds, r.crdsOf = crds, crdsOf
	case want.Installed != want.Set:
		want.Before = want.Installed
	case progress != nil && progress.From != "":
		before := *want.Target
		before.Digest, before.Frozen = progress.From, chart.Frozen{}
		if in.Record.Proven != nil && in.Record.Proven.Digest == progress.From {
			before = *in.Record.Proven
		}
		want.Before, err = r.frozenRender(ctx, before)
	}
	return err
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

// renamesRelease blocks a definition under which the add-on's objects would seem to be someone else's.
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
	r.out.Accepted, r.out.Notes = spec, append(r.out.Notes, notes...)
	return nil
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

// cannot refuses a command's change. Any other pass still looks after what runs.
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

// lacksCarried reports whether going on with a take-over would drop the old tuning, which only a command can store.
func (r *resolver) lacksCarried(spec record.Spec) bool {
	return r.Record.TakeOver != nil && r.Record.Applied == nil && r.Request.Change == nil && spec.On() &&
		len(values.Changed(spec.Values, values.Merge(r.Carried, spec.Values))) > 0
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
