package backup

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/drift"
	"addonctl.dev/addonctl/lifecycle/internal/object"
)

// Item is a saved object that is not in the cluster as it was.
type Item struct {
	Saved *object.Object
	// Live is what restoring would overwrite, or nil.
	Live *object.Object
}

// Missing compares a backup with the cluster. A CRD that exists is left out: putting an old one back could lose data.
func Missing(ctx context.Context, c client.Reader, b Backup) ([]Item, error) {
	var mutex sync.Mutex
	live := map[addon.ObjectRef]*object.Object{}
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(16)
	for _, saved := range b.Objects {
		reads.Go(func() error {
			o, err := object.Get(ctx, c, object.Identify(saved))
			mutex.Lock()
			defer mutex.Unlock()
			live[object.Ref(saved)] = o
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	var items []Item
	for _, saved := range b.Objects {
		o := live[object.Ref(saved)]
		if o == nil || !object.Is(o, cluster.CRD) && object.Digest(essence(o)) != object.Digest(essence(saved)) {
			items = append(items, Item{saved, o})
		}
	}
	return items, nil
}

// essence leaves out what the cluster assigns anew.
func essence(o *object.Object) *object.Object {
	out := object.Content(o)
	unstructured.RemoveNestedField(out.Object, "metadata", "annotations", "deployment.kubernetes.io/revision")
	if len(out.GetAnnotations()) == 0 {
		out.SetAnnotations(nil)
	}
	freeAddress(out)
	return out
}

// freeAddress lets a Service take any address, since its old one may be in use by now.
func freeAddress(o *object.Object) {
	if address, _, _ := unstructured.NestedString(o.Object, "spec", "clusterIP"); object.Is(o, cluster.Service) && address != "None" {
		unstructured.RemoveNestedField(o.Object, "spec", "clusterIP")
		unstructured.RemoveNestedField(o.Object, "spec", "clusterIPs")
	}
}

// Restore puts one object back.
func Restore(ctx context.Context, c client.Client, item Item) error {
	saved := item.Saved.DeepCopy()
	freeAddress(saved)
	if item.Live != nil && drift.Immutable(saved, item.Live) == "" {
		// Controllers keep writing the status, so the version that we read is soon stale.
		current, err := object.Get(ctx, c, object.Identify(saved))
		if err != nil {
			return err
		}
		if current != nil {
			saved.SetResourceVersion(current.GetResourceVersion())
			return c.Update(ctx, saved, drift.Owner(saved))
		}
	} else if item.Live != nil {
		if err := object.Delete(ctx, c, item.Live); err != nil {
			return err
		}
		if err := object.AwaitGone(ctx, c, item.Live); err != nil {
			return err
		}
	}
	if err := c.Create(ctx, saved, drift.Owner(saved)); err != nil {
		return err
	}
	if object.Is(saved, cluster.CRD) {
		return awaitDiscovery(ctx, c, saved)
	}
	return nil
}

func awaitDiscovery(ctx context.Context, c client.Client, crd *object.Object) error {
	group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
	return object.Await(ctx, c, object.Identify(crd), "served", func(o *object.Object) bool {
		if o == nil || !object.Established(o) {
			return false
		}
		for _, version := range object.Maps(crd.Object, "spec", "versions") {
			if version["served"] == true {
				id := object.ID{APIVersion: fmt.Sprint(group, "/", version["name"]), ObjectRef: addon.ObjectRef{Kind: kind}}
				if _, err := c.IsObjectNamespaced(id.Empty()); err != nil {
					return false
				}
			}
		}
		return true
	})
}
