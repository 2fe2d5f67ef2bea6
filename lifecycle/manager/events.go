package manager

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

const (
	// calmDelay gathers the changes that come in bursts and are not urgent. It also lets discovery catch up with a new CRD.
	calmDelay = time.Second
	// versionInterval is how often the manager asks for the Kubernetes version, of which no watch tells.
	versionInterval = 10 * time.Second
)

// ownInterests are watched whatever is installed.
func ownInterests() []interest {
	return []interest{
		{Scope: kube.Scope{Kind: kube.Addon}},
		{Scope: kube.Scope{Kind: kube.AddonDefinition}},
		{Scope: ownScope(kube.MutatingWebhook, "")},
		{Scope: ownScope(kube.CRD, "")},
		{Scope: ownScope(kube.ConfigMap, kube.HomeNamespace)},
		{Scope: kube.Scope{Kind: kube.Secret, Namespace: kube.HomeNamespace, Selector: record.Label}},
	}
}

// ownScope holds our objects of one kind.
func ownScope(kind kube.Kind, namespace string) kube.Scope {
	// A stale webhook bears none of our labels.
	if kind == kube.MutatingWebhook {
		return kube.Scope{Kind: kind}
	}
	return kube.Scope{Kind: kind, Namespace: namespace, Selector: addon.AddonLabel}
}

// isSource reports whether a scope holds what an add-on is made from. No label there says whom a change concerns.
func isSource(scope kube.Scope) bool {
	return scope.Selector == "" && !slices.Contains([]kube.Kind{kube.Addon, kube.AddonDefinition, kube.MutatingWebhook}, scope.Kind)
}

// cover watches what a pass depended on. It reports whether a change of any of that will wake the next.
func (c *clusterController) cover(def *addon.Definition, result engine.Result) bool {
	var interests []interest
	add := func(i interest) {
		if !slices.Contains(interests, i) {
			interests = append(interests, i)
		}
	}
	// Built-in add-ons are few, and by default the manager has rights only in their namespaces.
	wide, complete := !def.BuiltIn(), true
	for _, id := range result.Objects {
		if kind, err := c.base.Cluster.KindOf(id); err == nil {
			add(interest{ownScope(kind, id.Namespace), wide})
		}
		complete = complete && c.watches.version(id) != ""
	}
	if result.Namespace != "" {
		add(interest{ownScope(kube.Secret, result.Namespace), wide}) // They hold the release.
	}
	for _, scope := range result.Sources {
		add(interest{Scope: scope})
	}
	c.watches.want(def.Name, interests)
	return complete && c.watches.allLive(def.Name) && c.watches.allLive("")
}

// resumed wakes all whom a watch concerns, since what changed while it did not run has no event.
func (c *clusterController) resumed(scope kube.Scope) {
	for _, name := range c.watches.interested(scope) {
		if name == "" {
			c.queue.Add(job{kind: loadCatalog})
			c.wakeAll(engine.Trigger{}, func(*addon.Definition) bool { return true })
		} else {
			c.wake(name, engine.Trigger{})
		}
	}
}

func (c *clusterController) changed(scope kube.Scope, change kube.Change) {
	before, after := change.Before, change.After
	respecified := before == nil || after == nil || before.Generation != after.Generation || before.UID != after.UID
	switch name := cmp.Or(after, before).Name; {
	case change.Listed:
	case scope.Kind == kube.AddonDefinition && !isOurs(scope):
		if respecified {
			c.queue.Add(job{kind: loadCatalog})
		}
	case scope.Kind == kube.Addon && !isOurs(scope):
		c.addonChanged(name, respecified || !maps.Equal(before.Annotations, after.Annotations), after == nil)
	case scope.Name != "":
		for _, name := range c.watches.interested(scope) {
			c.wake(name, engine.Trigger{})
		}
	case isSource(scope):
		for _, name := range c.watches.interested(scope) {
			c.queue.AddAfter(job{passOver, name}, calmDelay)
		}
	default:
		c.objectChanged(scope.Kind, change)
	}
}

// isOurs reports whether a scope selects by a label of ours. A chart may hold Addons and AddonDefinitions too.
func isOurs(scope kube.Scope) bool { return scope.Selector != "" }

func (c *clusterController) addonChanged(name string, respecified, deleted bool) {
	def := c.catalog().Find(name)
	if deleted || respecified && def == nil {
		c.queue.Add(job{kind: loadCatalog})
	}
	if respecified {
		c.wake(name, engine.Trigger{Foreign: true})
	} else if def != nil && !def.BuiltIn() {
		// A command may have written a status that would stand for the whole of a long rest.
		c.queue.AddAfter(job{passOver, name}, calmDelay)
	}
}

func (c *clusterController) objectChanged(kind kube.Kind, change kube.Change) {
	for _, o := range []*metav1.PartialObjectMetadata{change.Before, change.After} {
		if o == nil {
			continue
		}
		owner := cmp.Or(o.Labels[record.Label], o.Labels[addon.AddonLabel])
		deleted := change.After == nil && (kind == kube.MutatingWebhook || c.wasReadyWith(owner, kube.Named(kind, o.Namespace, o.Name)))
		c.wake(owner, engine.Trigger{Deleted: deleted})
		if kind == kube.MutatingWebhook && c.Catalog.Find(owner) == nil {
			c.wakeAll(engine.Trigger{Foreign: true}, (*addon.Definition).BuiltIn)
		}
	}
}

// wasReadyWith tells an object that must come back from a hook, and from one onto which an operator has copied our label.
func (c *clusterController) wasReadyWith(name string, id kube.ID) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.addons[name] != nil && slices.Contains(c.addons[name].readyWith, id)
}

// followVersion wakes the declared add-ons, which may rest for minutes, when Kubernetes is upgraded.
func (c *clusterController) followVersion(ctx context.Context) {
	declared := func(def *addon.Definition) bool { return !def.BuiltIn() }
	last := ""
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if last != "" && !slices.ContainsFunc(c.catalog(), declared) {
			return
		}
		ctx, cancel := context.WithTimeout(ctx, versionInterval)
		defer cancel()
		if seen, err := observe.ServerVersion(ctx, c.base.Cluster); err == nil && seen.String() != last {
			last = seen.String()
			c.wakeAll(engine.Trigger{}, declared)
		}
	}, versionInterval)
}
