package manager

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// watches only wake passes, which read for themselves. So they hold names and labels, and only of our own objects.
type watches struct {
	ctx     context.Context
	cluster *kube.Cluster
	wake    func(name string, trigger engine.Trigger)

	mutex sync.Mutex
	// wanted holds the scopes that each add-on needs, and under "" those that all need.
	wanted  map[string][]kube.Scope
	running map[kube.Scope]context.CancelFunc
}

func startWatches(ctx context.Context, c *kube.Cluster, wake func(string, engine.Trigger)) *watches {
	w := &watches{ctx: ctx, cluster: c, wake: wake, wanted: map[string][]kube.Scope{}, running: map[kube.Scope]context.CancelFunc{}}
	records := kube.Scope{Kind: kube.Secret, Namespace: kube.HomeNamespace, Selector: record.Label}
	w.want("", []kube.Scope{
		scopeOf(kube.Addon, ""), scopeOf(kube.MutatingWebhook, ""), scopeOf(kube.CRD, ""),
		scopeOf(kube.ConfigMap, kube.HomeNamespace), records,
	})
	return w
}

func scopeOf(kind kube.Kind, namespace string) kube.Scope {
	// A stale webhook bears none of our labels.
	if kind == kube.Addon || kind == kube.MutatingWebhook {
		return kube.Scope{Kind: kind}
	}
	return kube.Scope{Kind: kind, Namespace: namespace, Selector: addon.AddonLabel}
}

// cover makes sure that a change of any of an add-on's objects, or of the release beside them, wakes a pass.
func (w *watches) cover(name string, objects []kube.ID) {
	var scopes []kube.Scope
	for _, id := range objects {
		kind, known := kube.KnownKind(id.Empty().GroupVersionKind())
		if known {
			scopes = append(scopes, scopeOf(kind, id.Namespace))
		}
		if kind == kube.Deployment {
			scopes = append(scopes, scopeOf(kube.Secret, id.Namespace))
		}
	}
	w.want(name, scopes)
}

// want starts the watches that are missing, and stops those that nobody needs any more.
func (w *watches) want(name string, scopes []kube.Scope) {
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
		w.cluster.Watch(ctx, scope, func(change kube.Change) { w.notice(scope.Kind, change) }, func() { w.wake(name, engine.Trigger{}) })
	}
}

func (w *watches) notice(kind kube.Kind, change kube.Change) {
	before, after := change.Before, change.After
	switch latest := cmp.Or(after, before); {
	case kind == kube.Addon:
		if before == nil || after == nil || before.Generation != after.Generation || before.UID != after.UID {
			w.wake(latest.Name, engine.Trigger{Foreign: true})
		}
	case change.Listed:
	case latest.Labels[record.Label] != "":
		w.wake(latest.Labels[record.Label], engine.Trigger{})
	case latest.Labels[addon.AddonLabel] == "":
		w.wake("", engine.Trigger{Foreign: true})
	default:
		w.wake(latest.Labels[addon.AddonLabel], engine.Trigger{Deleted: after == nil && kind == kube.MutatingWebhook})
	}
}
