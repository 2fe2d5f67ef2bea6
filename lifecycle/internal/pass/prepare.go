package pass

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/preflight"
	"addonctl.dev/addonctl/lifecycle/internal/record"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// prepareAll plans and checks every job, and those of the add-ons that they need, before any of them writes.
func (e *Env) prepareAll(ctx context.Context, jobs []Job, deadline time.Time) ([]*worker, error) {
	var mutex sync.Mutex
	var workers []*worker
	var errs []error
	asked := map[*addon.Definition]bool{}
	var running sync.WaitGroup
	var begin func([]Job)
	begin = func(jobs []Job) {
		mutex.Lock()
		defer mutex.Unlock()
		for _, job := range jobs {
			if i := slices.IndexFunc(workers, func(k *worker) bool { return k.def == job.Def }); i >= 0 {
				if job.Request.Change == nil || asked[job.Def] {
					continue
				}
				// A plain pass over a provider gives way to the one that enables it.
				workers = slices.Delete(workers, i, i+1)
			}
			asked[job.Def] = job.Request.Change != nil
			k := e.newWorker(job.Def, job.Request)
			k.once = job.Once
			k.wantsOn = job.Request.Change != nil && job.Request.Change.Enabled != nil && *job.Request.Change.Enabled
			workers = append(workers, k)
			running.Go(func() {
				err := retry(ctx, deadline, func() error { return k.prepareWith(ctx, deadline, begin) })
				mutex.Lock()
				defer mutex.Unlock()
				errs = append(errs, err)
			})
		}
	}
	begin(jobs)
	running.Wait()
	slices.SortFunc(workers, func(a, b *worker) int { return slices.Index(e.Catalog, a.def) - slices.Index(e.Catalog, b.def) })
	err := errors.Join(errs...)
	if i := slices.IndexFunc(errs, apierrors.IsForbidden); i >= 0 {
		err = e.allMissingRights(ctx, jobs, errs[i])
	}
	return workers, err
}

// prepareWith is prepare, and starts the providers' jobs as soon as they are known.
func (k *worker) prepareWith(ctx context.Context, deadline time.Time, begin func([]Job)) error {
	bounded, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := k.look(bounded); err != nil {
		return err
	}
	// Planning for a version that is about to change would make two revisions where one does.
	for settling := false; k.world.Kubernetes.Settling() && !k.world.Goal.Frozen && !k.once && time.Now().Before(deadline); settling = true {
		if !settling {
			k.env.tell(report.Progress{Addon: k.def.Name, Waiting: "the control plane is settling on Kubernetes " + k.world.Kubernetes.Seen.String()})
		}
		sleep(bounded, pollInterval)
		if err := k.look(bounded); err != nil {
			return err
		}
	}
	providers, err := k.providers(bounded)
	if err != nil {
		return err
	}
	begin(providers)
	return k.preflight(bounded)
}

// allMissingRights names every verb at once for a caller who may not even look.
func (e *Env) allMissingRights(ctx context.Context, jobs []Job, cause error) error {
	kubernetes, err := observe.ServerVersion(ctx, e.Cluster)
	if err != nil {
		return cause
	}
	var needs preflight.Needs
	for _, job := range jobs {
		spec := intent.Spec{}
		if change := job.Request.Change; change != nil {
			spec = change.Apply(spec, spec)
		}
		spec = spec.Over(intent.Spec{})
		choice, err := upgrade.Choose(job.Def, addon.AutoVersion, kubernetes, "")
		if err != nil {
			return cause
		}
		set, err := e.newWorker(job.Def, job.Request).observer.Render(ctx, record.Target{Spec: spec, Version: choice.Version.Number, Kubernetes: kubernetes.String()})
		if err != nil {
			return cause
		}
		needs.AddInstall(set)
	}
	if denied, _ := needs.Missing(ctx, e.Cluster); len(denied) > 0 {
		return &report.FindingError{Finding: denied.Finding(goal.Ref(jobs[0].Def)), Cause: cause}
	}
	return cause
}
