package kube

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"
)

// Scope is the objects of one kind. An empty namespace or selector means all.
type Scope struct {
	Kind                Kind
	Namespace, Selector string
}

// Change describes one object by its name and labels. Before is nil for a new one, and After for a deleted one.
type Change struct {
	Before, After *metav1.PartialObjectMetadata
	// Listed marks an object that was there when the watch began.
	Listed bool
}

// Watch reports every change in the scope until the context ends. It outlasts an outage, and waits for a kind that is
// not served yet. It calls synced once it has reported the objects that were there.
func (c *Cluster) Watch(ctx context.Context, scope Scope, changed func(Change), synced func()) {
	client, err := metadata.NewForConfigAndClient(c.Config, c.HTTP)
	utilruntime.Must(err) // The handle was built from the same configuration.
	resource := client.Resource(scope.Kind.GroupVersion().WithResource(scope.Kind.Resource)).Namespace(scope.Namespace)
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: &metav1.PartialObjectMetadata{},
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
				o.LabelSelector = scope.Selector
				return resource.List(ctx, o)
			},
			WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
				o.LabelSelector = scope.Selector
				return resource.Watch(ctx, o)
			},
		},
		Transform: func(o any) (any, error) {
			if partial, ok := o.(*metav1.PartialObjectMetadata); ok {
				partial.ManagedFields, partial.Annotations = nil, nil
			}
			return o, nil
		},
		Handler: cache.ResourceEventHandlerDetailedFuncs{
			AddFunc: func(o any, listed bool) { changed(Change{After: metaOf(o), Listed: listed}) },
			UpdateFunc: func(before, after any) {
				// After a broken connection every object is reported again.
				if change := (Change{Before: metaOf(before), After: metaOf(after)}); change.Before.ResourceVersion != change.After.ResourceVersion {
					changed(change)
				}
			},
			DeleteFunc: func(o any) {
				if last := metaOf(o); last != nil {
					changed(Change{Before: last})
				}
			},
		},
	})
	go informer.RunWithContext(ctx)
	go func() {
		if cache.WaitForCacheSync(ctx.Done(), informer.HasSynced) {
			synced()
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
