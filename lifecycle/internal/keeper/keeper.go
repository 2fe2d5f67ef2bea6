package keeper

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
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/pass"
)

// maxRetryDelay keeps the manager within half a minute of an API server that comes back.
const maxRetryDelay = 8 * time.Second

// keeper is one term of leadership over one cluster.
type keeper struct {
	Settings
	name    string
	env     *pass.Env
	log     logr.Logger
	addons  map[string]*kept
	watches *watches
}

// kept is one add-on. The queue never hands the same one to two goroutines.
type kept struct {
	tender *pass.Tender
	phase  v1alpha1.Phase

	mutex sync.Mutex
	hint  pass.Hint
}

func keep(ctx context.Context, c *cluster.Cluster, name string, s Settings) error {
	env := &pass.Env{Cluster: c, Catalog: s.Catalog, Actor: "addonctl manager", LeaseDuration: s.LeaseDuration, SettleTime: s.SettleTime}
	k := &keeper{Settings: s, name: name, env: env, log: logr.FromContextOrDiscard(ctx), addons: map[string]*kept{}}
	for _, def := range s.Catalog {
		k.addons[def.Name] = &kept{tender: env.NewTender(def)}
	}
	err := wait.PollUntilContextCancel(ctx, 2*time.Second, true, func(ctx context.Context) (bool, error) {
		_, err := env.EnsureAPI(ctx)
		if err != nil {
			k.log.Error(err, "cannot install the CRD of the Addon resource")
		}
		return err == nil, nil
	})
	if err != nil {
		return nil // The term is over.
	}
	control, err := controller.NewTypedUnmanaged("addon", controller.TypedOptions[string]{
		Reconciler: k, MaxConcurrentReconciles: len(s.Catalog), SkipNameValidation: ptr.To(true),
		RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[string](100*time.Millisecond, maxRetryDelay),
		LogConstructor: func(name *string) logr.Logger {
			if name == nil {
				return k.log.V(1)
			}
			return k.log.WithValues("addon", *name)
		},
	})
	if err != nil {
		return err
	}
	err = control.Watch(source.TypedFunc[string](func(_ context.Context, queue workqueue.TypedRateLimitingInterface[string]) error {
		k.watches = startWatches(ctx, c, func(name string, hint pass.Hint) { k.wake(queue, name, hint) })
		return nil
	}))
	if err != nil {
		return err
	}
	return control.Start(ctx)
}

// wake queues a pass over an add-on, or with no name over all.
func (k *keeper) wake(queue workqueue.TypedInterface[string], name string, hint pass.Hint) {
	if name != "" && k.addons[name] == nil {
		queue.Add(name)
	}
	for each, a := range k.addons {
		if name == "" || name == each {
			a.mutex.Lock()
			a.hint = pass.Hint{Broken: a.hint.Broken || hint.Broken, Stranger: a.hint.Stranger || hint.Stranger}
			a.mutex.Unlock()
			queue.Add(each)
		}
	}
}

// Reconcile runs one pass.
func (k *keeper) Reconcile(ctx context.Context, name string) (reconcile.Result, error) {
	a, log := k.addons[name], k.log.WithValues("addon", name)
	if a == nil {
		_, err := k.env.Strays(ctx, true)
		return reconcile.Result{}, err
	}
	a.mutex.Lock()
	hint := a.hint
	a.hint = pass.Hint{}
	a.mutex.Unlock()

	began := time.Now()
	tended, err := a.tender.Tend(ctx, hint)
	if ctx.Err() != nil {
		return reconcile.Result{}, nil
	}
	k.Metrics.observe(k.name, name, tended, err, time.Since(began))
	for _, step := range tended.Steps {
		log.Info(string(step.Action), "object", step.Object.String(), "reason", step.Reason)
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	if phase := tended.Addon.Phase; phase != a.phase && phase != "" {
		a.phase = phase
		details := []any{"phase", phase, "version", tended.Addon.Version}
		if findings := tended.Addon.Findings; addon.HasError(findings) {
			details = append(details, "code", findings[0].Code, "message", findings[0].Message)
		}
		log.Info("phase changed", details...)
	}
	k.watches.cover(name, tended.Objects)
	return reconcile.Result{RequeueAfter: tended.Again}, nil
}
