package observe

import (
	"context"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
)

func (r *reading) readDrift(ctx context.Context) error {
	r.Drifts = map[addon.ObjectRef]Drift{}
	var reads []read
	for _, want := range slices.Concat(r.want.Unreleased(), r.want.Released) {
		if live := r.Ours(kube.Ref(want)); live != nil && !r.want.Changes(kube.Ref(want)) {
			reads = append(reads, func(ctx context.Context) error { return r.compare(ctx, want, live) })
		}
	}
	return r.all(ctx, reads...)
}

func (r *reading) compare(ctx context.Context, want, live *kube.Object) error {
	// After a run that we know nothing of, a field that we set may be one that the render lacks.
	installed := r.want.Installed
	unknownRun := r.Rebuilt != "" || r.Record.Pending != 0 || installed == nil || !r.Release.Head.Holds(installed.Digest)
	found, err := r.detector.Detect(ctx, r.Cluster, want, live, unknownRun)
	if found != nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.Drifts[kube.Ref(want)] = Drift{found, r.Backoff.Delay(kube.Ref(want), found, r.Now)}
	}
	return err
}

// readFailing notes what does not work before a change, so that the change is not blamed for it.
func (r *reading) readFailing(ctx context.Context) error {
	applied := r.Record.Installed()
	if applied == nil || applied.Same(r.want.Target) {
		return nil
	}
	if r.want.Installed == nil || !applied.Same(r.Record.Proven) {
		r.Failing = r.Record.Applied.AlreadyFailing
		return nil
	}
	health, err := prove.Examine(ctx, r.Cluster, r.want.Installed, prove.Options{})
	r.Failing = health.Failing()
	return err
}

// readDependents finds what a user's disable would break.
func (r *reading) readDependents(ctx context.Context) error {
	def := r.Def
	if r.want.Request.Change == nil || r.want.Request.Force || r.Record.Applied == nil {
		return nil
	}
	for _, other := range r.Catalog {
		needs := slices.ContainsFunc(other.Needs, func(n addon.Need) bool { return n.Addon == def.Name })
		if !needs || slices.Contains(r.want.Request.Leaving, other.Name) {
			continue
		}
		spec, _, err := Intent(ctx, r.Cluster, other)
		if err != nil {
			return err
		}
		if spec.On() {
			r.Dependents = append(r.Dependents, desire.AddonRef(other))
		}
	}
	if def.Users == nil {
		return nil
	}
	users, err := def.Users(ctx, r.Cluster)
	r.Dependents = append(r.Dependents, users...)
	return err
}
