package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	// passTimeout lets a dead writer's Lease expire within one pass of the manager.
	passTimeout = time.Minute
	// raceDelay is the wait after another writer has merely been first.
	raceDelay = 20 * time.Millisecond
	// maxRaces is how often in a row that may happen before it counts as a failure.
	maxRaces = 50
)

// Trigger is what the manager knows of why a pass is due.
type Trigger struct {
	// Deleted says that one of the add-on's objects is gone, so that the observation before the Lease can be spared.
	Deleted bool
	// Foreign says that something of someone else's has changed.
	Foreign bool
}

// Result is what the manager learns from one pass.
type Result struct {
	// Addon has no phase when the status stays as it was.
	Addon report.Addon
	Steps []report.Step
	// Objects are those whose change is a reason for another pass.
	Objects []kube.ID
	// RequeueAfter is when the next pass is due if nothing happens, or zero for never.
	RequeueAfter time.Duration
}

// Controller is the manager's Reconciler of one add-on.
type Controller struct {
	reconciler *Reconciler
	pace       pace
	// failures counts the passes in a row that ended in an error.
	failures int
}

// NewController makes a Controller. Until the context ends, it calls othersChanged when another install may have appeared.
func (e *Engine) NewController(ctx context.Context, def *addon.Definition, othersChanged func()) *Controller {
	r := e.NewReconciler(def, Policy{Caller: Manager})
	r.reader.Watcher = &adopt.Watcher{Life: ctx, Cluster: e.Cluster, Changed: othersChanged}
	return &Controller{reconciler: r}
}

// Reconcile is one pass: it makes the writes that are due, proves once, and does not wait.
func (c *Controller) Reconcile(term context.Context, trigger Trigger) (Result, error) {
	ctx, cancel := context.WithTimeout(term, passTimeout)
	defer cancel()
	deadline, _ := ctx.Deadline()
	r := c.reconciler
	r.steps, r.preflightHash = nil, ""
	if trigger.Foreign {
		r.reader.ForgetInventory()
	}
	if trigger.Deleted {
		_, _ = r.act(ctx, desire.Request{}, deadline) // If this fails, so does the pass.
	}
	outcome, err := r.Once(ctx, desire.Request{}, deadline)
	if err == nil {
		err = r.enableProviders(ctx, outcome.pass, deadline)
	}
	if err != nil {
		return c.fail(term, err) // A pass that has used up its time must still say so.
	}
	c.failures = 0
	p, result := outcome.pass, Result{Steps: r.steps}
	// One lost probe has left the Addon's status as it was, and does not change the metrics either.
	if p.seen.Addon == nil || p.seen.Addon.Status.Phase == outcome.Addon.Phase {
		result.Addon = outcome.Addon
	}
	if p.want.Mode != desire.Unmanaged {
		result.Objects, result.RequeueAfter = p.seen.Record.Objects, c.pace.next(outcome.Status, p.due(), time.Now())
	}
	return result, nil
}

func (c *Controller) fail(ctx context.Context, err error) (Result, error) {
	r := c.reconciler
	r.afterFailure(err)
	result := Result{Steps: r.steps}
	c.failures++
	if lostRace(err) && c.failures < maxRaces {
		result.RequeueAfter = raceDelay
		return result, nil
	}
	// One request that gets no answer does not change the status yet.
	if !unavailable(err) || c.failures >= maxFailures {
		r.reportFailure(ctx, err)
		result.Addon = judge.Failure(r.def.Name).Addon
	}
	return result, err
}

// enableProviders creates the Addons that this one needs. A provider that has an Addon has its own Controller.
func (r *Reconciler) enableProviders(ctx context.Context, p pass, deadline time.Time) error {
	providers, err := r.providers(ctx, p)
	for _, job := range providers {
		if job.Request.Change != nil && err == nil {
			_, err = r.engine.NewReconciler(job.Def, Policy{Caller: Manager, NoProof: true}).Once(ctx, job.Request, deadline)
		}
	}
	return err
}

// due says how soon a pass has work even if nothing else happens, or is zero.
func (p pass) due() time.Duration {
	var waits []time.Duration
	if renewal := p.want.Certificate.Due; !renewal.IsZero() {
		waits = append(waits, max(renewal.Sub(p.seen.Now), time.Second))
	}
	if postponed := p.seen.Record.Postponed; postponed != nil {
		waits = append(waits, postponed.RetryAt.Sub(p.seen.Now))
	}
	for _, found := range p.seen.Drifts {
		waits = append(waits, found.Delay)
	}
	waits = slices.DeleteFunc(waits, func(d time.Duration) bool { return d <= 0 })
	if len(waits) == 0 {
		return 0
	}
	return slices.Min(waits)
}

const (
	// restInterval keeps a resting manager below four proofs a minute.
	restInterval = 15100 * time.Millisecond
	busyInterval = 500 * time.Millisecond
	// troubleInterval is for an add-on that is known not to work.
	troubleInterval = 5 * time.Second
)

// pace says when the manager passes again if no event comes.
type pace struct {
	// unsettledSince is when the add-on was last at rest.
	unsettledSince time.Time
}

// next returns zero for never. due is how soon there is work in any case, or zero.
func (p *pace) next(s judge.Status, due time.Duration, now time.Time) time.Duration {
	since, shortest := cmp.Or(p.unsettledSince, now), restInterval
	p.unsettledSince = since
	switch {
	case s.Addon.Phase == v1alpha1.PhaseDisabled:
		p.unsettledSince = time.Time{}
		return 0
	case s.Probing:
		return busyInterval
	case s.Waiting != "" && s.Addon.Phase != v1alpha1.PhaseDegraded:
		shortest = busyInterval
	case s.Waiting != "" || s.Addon.EvictionsHeld:
		shortest = troubleInterval
	default:
		p.unsettledSince = time.Time{}
	}
	// What has taken long will not end within the next moment either.
	return min(max(now.Sub(since)/8, shortest), restInterval, cmp.Or(due, restInterval))
}
