package manager

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/go-logr/logr"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/sizing"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/rightsize"
)

// observeInterval finds the workloads of the kinds that are not watched, and those that have got a new owner.
const observeInterval = 10 * time.Minute

// workloadInterests are watched only while a namespace has the label.
var workloadInterests = []interest{
	{Scope: kube.Scope{Kind: kube.Deployment}},
	{Scope: kube.Scope{Kind: kube.StatefulSet}},
	{Scope: kube.Scope{Kind: kube.DaemonSet}},
	{Scope: kube.Scope{Kind: kube.Kind{GroupVersionKind: batchv1.SchemeGroupVersion.WithKind("CronJob"), Resource: "cronjobs"}}},
	{Scope: kube.Scope{Kind: sizing.VPAKind}},
}

// observer keeps a VPA for each workload of the labelled namespaces. Without any, it holds one watch and sends nothing else.
type observer struct {
	cluster *kube.Cluster
	log     logr.Logger
	queue   workqueue.TypedRateLimitingInterface[string]
	watches *watches

	mutex sync.Mutex
	// labelled has the namespaces, each with the problems that the log has told of.
	labelled map[string]map[string]bool
}

// keepObserving returns when the context ends.
func keepObserving(ctx context.Context, cluster *kube.Cluster) {
	o := &observer{
		cluster: cluster, log: logr.FromContextOrDiscard(ctx), labelled: map[string]map[string]bool{},
		queue: workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[string](time.Second, observeInterval)),
	}
	context.AfterFunc(ctx, o.queue.ShutDown)
	o.watches = &watches{
		ctx: ctx, cluster: cluster, changed: o.changed, resumed: o.resumed,
		wanted: map[string][]interest{}, running: map[kube.Scope]*watch{},
	}
	o.watches.want("namespaces", []interest{{Scope: kube.Scope{Kind: kube.Namespace, Selector: sizing.Label + "=" + sizing.Observed}}})
	for {
		namespace, over := o.queue.Get()
		if over || ctx.Err() != nil {
			return
		}
		if err := o.pass(ctx, namespace); err == nil {
			o.queue.Forget(namespace)
		} else if ctx.Err() == nil {
			o.log.Error(err, "cannot observe, and will try again", "namespace", namespace)
			o.queue.AddRateLimited(namespace)
		}
		o.queue.Done(namespace)
	}
}

func (o *observer) changed(scope kube.Scope, change kube.Change) {
	object := change.After
	if object == nil {
		object = change.Before
	}
	if scope.Kind == kube.Namespace {
		o.queue.Add(object.Name)
		return
	}
	needsVPA := change.Before == nil && !change.Listed
	if scope.Kind == sizing.VPAKind {
		needsVPA = change.After == nil
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if _, labelled := o.labelled[object.Namespace]; labelled && needsVPA {
		o.queue.AddAfter(object.Namespace, calmDelay)
	}
}

// resumed looks at every namespace, since what came while a watch did not run has no event.
func (o *observer) resumed(kube.Scope) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for namespace := range o.labelled {
		o.queue.AddAfter(namespace, calmDelay)
	}
}

func (o *observer) pass(ctx context.Context, name string) (err error) {
	defer func() {
		// What one user's workload makes a check trip over must not end the care of the add-ons.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	var namespace corev1.Namespace
	if err := o.cluster.Get(ctx, client.ObjectKey{Name: name}, &namespace); client.IgnoreNotFound(err) != nil {
		return err
	}
	labelled := namespace.Labels[sizing.Label] == sizing.Observed && namespace.DeletionTimestamp == nil
	if o.follow(name, labelled); !labelled {
		return nil
	}
	result, err := sizing.Observe(ctx, o.cluster, rightsize.Scope{Namespace: name}, false)
	if err != nil {
		return err
	}
	o.tell(name, result)
	if failed := result.With(report.Failed); len(failed) > 0 {
		return errors.New(failed[0].Object.String() + ": " + failed[0].Reason)
	}
	if len(result.Findings) > 0 {
		return &report.FindingError{Finding: result.Findings[0]}
	}
	o.queue.AddAfter(name, observeInterval)
	return nil
}

// follow starts the watches of workloads with the first namespace, and stops them with the last.
func (o *observer) follow(namespace string, labelled bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !labelled {
		delete(o.labelled, namespace)
	} else if o.labelled[namespace] == nil {
		o.labelled[namespace] = map[string]bool{}
	}
	if len(o.labelled) == 0 {
		o.watches.want("workloads", nil)
		return
	}
	o.watches.want("workloads", workloadInterests)
	// VPA may have been installed since its watch was refused.
	o.watches.retry("workloads")
}

// tell logs what was made, and each workload that is left out once.
func (o *observer) tell(namespace string, result *report.Sizing) {
	for _, w := range result.With(report.Created, report.Retargeted) {
		o.log.Info("observing", "object", w.Object.String(), "vpa", w.VPA)
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	told := map[string]bool{}
	for _, w := range result.With(report.LeftOut) {
		told[w.Object.String()] = true
		if !o.labelled[namespace][w.Object.String()] {
			o.log.Info("not observing", "object", w.Object.String(), "reason", w.Reason)
		}
	}
	o.labelled[namespace] = told
}
