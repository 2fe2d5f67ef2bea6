package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	// passTimeout lets a dead writer's Lease expire within one pass of the manager.
	passTimeout = time.Minute
	// longRest is for an add-on whose every change a watch tells of.
	longRest = 5 * time.Minute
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
	// Observed says that the pass got far enough to know the next three, whose changes are reasons for another.
	Observed bool
	// Objects are the add-on's own, Namespace holds its release, and Sources are what its render is made from.
	Objects   []kube.ID
	Namespace string
	Sources   []kube.Scope
	// RequeueAfter is when the next pass is due if nothing happens, or zero for never.
	RequeueAfter time.Duration
	// Rest, unless it is zero, may take the place of RequeueAfter while all of those are watched.
	Rest time.Duration
	// CertificateDue is when the add-on's certificate is to be renewed, or zero.
	CertificateDue time.Time
	// StaleDefinition says that the AddonDefinition has changed, so that this Controller writes nothing more.
	StaleDefinition bool
}

// Watches connects a Controller to the manager's watches.
type Watches struct {
	// OthersChanged is called when another install may have appeared.
	OthersChanged func()
	// Version returns the resourceVersion that a watch has last seen of an object, or "".
	Version func(kube.ID) string
}

// Controller is the manager's Reconciler of one add-on.
type Controller struct {
	reconciler *Reconciler
	pace       pace
	// failures counts the passes in a row that ended in an error.
	failures int
}

// NewController makes a Controller, which lasts until the context ends.
func (e *Engine) NewController(ctx context.Context, def *addon.Definition, watches Watches) *Controller {
	r := e.NewReconciler(def, Policy{Caller: Manager})
	if def.BuiltIn() {
		r.reader.Watcher = &adopt.Watcher{Life: ctx, Cluster: e.Cluster, Changed: watches.OthersChanged}
	} else {
		r.reader.Cache = &kube.Cache{Watched: watches.Version}
		r.reader.Renderer.Cache = r.reader.Cache
	}
	return &Controller{reconciler: r}
}

// Use moves the Controller to an engine with a newer catalogue, in which its own definition is the same.
func (c *Controller) Use(e *Engine) {
	c.reconciler.engine, c.reconciler.reader.Catalog = e, e.Catalog
}

// Reconcile is one pass: it makes the writes that are due, proves once, and does not wait.
func (c *Controller) Reconcile(term context.Context, trigger Trigger) (Result, error) {
	r, timeout := c.reconciler, passTimeout
	if !r.def.BuiltIn() {
		timeout += chart.FetchTimeout + chart.MaxRenderTime
	}
	ctx, cancel := context.WithTimeout(term, timeout)
	defer cancel()
	deadline, _ := ctx.Deadline()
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
	if c.giveUpTakeOver(term, outcome, err) {
		return Result{Steps: r.steps, RequeueAfter: raceDelay}, nil
	}
	if err != nil {
		return c.fail(term, err) // A pass that has used up its time must still say so.
	}
	c.failures = 0
	p, result := outcome.pass, Result{Steps: r.steps, Observed: true, CertificateDue: outcome.pass.want.Certificate.Due}
	// One lost probe has left the Addon's status as it was, and does not change the metrics either.
	if p.seen.Addon == nil || p.seen.Addon.Status.Phase == outcome.Addon.Phase {
		result.Addon = outcome.Addon
	}
	if p.want.Mode == desire.Unmanaged {
		return result, nil
	}
	result.Objects, result.Sources = p.seen.Record.Objects, p.sources()
	if applied := p.seen.Record.Applied; applied != nil {
		result.Namespace = applied.Spec.Namespace
	}
	result.RequeueAfter = c.pace.next(outcome.Status, p.due(), time.Now())
	if outcome.mayRest() {
		result.Rest = longRest
	}
	return result, nil
}

// mayRest reports whether the add-on stays as it is for as long as its objects and sources do.
func (o Outcome) mayRest() bool {
	p := o.pass
	if p.want.Def.BuiltIn() || o.Addon.Phase != v1alpha1.PhaseReady || p.due() > 0 || p.want.Set == nil {
		return false
	}
	// No watch tells of a proof's verdict, of a webhook's endpoints, or of a new right.
	probed := len(p.want.Def.Proofs) > 0 || slices.ContainsFunc(p.want.Set.Released, kube.Routes) || len(p.want.Set.Declared.Converted) > 0
	return !probed && !slices.ContainsFunc(o.Addon.Findings, isLackOfRights) && !p.seen.Kubernetes.Mixed
}

// sources lists what the desired state depends on, beside the Addon, its definition and the Kubernetes version.
func (p pass) sources() []kube.Scope {
	spec := p.want.Accepted
	if p.seen.Addon != nil {
		// The Addon's spec is not accepted while a source is missing.
		written, _ := record.SpecOf(p.want.Def, p.seen.Addon.Spec) // The pass has read it.
		spec = written.Over(p.seen.Record.Accepted)
	}
	if !spec.On() {
		return nil
	}
	var scopes []kube.Scope
	for _, source := range slices.Concat(spec.ValuesFrom, p.want.Accepted.ValuesFrom) {
		scope := kube.Scope{Kind: kube.Secret, Namespace: spec.Namespace, Name: source.Secret}
		if source.Secret == "" {
			scope.Kind, scope.Name = kube.ConfigMap, source.ConfigMap
		}
		scopes = append(scopes, scope)
	}
	if len(spec.NamespaceLabels) > 0 {
		scopes = append(scopes, kube.Scope{Kind: kube.Namespace, Name: spec.Namespace})
	}
	needsAPI := slices.ContainsFunc(p.want.Def.Needs, func(need addon.Need) bool { return need.API != "" })
	if needsAPI || p.want.Target != nil && len(p.want.Target.Frozen.APIs) > 0 {
		scopes = append(scopes, kube.Scope{Kind: kube.CRD}, kube.Scope{Kind: kube.APIService})
	}
	return scopes
}

// errStaleDefinition ends a pass of the manager that started from an earlier AddonDefinition.
var errStaleDefinition = fmt.Errorf("%w: its AddonDefinition", errOutdated)

func (c *Controller) fail(ctx context.Context, err error) (Result, error) {
	r := c.reconciler
	r.afterFailure(err)
	result := Result{Steps: r.steps}
	c.failures++
	if lostRace(err) && c.failures < maxRaces || errors.Is(err, errStaleDefinition) {
		result.RequeueAfter, result.StaleDefinition = raceDelay, errors.Is(err, errStaleDefinition)
		if result.StaleDefinition {
			result.RequeueAfter = busyInterval
		}
		return result, nil
	}
	if apierrors.IsForbidden(err) && !r.def.BuiltIn() {
		result.RequeueAfter = restInterval // Only a person can grant a right.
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
	stored := p.seen.Record
	for _, failed := range []*record.Rejection{stored.Postponed, stored.Rejected, cmp.Or(stored.Progress, &record.Progress{}).Failure} {
		if failed != nil {
			waits = append(waits, failed.RetryAt.Sub(p.seen.Now))
		}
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
