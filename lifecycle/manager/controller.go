package manager

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	// maxRetryDelay keeps the manager within half a minute of an API server that comes back.
	maxRetryDelay = 8 * time.Second
	// quickJobs run side by side. One that takes longer than slowAfter no longer counts, so that it holds up no other.
	quickJobs = 8
	slowAfter = time.Second
)

// job is an item of the queue, which never hands the same one to two goroutines.
type job struct {
	kind jobKind
	// addon is set for a pass.
	addon string
}

type jobKind int

const (
	passOver jobKind = iota
	loadCatalog
	pruneCharts
)

// clusterController is one term of leadership over one cluster.
type clusterController struct {
	settings
	name    string
	log     logr.Logger
	queue   workqueue.TypedRateLimitingInterface[job]
	watches *watches
	// base knows only the built-in add-ons, and current the declared ones too.
	base         *engine.Engine
	current      atomic.Pointer[engine.Engine]
	lastPruneDue atomic.Pointer[time.Time]

	mutex    sync.Mutex
	triggers map[string]engine.Trigger
	addons   map[string]*managedAddon
}

// managedAddon is one add-on under one definition.
type managedAddon struct {
	def        *addon.Definition
	controller *engine.Controller
	// phase and version are those of the last pass.
	phase   v1alpha1.Phase
	version string
	// readyWith holds its objects while it is Ready. The clusterController's mutex guards it.
	readyWith []kube.ID
}

// control manages a cluster's add-ons until the context ends.
func control(ctx context.Context, cluster *kube.Cluster, name string, s settings) {
	c := &clusterController{
		settings: s, name: name, log: logr.FromContextOrDiscard(ctx),
		triggers: map[string]engine.Trigger{}, addons: map[string]*managedAddon{},
		base: &engine.Engine{
			Cluster: cluster, Catalog: s.Catalog, Actor: "addonctl manager", LeaseDuration: s.LeaseDuration, SettleTime: s.SettleTime,
		},
	}
	// A member's definitions must not choose which addresses the hub calls.
	if !s.Fleet {
		c.base.Fetch = engine.Fetcher(cluster, chart.Source{RemoteOnly: true})
	}
	c.current.Store(c.base)
	if c.installAPI(ctx) != nil {
		return
	}
	retries := workqueue.NewTypedItemExponentialFailureRateLimiter[job](100*time.Millisecond, maxRetryDelay)
	c.queue = workqueue.NewTypedRateLimitingQueue(retries)
	context.AfterFunc(ctx, c.queue.ShutDown)
	c.watches = &watches{
		ctx: ctx, cluster: cluster, changed: c.changed, resumed: c.resumed,
		wanted: map[string][]interest{}, running: map[kube.Scope]*watch{},
	}
	c.watches.want("", ownInterests())
	go c.followVersion(ctx)
	var observing sync.WaitGroup
	defer observing.Wait()
	observing.Go(func() { keepObserving(ctx, cluster) })
	c.work(ctx)
}

// work runs the queue's jobs, and returns once the last has ended.
func (c *clusterController) work(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	slots := make(chan struct{}, quickJobs)
	for {
		slots <- struct{}{}
		next, over := c.queue.Get()
		if over || ctx.Err() != nil {
			return
		}
		running.Go(func() {
			defer c.queue.Done(next)
			leave := sync.OnceFunc(func() { <-slots })
			defer leave()
			defer time.AfterFunc(slowAfter, leave).Stop()
			again, err := c.do(ctx, next)
			c.requeue(ctx, next, again, err)
		})
	}
}

func (c *clusterController) requeue(ctx context.Context, done job, again time.Duration, err error) {
	if err == nil {
		c.queue.Forget(done)
	} else if ctx.Err() == nil {
		c.log.Error(err, "failed, and will try again", "addon", done.addon)
	}
	if again > 0 {
		c.queue.AddAfter(done, again)
	} else if err != nil {
		c.queue.AddRateLimited(done)
	}
}

