package keeper

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/pass"
)

// watches only wake passes, which read for themselves. So they hold names and labels, and only of our own objects.
type watches struct {
	ctx    context.Context
	client metadata.Interface
	wake   func(name string, hint pass.Hint)

	mutex   sync.Mutex
	started map[watched]bool
}

type watched struct {
	kind      cluster.Kind
	namespace string
}

func startWatches(ctx context.Context, c *cluster.Cluster, wake func(string, pass.Hint)) (*watches, error) {
	client, err := metadata.NewForConfigAndClient(c.Config, c.HTTP)
	if err != nil {
		return nil, err
	}
	w := &watches{ctx: ctx, client: client, wake: wake, started: map[watched]bool{}}
	for _, kind := range []cluster.Kind{cluster.Addon, cluster.MutatingWebhook, cluster.CRD} {
		w.start(watched{kind: kind}, "")
	}
	w.start(watched{cluster.ConfigMap, cluster.HomeNamespace}, "")
	return w, nil
}

// cover makes sure that a change of any of the objects, or of the release beside them, wakes a pass.
func (w *watches) cover(name string, objects []object.ID) {
	for _, id := range objects {
		if kind, known := cluster.KnownKind(id.Empty().GroupVersionKind()); known {
			w.start(watched{kind, id.Namespace}, name)
			if kind == cluster.Deployment {
				w.start(watched{cluster.Secret, id.Namespace}, name)
			}
		}
	}
}

func (w *watches) start(what watched, name string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.started[what] {
		return
	}
	w.started[what] = true
	resource := w.client.Resource(what.kind.GroupVersion().WithResource(what.kind.Resource)).Namespace(what.namespace)
	narrow := func(o metav1.ListOptions) metav1.ListOptions {
		// A stale webhook bears none of our labels.
		if what.kind != cluster.Addon && what.kind != cluster.MutatingWebhook {
			o.LabelSelector = addon.AddonLabel
		}
		return o
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: &metav1.PartialObjectMetadata{},
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
				return resource.List(ctx, narrow(o))
			},
			WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
				return resource.Watch(ctx, narrow(o))
			},
		},
		Transform: func(o any) (any, error) {
			if partial, ok := o.(*metav1.PartialObjectMetadata); ok {
				partial.ManagedFields, partial.Annotations = nil, nil
			}
			return o, nil
		},
		Handler: cache.ResourceEventHandlerDetailedFuncs{
			AddFunc: func(o any, listed bool) {
				if !listed || what.kind == cluster.Addon {
					w.notice(what.kind, nil, metaOf(o))
				}
			},
			UpdateFunc: func(before, after any) { w.notice(what.kind, metaOf(before), metaOf(after)) },
			DeleteFunc: func(o any) { w.notice(what.kind, metaOf(o), nil) },
		},
	})
	go informer.RunWithContext(w.ctx)
	go func() {
		// What changed before the watch began has no event.
		if cache.WaitForCacheSync(w.ctx.Done(), informer.HasSynced) {
			w.wake(name, pass.Hint{})
		}
	}()
}

func metaOf(o any) *metav1.PartialObjectMetadata {
	if tombstone, ok := o.(cache.DeletedFinalStateUnknown); ok {
		o = tombstone.Obj
	}
	partial, _ := o.(*metav1.PartialObjectMetadata)
	return partial
}

func (w *watches) notice(kind cluster.Kind, before, after *metav1.PartialObjectMetadata) {
	latest := after
	if latest == nil {
		latest = before
	}
	switch changed := before != nil && after != nil; {
	case latest == nil, changed && before.ResourceVersion == after.ResourceVersion:
	case kind == cluster.Addon:
		if !changed || before.Generation != after.Generation || before.UID != after.UID {
			w.wake(latest.Name, pass.Hint{Stranger: true})
		}
	case latest.Labels[addon.AddonLabel] == "":
		w.wake("", pass.Hint{Stranger: true})
	default:
		w.wake(latest.Labels[addon.AddonLabel], pass.Hint{Broken: after == nil && kind == cluster.MutatingWebhook})
	}
}
