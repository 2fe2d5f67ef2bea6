package kube

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Selection lists some objects, always in the same order. It reports false until they are known.
type Selection[T client.Object] func() ([]T, bool)

// Select watches a kind in all namespaces until the context ends, and holds only the objects that keep accepts.
func Select[T client.Object](ctx context.Context, c *Cluster, empty client.ObjectList, keep func(T) bool, changed func()) Selection[T] {
	var held atomic.Pointer[[]T]
	store := cache.NewUndeltaStore(func(items []any) {
		now := make([]T, len(items))
		for i, item := range items {
			now[i] = item.(T)
		}
		slices.SortFunc(now, func(a, b T) int { return strings.Compare(string(a.GetUID()), string(b.GetUID())) })
		same := func(a, b T) bool { return a.GetResourceVersion() == b.GetResourceVersion() }
		if before := held.Swap(&now); before == nil || !slices.EqualFunc(*before, now, same) {
			changed()
		}
	}, cache.MetaNamespaceKeyFunc)
	go cache.NewReflector(filtered(c, empty, keep), *new(T), store, 0).RunWithContext(ctx)
	return func() ([]T, bool) {
		if now := held.Load(); now != nil {
			return *now, true
		}
		return nil, false
	}
}

// filtered drops the unwanted objects of each page and event, so that memory does not grow with the cluster.
func filtered[T client.Object](c *Cluster, empty client.ObjectList, keep func(T) bool) cache.ListerWatcher {
	watcher, err := client.NewWithWatch(c.Config, client.Options{HTTPClient: c.HTTP, Scheme: Scheme(), Mapper: c.RESTMapper()})
	utilruntime.Must(err) // The handle was built from the same configuration.
	return &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			page := empty.DeepCopyObject().(client.ObjectList)
			if err := c.List(ctx, page, client.Limit(500), client.Continue(o.Continue)); err != nil {
				return nil, err
			}
			items, _ := meta.ExtractList(page) // It is a list.
			return page, meta.SetList(page, slices.DeleteFunc(items, func(item runtime.Object) bool { return !keep(item.(T)) }))
		},
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
			events, err := watcher.Watch(ctx, empty, &client.ListOptions{Raw: &o})
			if err != nil {
				return nil, err
			}
			return watch.Filter(events, func(event watch.Event) (watch.Event, bool) {
				if event.Type != watch.Added && event.Type != watch.Modified || keep(event.Object.(T)) {
					return event, true
				}
				// It may have been wanted before this change.
				return watch.Event{Type: watch.Deleted, Object: event.Object}, event.Type == watch.Modified
			}), nil
		},
	}
}
