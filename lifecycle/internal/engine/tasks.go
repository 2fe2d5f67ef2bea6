package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/desire/certs"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// task is a job of a command, with the pass that was prepared for it before any job wrote.
type task struct {
	Job
	reconciler *Reconciler
	first      pass
	// failure is why no pass could be prepared.
	failure error
	// after are the tasks that must be done before this one starts.
	after []*task
	// prepared and done are closed at those moments.
	prepared, done chan struct{}
	succeeded      bool
}

// prepareAll plans and checks every job, and those of the add-ons that they need, before any of them writes.
func (e *Engine) prepareAll(ctx context.Context, run Run, deadline time.Time) ([]*task, error) {
	var mutex sync.Mutex
	var running sync.WaitGroup
	var errs []error
	byAddon := map[*addon.Definition]*task{}
	var begin func([]Job)
	begin = func(jobs []Job) {
		mutex.Lock()
		defer mutex.Unlock()
		for _, job := range jobs {
			// A plain pass over a provider gives way to the one that enables it.
			if earlier := byAddon[job.Def]; earlier != nil && (job.Request.Change == nil || earlier.Request.Change != nil) {
				continue
			}
			job.Request.DryRun = run.DryRun
			t := &task{Job: job, reconciler: e.NewReconciler(job.Def, run.Policy), prepared: make(chan struct{}), done: make(chan struct{})}
			byAddon[job.Def] = t
			running.Go(func() {
				defer close(t.prepared)
				mutex.Lock()
				others := slices.Collect(maps.Values(byAddon))
				mutex.Unlock()
				t.reconciler.reader.Renderer.Coming = t.coming(others)
				err := retry(ctx, deadline, func() error { return t.prepare(ctx, deadline, begin) })
				if err != nil && !run.DryRun {
					t.reconciler.reportFailure(ctx, err)
				}
				mutex.Lock()
				defer mutex.Unlock()
				if !run.Together && !job.Def.BuiltIn() && err != nil && ctx.Err() == nil {
					t.failure, err = e.Explain(err), nil // One chart holds up no other add-on.
				}
				errs = append(errs, err)
			})
		}
	}
	begin(run.Jobs)
	running.Wait()
	if i := slices.IndexFunc(errs, apierrors.IsForbidden); i >= 0 {
		return nil, e.allMissingRights(ctx, run.Jobs, errs[i])
	}
	inCatalogOrder := func(a, b *task) int { return slices.Index(e.Catalog, a.Def) - slices.Index(e.Catalog, b.Def) }
	tasks := slices.SortedFunc(maps.Values(byAddon), inCatalogOrder)
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	order(slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return t.failure != nil }))
	for _, t := range tasks {
		if t.reconciler.reader.Renderer.Coming == nil || len(t.after) > 0 || t.failure != nil {
			continue
		}
		// No other job brings what it needs, so it is planned with the cluster as it is.
		t.startOver()
		if err := retry(ctx, deadline, func() error { return t.prepare(ctx, deadline, func([]Job) {}) }); err != nil {
			return nil, err
		}
	}
	return tasks, nil
}

// prepare starts the providers' jobs as soon as they are known.
func (t *task) prepare(ctx context.Context, deadline time.Time, begin func([]Job)) error {
	ctx, cancel := context.WithTimeout(ctx, max(time.Minute, time.Until(deadline)))
	defer cancel()
	r := t.reconciler
	// Planning for a version that is about to change would make two revisions where one does.
	var once sync.Once
	err := wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (done bool, err error) {
		t.first, err = r.observe(ctx, t.Request, nil)
		if err != nil {
			return false, err
		}
		kubernetes := t.first.seen.Kubernetes
		if !kubernetes.Settling() || t.first.want.Mode != desire.Managed || r.policy.OnePass || time.Now().After(deadline) {
			return true, nil
		}
		once.Do(func() {
			r.engine.progress(report.Progress{Addon: t.Def.Name, Waiting: "the control plane is settling on Kubernetes " + kubernetes.Seen.String()})
		})
		return false, nil
	})
	if err != nil {
		return err
	}
	providers, err := r.providers(ctx, t.first)
	if err != nil {
		return err
	}
	begin(providers)
	t.first, err = r.preflight(ctx, t.first)
	return err
}

// predict adds the steps that the real run takes if every proof passes. It proves nothing, so it claims no health.
func (t *task) predict(result *report.Result) {
	p, left := t.first, t.first.plan
	addSteps(result, shown(p.plan.Steps))
	state, want, after := p.state, *p.want, *p.seen
	left.Steps, want.Certificate = nil, certs.Decision{}
	if state != plan.Blocked {
		after.Record, after.PodsRemain = p.plan.Record, false
	}
	if state == plan.Removing {
		state = plan.Absent
	}
	if then := plan.Predict(p.want, p.seen, p.plan); then.Record.Proven != nil && !t.reconciler.policy.NoProof {
		if len(shown(p.plan.Steps)) > 0 {
			result.Steps = append(result.Steps, plan.Proof(t.Def))
		}
		addSteps(result, shown(then.Steps))
		after.Record.GateOpen = then.Record.GateOpen
	}
	s := judge.Judge(state, &want, &after, left, nil)
	result.Addons = append(result.Addons, s.Addon)
	result.Succeeded = result.Succeeded && !s.Failed()
	if want.Mode != desire.Unmanaged && s.Addon.Phase != v1alpha1.PhaseBlocked {
		result.Documents = append(result.Documents, plan.Document(t.Def, record.Spec{}.Over(want.Accepted)))
	}
	if !t.Def.BuiltIn() && s.Addon.Phase != v1alpha1.PhaseBlocked {
		result.Definitions = append(result.Definitions, *plan.Definition(t.Def))
	}
}

// allMissingRights names every verb at once for a caller who may not even read.
func (e *Engine) allMissingRights(ctx context.Context, jobs []Job, cause error) error {
	kubernetes, err := observe.ServerVersion(ctx, e.Cluster)
	if err != nil {
		return cause
	}
	var needs act.Needs
	for _, job := range jobs {
		if !job.Def.BuiltIn() {
			return cause
		}
		spec := cmp.Or(job.Request.Change, &desire.Change{}).Apply(record.Spec{}, record.Spec{}).Over(record.Spec{})
		choice, err := upgrade.Choose(job.Def, addon.AutoVersion, kubernetes, "")
		if err != nil {
			return cause
		}
		set, err := desire.Render(job.Def, record.Target{Spec: spec, Version: choice.Version.Number, Kubernetes: kubernetes.String()})
		if err != nil {
			return cause
		}
		needs.AddInstall(set)
	}
	if denied, _ := needs.Missing(ctx, e.Cluster); len(denied) > 0 {
		return &report.FindingError{Finding: denied.Finding(desire.AddonRef(jobs[0].Def)), Cause: cause}
	}
	return cause
}

// providers lists the add-ons that must run for this one's sake. It never overrides an explicit false.
func (r *Reconciler) providers(ctx context.Context, p pass) ([]Job, error) {
	if r.policy.OnePass || p.want.Mode != desire.Managed || p.state == plan.Blocked && len(p.seen.UnmetNeeds) == 0 {
		return nil, nil
	}
	// An update changes the settings of one add-on, and nothing else.
	updates := p.want.Request.Change != nil && p.want.Request.Change.Enabled == nil
	var jobs []Job
	for _, need := range p.seen.Unmet {
		def := r.engine.Catalog.Find(need.Addon)
		if p.want.Target == nil {
			break
		}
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
