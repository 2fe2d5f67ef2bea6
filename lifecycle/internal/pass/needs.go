package pass

import (
	"context"
	"slices"

	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
)

// Job is a pass over one add-on.
type Job struct {
	Def     *addon.Definition
	Request goal.Request
	// Once proves once and waits for nothing. The job succeeds when its writes do, whatever the add-on's health.
	Once bool
}

// providers lists the add-ons that must run for this one's sake. It never overrides an explicit false.
func (k *worker) providers(ctx context.Context) ([]Job, error) {
	w := k.world
	if k.once || w.Goal.Frozen || len(k.plan.Blockers) > 0 {
		return nil, nil
	}
	var jobs []Job
	for _, need := range w.Unmet {
		def := k.env.Catalog.Find(need.Addon)
		spec, managed, err := observe.Intent(ctx, k.env.Cluster, def)
		if err != nil {
			return nil, err
		}
		job := Job{Def: def, Request: goal.Request{NoWait: k.request.NoWait}}
		switch {
		case spec.Enabled == nil:
			job.Request.NeededBy = k.def.Name
			job.Request.Change = &intent.Change{Enabled: ptr.To(true), Defaults: inherited(need, w.Goal.Target.Spec.Values)}
		case spec.Off(), !managed, k.request.Change != nil && k.request.Change.Enabled == nil:
			// An update changes the settings of one add-on, and nothing else.
			continue
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

func inherited(need addon.Need, from map[string]any) map[string]any {
	defaults := map[string]any{}
	for _, key := range need.Inherit {
		path, _ := values.ParsePath(key) // The definition is compiled in.
		if value, set := values.Get(from, path); set {
			values.Set(defaults, path, value)
		}
	}
	return defaults
}

// dependents lists the add-ons that need one of those which were changed, and were not Ready without the change.
func (e *Env) dependents(ctx context.Context, workers []*worker) ([]Job, error) {
	var jobs []Job
	for _, def := range e.Catalog {
		needs := func(k *worker) bool {
			return k.request.Change != nil && k.world.Goal.Set != nil && !k.request.NoWait &&
				slices.ContainsFunc(def.Needs, func(n addon.Need) bool { return n.Addon == k.def.Name })
		}
		if !slices.ContainsFunc(workers, needs) || slices.ContainsFunc(workers, func(k *worker) bool { return k.def == def }) {
			continue
		}
		found, err := observe.Addon(ctx, e.Cluster, def.Name)
		if err != nil {
			return nil, err
		}
		if found != nil && found.Status.Version != "" && (found.Status.Phase == v1alpha1.PhaseDegraded || found.Status.Phase == v1alpha1.PhaseProgressing) {
			jobs = append(jobs, Job{Def: def})
		}
	}
	return jobs, nil
}
