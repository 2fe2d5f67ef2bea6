package engine

import (
	"maps"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

func (t *task) removes() bool { return t.first.want.Set == nil }

func (t *task) needsAddon(other *task) bool {
	return slices.ContainsFunc(t.Def.Needs, func(n addon.Need) bool { return n.Addon == other.Def.Name })
}

// newCRDs are those that the task is about to write.
func (t *task) newCRDs() []*kube.Object {
	var crds []*kube.Object
	if t.first.want != nil {
		for _, crd := range t.first.want.CRDs {
			if crd.Write != nil {
				crds = append(crds, crd.Write)
			}
		}
	}
	return crds
}

// needsAPIOf reports whether the other task brings an API that this one needs.
func (t *task) needsAPIOf(other *task) bool {
	return slices.ContainsFunc(t.Def.Needs, func(n addon.Need) bool {
		group, version, _ := strings.Cut(n.API, "/")
		inGroup := func(crd string) bool { return strings.HasSuffix(crd, "."+group) }
		service := kube.Named(kube.APIService, "", version+"."+group).ObjectRef
		recorded := other.first.seen.Record
		return n.API != "" && (other.first.want.Wants(service) || recorded.Names(service) ||
			slices.ContainsFunc(slices.Collect(maps.Keys(recorded.CRDs)), inGroup) ||
			slices.ContainsFunc(other.newCRDs(), func(crd *kube.Object) bool { return inGroup(crd.GetName()) }))
	})
}

// follows reports whether the task waits for the other, also by way of a third.
func (t *task) follows(other *task) bool {
	return t == other || slices.ContainsFunc(t.after, func(earlier *task) bool { return earlier.follows(other) })
}

// order makes each declared add-on wait for those that it needs, and each removal for those that need it.
// A built-in add-on waits for nothing to start: its proofs do.
func order(tasks []*task) {
	for _, t := range tasks {
		for _, other := range tasks {
			installs := !t.Def.BuiltIn() && !t.removes() && !other.removes() && (t.needsAddon(other) || t.needsAPIOf(other))
			removes := !other.Def.BuiltIn() && t.removes() && other.removes() && (other.needsAddon(t) || other.needsAPIOf(t))
			if (installs || removes) && !other.follows(t) {
				t.after = append(t.after, other)
			}
		}
	}
}

// coming waits until the jobs that may bring what the task needs are planned, and returns what they bring.
func (t *task) coming(others []*task) *desire.Coming {
	if t.Def.BuiltIn() || len(t.Def.Needs) == 0 {
		return nil
	}
	coming := &desire.Coming{}
	needsAPI := slices.ContainsFunc(t.Def.Needs, func(n addon.Need) bool { return n.API != "" })
	for _, other := range others {
		if t.needsAddon(other) || needsAPI && len(other.Def.Needs) == 0 {
			<-other.prepared
			coming.CRDs = append(coming.CRDs, other.newCRDs()...)
		}
	}
	return coming
}

// startOver forgets the plan that took the task's needs as met, with its render.
func (t *task) startOver() {
	old := t.reconciler
	t.reconciler = old.engine.NewReconciler(t.Def, old.policy)
	t.reconciler.newAPI = old.newAPI
}