// do returns when the job is due again, or zero.
func (c *clusterController) do(ctx context.Context, j job) (again time.Duration, err error) {
	defer func() {
		// What one chart makes a pass trip over must not end the care of all the others.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	switch j.kind {
	case loadCatalog:
		return 0, c.loadCatalog(ctx)
	case pruneCharts:
		return c.pruneCharts(ctx)
	default:
		return c.pass(ctx, j.addon)
	}
}

// wake queues a pass over an add-on, if there is one of that name.
func (c *clusterController) wake(name string, trigger engine.Trigger) {
	if c.catalog().Find(name) == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	earlier := c.triggers[name]
	c.triggers[name] = engine.Trigger{Deleted: earlier.Deleted || trigger.Deleted, Foreign: earlier.Foreign || trigger.Foreign}
	c.queue.Add(job{passOver, name})
}

func (c *clusterController) wakeAll(trigger engine.Trigger, which func(*addon.Definition) bool) {
	for _, def := range c.catalog() {
		if which(def) {
			c.wake(def.Name, trigger)
		}
	}
}

// take returns an add-on under its present definition, with the reasons for its pass. It is nil for one that is gone.
func (c *clusterController) take(ctx context.Context, name string) (*managedAddon, engine.Trigger) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	trigger, e := c.triggers[name], c.current.Load()
	delete(c.triggers, name)
	switch a, def := c.addons[name], e.Catalog.Find(name); {
	case def == nil:
		delete(c.addons, name)
	case a == nil || a.def != def:
		c.addons[name] = &managedAddon{def: def, controller: e.NewController(ctx, def, engine.Watches{
			OthersChanged: func() { c.wake(name, engine.Trigger{Foreign: true}) }, Version: c.watches.version,
		})}
	default:
		a.controller.Use(e)
	}
	return c.addons[name], trigger
}

func (c *clusterController) pass(ctx context.Context, name string) (again time.Duration, err error) {
	a, trigger := c.take(ctx, name)
	if a == nil {
		c.watches.want(name, nil)
		c.Metrics.drop(c.name, name)
		return 0, nil
	}
	began := time.Now()
	result, err := a.controller.Reconcile(ctx, trigger)
	if ctx.Err() != nil {
		return 0, nil
	}
	c.Metrics.observe(c.name, name, result, err, time.Since(began))
	logSteps(c.log.WithValues("addon", name), result.Steps)
	c.notePhase(a, result.Addon)
	c.noteObjects(a, result)
	if !a.def.BuiltIn() && slices.ContainsFunc(result.Steps, changesRevisions) {
		c.pruneSoon()
	}
	if result.StaleDefinition {
		c.queue.Add(job{kind: loadCatalog})
	}
	if result.Observed && c.cover(a.def, result) && result.Rest > 0 {
		return wait.Jitter(result.Rest, 0.1), nil
	}
	return result.RequeueAfter, err
}

func changesRevisions(step report.Step) bool {
	return slices.Contains([]report.Action{report.Install, report.Upgrade, report.RollBack, report.Uninstall}, step.Action)
}

func logSteps(log logr.Logger, steps []report.Step) {
	for _, step := range steps {
		log.Info(string(step.Action), "object", step.Object.String(), "reason", step.Reason)
	}
}

func (c *clusterController) noteObjects(a *managedAddon, result engine.Result) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	a.readyWith = nil
	if result.Addon.Phase == v1alpha1.PhaseReady {
		a.readyWith = result.Objects
	}
}

func (c *clusterController) notePhase(a *managedAddon, now report.Addon) {
	if now.Phase == "" || now.Phase == a.phase && now.Version == a.version {
		return
	}
	if now.Phase != a.phase {
		details := []any{"addon", a.def.Name, "phase", now.Phase, "version", now.Version}
		if addon.HasError(now.Findings) {
			details = append(details, "code", now.Findings[0].Code, "message", now.Findings[0].Message)
		}
		c.log.Info("phase changed", details...)
	}
	if a.phase == v1alpha1.PhaseBlocked {
		c.watches.retry(a.def.Name) // The cure may have been a new right.
	}
	a.phase, a.version = now.Phase, now.Version
	c.wakeDependents(a.def.Name)
}
