package kube

import (
	"context"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"

	"addonctl.dev/addonctl/addon/v1alpha1"
)

// Scope is the objects of one kind. An empty namespace, selector or name means all.
type Scope struct {
	Kind                      Kind
	Namespace, Selector, Name string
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
	go c.watch(ctx, scope, changed, synced, func(error) {})
}

// WatchUntilRefused is Watch for a caller who waits. It also ends when the caller lacks a right, or the kind is not served.
func (c *Cluster) WatchUntilRefused(ctx context.Context, scope Scope, changed func(Change), synced func()) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	c.watch(ctx, scope, changed, synced, func(err error) {
		if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsMethodNotSupported(err) {
			stop()
		}
	})
}

// watch returns when the context ends. It calls answered after each request, with its error.
func (c *Cluster) watch(ctx context.Context, scope Scope, changed func(Change), synced func(), answered func(error)) {
	narrow := func(o metav1.ListOptions) metav1.ListOptions {
		o.LabelSelector = scope.Selector
		if scope.Name != "" {
			o.FieldSelector = fields.OneTermEqualSelector(metav1.ObjectNameField, scope.Name).String()
		}
		return o
	}
	client, err := metadata.NewForConfigAndClient(c.Config, c.HTTP)
	utilruntime.Must(err) // The handle was built from the same configuration.
	resource := client.Resource(scope.Kind.GroupVersion().WithResource(scope.Kind.Resource)).Namespace(scope.Namespace)
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: &metav1.PartialObjectMetadata{},
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
				list, err := resource.List(ctx, narrow(o))
				answered(err)
				return list, err
			},
			WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
				events, err := resource.Watch(ctx, narrow(o))
				answered(err)
				return events, err
			},
		},
		Transform: func(o any) (any, error) {
			if partial, ok := o.(*metav1.PartialObjectMetadata); ok {
				partial.ManagedFields, partial.Annotations = nil, onlyConsent(partial.Annotations)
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
	var running sync.WaitGroup
	running.Go(func() { informer.RunWithContext(ctx) })
	if cache.WaitForCacheSync(ctx.Done(), informer.HasSynced) {
		synced()
	}
	running.Wait()
}

// onlyConsent keeps the one annotation whose change is a reason for a pass.
func onlyConsent(annotations map[string]string) map[string]string {
	if id, found := annotations[v1alpha1.TakeOverAnnotation]; found {
		return map[string]string{v1alpha1.TakeOverAnnotation: id}
	}
	return nil
}

func metaOf(o any) *metav1.PartialObjectMetadata {
	if tombstone, ok := o.(cache.DeletedFinalStateUnknown); ok {
		o = tombstone.Obj
	}
	partial, _ := o.(*metav1.PartialObjectMetadata)
	return partial
}
