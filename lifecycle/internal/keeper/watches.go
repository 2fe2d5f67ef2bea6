package keeper

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/pass"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

// watches only wake passes, which read for themselves. So they hold names and labels, and only of our own objects.
type watches struct {
	ctx     context.Context
	cluster *cluster.Cluster
	wake    func(name string, hint pass.Hint)

	mutex sync.Mutex
	// wanted holds the scopes that each add-on needs, and under "" those that all need.
	wanted  map[string][]cluster.Scope
	running map[cluster.Scope]context.CancelFunc
}

func startWatches(ctx context.Context, c *cluster.Cluster, wake func(string, pass.Hint)) *watches {
	w := &watches{ctx: ctx, cluster: c, wake: wake, wanted: map[string][]cluster.Scope{}, running: map[cluster.Scope]context.CancelFunc{}}
	records := cluster.Scope{Kind: cluster.Secret, Namespace: cluster.HomeNamespace, Selector: record.Label}
	w.want("", []cluster.Scope{
		scopeOf(cluster.Addon, ""), scopeOf(cluster.MutatingWebhook, ""), scopeOf(cluster.CRD, ""),
		scopeOf(cluster.ConfigMap, cluster.HomeNamespace), records,
	})
	return w
}

func scopeOf(kind cluster.Kind, namespace string) cluster.Scope {
	// A stale webhook bears none of our labels.
	if kind == cluster.Addon || kind == cluster.MutatingWebhook {
		return cluster.Scope{Kind: kind}
	}
	return cluster.Scope{Kind: kind, Namespace: namespace, Selector: addon.AddonLabel}
}

// cover makes sure that a change of any of an add-on's objects, or of the release beside them, wakes a pass.
func (w *watches) cover(name string, objects []object.ID) {
	var scopes []cluster.Scope
	for _, id := range objects {
		kind, known := cluster.KnownKind(id.Empty().GroupVersionKind())
		if known {
			scopes = append(scopes, scopeOf(kind, id.Namespace))
		}
		if kind == cluster.Deployment {
			scopes = append(scopes, scopeOf(cluster.Secret, id.Namespace))
		}
	}
	w.want(name, scopes)
}

// want starts the watches that are missing, and stops those that nobody needs any more.
func (w *watches) want(name string, scopes []cluster.Scope) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.wanted[name] = scopes
	needed := slices.Concat(slices.Collect(maps.Values(w.wanted))...)
	for scope, stop := range w.running {
		if !slices.Contains(needed, scope) {
			stop()
			delete(w.running, scope)
		}
	}
	for _, scope := range scopes {
		if w.running[scope] != nil {
			continue
		}
		ctx, stop := context.WithCancel(w.ctx)
		w.running[scope] = stop
		// What changed before the watch began has no event, so its start is a reason for a pass too.
		w.cluster.Watch(ctx, scope, func(change cluster.Change) { w.notice(scope.Kind, change) }, func() { w.wake(name, pass.Hint{}) })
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
	case latest.Labels[record.Label] != "":
		w.wake(latest.Labels[record.Label], pass.Hint{})
	case latest.Labels[addon.AddonLabel] == "":
		w.wake("", pass.Hint{Stranger: true})
	default:
		w.wake(latest.Labels[addon.AddonLabel], pass.Hint{Broken: after == nil && kind == cluster.MutatingWebhook})
	}
}
