package keeper

import (
	"cmp"
	"context"
	"sync"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/pass"
)

// watches only wake passes, which read for themselves. So they hold names and labels, and only of our own objects.
type watches struct {
	ctx     context.Context
	cluster *cluster.Cluster
	wake    func(name string, hint pass.Hint)
	started sync.Map
}

func startWatches(ctx context.Context, c *cluster.Cluster, wake func(string, pass.Hint)) *watches {
	w := &watches{ctx: ctx, cluster: c, wake: wake}
	for _, kind := range []cluster.Kind{cluster.Addon, cluster.MutatingWebhook, cluster.CRD} {
		w.start(kind, "", "")
	}
	w.start(cluster.ConfigMap, cluster.HomeNamespace, "")
	return w
}

// cover makes sure that a change of any of the objects, or of the release beside them, wakes a pass.
func (w *watches) cover(name string, objects []object.ID) {
	for _, id := range objects {
		if kind, known := cluster.KnownKind(id.Empty().GroupVersionKind()); known {
			w.start(kind, id.Namespace, name)
			if kind == cluster.Deployment {
				w.start(cluster.Secret, id.Namespace, name)
			}
		}
	}
}

func (w *watches) start(kind cluster.Kind, namespace, name string) {
	scope := cluster.Scope{Kind: kind, Namespace: namespace}
	// A stale webhook bears none of our labels.
	if kind != cluster.Addon && kind != cluster.MutatingWebhook {
		scope.Selector = addon.AddonLabel
	}
	if _, started := w.started.LoadOrStore(scope, true); !started {
		// What changed before the watch began has no event, so its start is a reason for a pass too.
		w.cluster.Watch(w.ctx, scope, func(change cluster.Change) { w.notice(kind, change) }, func() { w.wake(name, pass.Hint{}) })
	}
}

func (w *watches) notice(kind cluster.Kind, change cluster.Change) {
	before, after := change.Before, change.After
	switch latest := cmp.Or(after, before); {
	case kind == cluster.Addon:
		if before == nil || after == nil || before.Generation != after.Generation || before.UID != after.UID {
			w.wake(latest.Name, pass.Hint{Stranger: true})
		}
	case change.Listed:
	case latest.Labels[addon.AddonLabel] == "":
		w.wake("", pass.Hint{Stranger: true})
	default:
		w.wake(latest.Labels[addon.AddonLabel], pass.Hint{Broken: after == nil && kind == cluster.MutatingWebhook})
	}
}
