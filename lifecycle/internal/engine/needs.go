package engine

import (
	"context"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
)

// providers lists the add-ons that must run for this one's sake. It never overrides an explicit false.
func (r *Reconciler) providers(ctx context.Context, p pass) ([]Job, error) {
	if r.policy.OnePass || p.want.Mode != desire.Managed || p.state == plan.Blocked {
		return nil, nil
	}
	// An update changes the settings of one add-on, and nothing else.
	updates := p.want.Request.Change != nil && p.want.Request.Change.Enabled == nil
	var jobs []Job
	for _, need := range p.seen.Unmet {
		def := r.engine.Catalog.Find(need.Addon)
		spec, managed, err := observe.Intent(ctx, r.engine.Cluster, def)
		switch {
		case err != nil:
			return nil, err
		case spec.Enabled == nil:
			change := &desire.Change{Enabled: new(true), Defaults: inherited(need, p.want.Target.Spec.Values)}
			jobs = append(jobs, Job{Def: def, Request: desire.Request{Change: change, NeededBy: r.def.Name}})
		case spec.On() && managed && !updates:
			jobs = append(jobs, Job{Def: def})
		}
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

// dependents lists the add-ons that need one of those which are changed, and were not Ready without the change.
func (e *Engine) dependents(ctx context.Context, tasks []*task) ([]Job, error) {
	var jobs []Job
	for _, def := range e.Catalog {
		provides := func(t *task) bool {
			return t.Request.Change != nil && t.first.want.Set != nil && !t.reconciler.policy.NoProof &&
				slices.ContainsFunc(def.Needs, func(n addon.Need) bool { return n.Addon == t.Def.Name })
		}
		if !slices.ContainsFunc(tasks, provides) || slices.ContainsFunc(tasks, func(t *task) bool { return t.Def == def }) {
			continue
		}
		found, err := observe.Addon(ctx, e.Cluster, def.Name)
		if err != nil {
			return nil, err
		}
		unwell := []v1alpha1.Phase{v1alpha1.PhaseDegraded, v1alpha1.PhaseProgressing}
		if found != nil && found.Status.Version != "" && slices.Contains(unwell, found.Status.Phase) {
			jobs = append(jobs, Job{Def: def})
		}
	}
	return jobs, nil
}
