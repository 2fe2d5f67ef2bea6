package manager

import (
	"context"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// maxRetryDelay keeps the manager within half a minute of an API server that comes back.
const maxRetryDelay = 8 * time.Second

// clusterController is one term of leadership over one cluster.
type clusterController struct {
	settings
	name    string
	engine  *engine.Engine
	log     logr.Logger
	addons  map[string]*managedAddon
	watches *watches
}

// managedAddon is one add-on. The queue never hands the same one to two goroutines.
type managedAddon struct {
	controller *engine.Controller
	phase      v1alpha1.Phase

	mutex   sync.Mutex
	trigger engine.Trigger
}

func control(ctx context.Context, cluster *kube.Cluster, name string, s settings) error {
	e := &engine.Engine{
		Cluster: cluster, Catalog: s.Catalog, Actor: "addonctl manager", LeaseDuration: s.LeaseDuration, SettleTime: s.SettleTime,
	}
	c := &clusterController{settings: s, name: name, engine: e, log: logr.FromContextOrDiscard(ctx), addons: map[string]*managedAddon{}}
	err := wait.PollUntilContextCancel(ctx, 2*time.Second, true, func(ctx context.Context) (bool, error) {
		_, err := e.EnsureAPI(ctx, desire.AddonCRDID)
		if err != nil {
			c.log.Error(err, "cannot install the CRD of the Addon resource")
		}
		return err == nil, nil
	})
	if err != nil {
		return nil // The term is over.
	}
	ctrl, err := controller.NewTypedUnmanaged("addon", controller.TypedOptions[string]{
		Reconciler: c, MaxConcurrentReconciles: len(s.Catalog), SkipNameValidation: ptr.To(true),
		RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[string](100*time.Millisecond, maxRetryDelay),
		LogConstructor: func(name *string) logr.Logger {
			if name == nil {
				return c.log.V(1)
			}
			return c.log.WithValues("addon", *name)
		},
	})
	if err != nil {
		return err
	}
	err = ctrl.Watch(source.TypedFunc[string](func(_ context.Context, queue workqueue.TypedRateLimitingInterface[string]) error {
		for _, def := range s.Catalog {
			othersChanged := func() { c.wake(queue, def.Name, engine.Trigger{Foreign: true}) }
			c.addons[def.Name] = &managedAddon{controller: e.NewController(ctx, def, othersChanged)}
		}
		c.watches = startWatches(ctx, cluster, func(name string, trigger engine.Trigger) { c.wake(queue, name, trigger) })
		return nil
	}))
	if err != nil {
		return err
	}
	return ctrl.Start(ctx)
}

// wake queues a pass over an add-on, or with no name over all.
func (c *clusterController) wake(queue workqueue.TypedInterface[string], name string, trigger engine.Trigger) {
	if name != "" && c.addons[name] == nil {
		queue.Add(name)
	}
	for each, a := range c.addons {
		if name == "" || name == each {
			a.mutex.Lock()
			a.trigger = engine.Trigger{Deleted: a.trigger.Deleted || trigger.Deleted, Foreign: a.trigger.Foreign || trigger.Foreign}
			a.mutex.Unlock()
			queue.Add(each)
		}
	}
}

// Reconcile runs one pass.
func (c *clusterController) Reconcile(ctx context.Context, name string) (reconcile.Result, error) {
	a, log := c.addons[name], c.log.WithValues("addon", name)
	if a == nil {
		_, err := c.engine.UnknownAddons(ctx, true)
		return reconcile.Result{}, err
	}
	a.mutex.Lock()
	trigger := a.trigger
	a.trigger = engine.Trigger{}
	a.mutex.Unlock()

	began := time.Now()
	result, err := a.controller.Reconcile(ctx, trigger)
	if ctx.Err() != nil {
		return reconcile.Result{}, nil
	}
	c.Metrics.observe(c.name, name, result, err, time.Since(began))
	for _, step := range result.Steps {
		log.Info(string(step.Action), "object", step.Object.String(), "reason", step.Reason)
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	if phase := result.Addon.Phase; phase != a.phase && phase != "" {
		a.phase = phase
		details := []any{"phase", phase, "version", result.Addon.Version}
		if findings := result.Addon.Findings; addon.HasError(findings) {
			details = append(details, "code", findings[0].Code, "message", findings[0].Message)
		}
		log.Info("phase changed", details...)
	}
	c.watches.cover(name, result.Objects)
	return reconcile.Result{RequeueAfter: result.RequeueAfter}, nil
}
