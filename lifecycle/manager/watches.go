package manager

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// A watch that is refused is tried again soon, since an API server that starts may refuse anything, and then ever more rarely.
const (
	firstRetry = time.Second
	lastRetry  = 5 * time.Minute
)

// interest is a scope that an add-on wants watched.
type interest struct {
	kube.Scope
	// wide prefers the same scope in all namespaces, which every add-on shares.
	wide bool
}

func (i interest) everywhere() kube.Scope {
	i.Namespace = ""
	return i.Scope
}

// watches runs one watch for each scope that anyone wants. They hold only names, labels and resourceVersions.
type watches struct {
	ctx     context.Context
	cluster *kube.Cluster
	// changed hears of each change, and resumed of a watch that may have missed some.
	changed func(kube.Scope, kube.Change)
	resumed func(kube.Scope)

	mutex sync.Mutex
	// wanted holds each add-on's interests, and under "" the manager's own.
	wanted  map[string][]interest
	running map[kube.Scope]*watch
}

type watchState int

const (
	starting watchState = iota
	live
	// refused lacks a right, or its kind is not served.
	refused
)

type watch struct {
	state    watchState
	versions map[objectName]string
	stop     context.CancelFunc
	retry    chan struct{}
}

type objectName struct{ namespace, name string }

// want replaces an add-on's interests.
func (w *watches) want(name string, interests []interest) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if slices.Equal(w.wanted[name], interests) {
		return
	}
	w.wanted[name] = interests
	if len(interests) == 0 {
		delete(w.wanted, name)
	}
	w.adjust()
}

// scopesOf lists what is watched for an interest. A namespace has its own watch only while the one for all is refused.
func (w *watches) scopesOf(i interest) []kube.Scope {
	if !i.wide {
		return []kube.Scope{i.Scope}
	}
	if shared := w.running[i.everywhere()]; shared != nil && shared.state == refused {
		return []kube.Scope{i.everywhere(), i.Scope}
	}
	return []kube.Scope{i.everywhere()}
}

// adjust starts the watches that are missing, and stops those that nobody needs any more.
func (w *watches) adjust() {
	needed := sets.New[kube.Scope]()
	for _, interests := range w.wanted {
		for _, i := range interests {
			needed.Insert(w.scopesOf(i)...)
		}
	}
	for scope, running := range w.running {
		if !needed.Has(scope) {
			running.stop()
			delete(w.running, scope)
		}
	}
	for scope := range needed {
		if w.running[scope] == nil {
			ctx, stop := context.WithCancel(w.ctx)
			w.running[scope] = &watch{stop: stop, retry: make(chan struct{}, 1)}
			go w.run(ctx, scope, w.running[scope])
		}
	}
}

func (w *watches) run(ctx context.Context, scope kube.Scope, running *watch) {
	for delay := firstRetry; ctx.Err() == nil; delay = min(delay*4, lastRetry) {
		versions := map[objectName]string{}
		w.cluster.WatchUntilRefused(ctx, scope, func(change kube.Change) {
			w.note(versions, change)
			w.changed(scope, change)
		}, func() {
			w.set(running, live, versions)
			w.resumed(scope)
		})
		if wasLive := w.set(running, refused, nil) == live; wasLive && ctx.Err() == nil {
			delay = firstRetry
			w.resumed(scope) // Those who relied on it must look for themselves now.
		}
		select {
		case <-ctx.Done():
		case <-running.retry:
		case <-time.After(delay):
		}
	}
}

func (w *watches) note(versions map[objectName]string, change kube.Change) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if after := change.After; after != nil {
		versions[objectName{after.Namespace, after.Name}] = after.ResourceVersion
	} else {
		delete(versions, objectName{change.Before.Namespace, change.Before.Name})
	}
}

// set returns the state before.
func (w *watches) set(running *watch, state watchState, versions map[objectName]string) watchState {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	before := running.state
	running.state, running.versions = state, versions
	w.adjust()
	return before
}

// retry tries an add-on's refused watches again at once.
func (w *watches) retry(name string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, i := range w.wanted[name] {
		for _, scope := range w.scopesOf(i) {
			if running := w.running[scope]; running.state == refused && len(running.retry) == 0 {
				running.retry <- struct{}{}
			}
		}
	}
}

// interested names the add-ons for which a scope is watched.
func (w *watches) interested(scope kube.Scope) []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Keys(w.wanted)), func(name string) bool {
		return !slices.ContainsFunc(w.wanted[name], func(i interest) bool { return i.Scope == scope || i.wide && i.everywhere() == scope })
	})
}

// allLive reports whether every interest of an add-on is watched.
func (w *watches) allLive(name string) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return !slices.ContainsFunc(w.wanted[name], func(i interest) bool {
		return !slices.ContainsFunc(w.scopesOf(i), func(scope kube.Scope) bool { return w.running[scope].state == live })
	})
}

// version returns the resourceVersion that a watch of our own objects has last seen of one, or "".
func (w *watches) version(id kube.ID) string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for scope, running := range w.running {
		if scope.Kind.Kind != id.Kind || scope.Kind.GroupVersion().String() != id.APIVersion || isSource(scope) {
			continue
		}
		if version, found := running.versions[objectName{id.Namespace, id.Name}]; found {
			return version
		}
	}
	return ""
}
