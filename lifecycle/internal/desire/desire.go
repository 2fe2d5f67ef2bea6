package desire

import (
	"cmp"
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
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
	// Earlier is the version of an install that is taken over, EarlierNamespace where it runs, and Carried its tuning.
	Earlier          string
	EarlierNamespace string
	Carried          map[string]any
	// Refused is a target that the API server has just turned down in a dry run.
	Refused *record.Rejection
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

// resolve runs the resolver. A failed request to the API server is returned as an error, so that it is not blamed on the spec.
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
