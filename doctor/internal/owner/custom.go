package owner

import (
	"addonctl.dev/addonctl/doctor/snapshot"
)

type name struct{ namespace, name string }

func (x *Index) addCustom(custom *snapshot.Custom) {
	x.addChild(&custom.Meta)
	id := name{custom.Namespace, custom.Name}
	x.customs[id] = append(x.customs[id], custom)
	if custom.WorkloadRef != nil {
		x.fronts[custom.WorkloadRef.Key(custom.Namespace)] = custom
	}
}

// Front returns the custom resource that takes its pod template from a workload and runs the pods in its place, or nil.
// An Argo Rollout with a workloadRef does so.
func (x *Index) Front(workload snapshot.Key) *snapshot.Custom { return x.fronts[workload] }

// Successor returns the custom workload that has the name of a missing target, or nil.
// That is a Rollout, another kind with /scale that owns pods, or a custom kind that is named like the target's.
func (x *Index) Successor(target snapshot.Key) *snapshot.Custom {
	for _, custom := range x.customs[name{target.Namespace, target.Name}] {
		scales := x.custom(custom.Reference(), custom.Key).API.Scalable && (!x.HasPods(target.Namespace) || len(x.Below(custom.Key)) > 0)
		if custom.Kind != target.Kind && (custom.Kind == snapshot.KindRollout || custom.Kind.Name() == target.Kind.Name() || scales) {
			return custom
		}
	}
	return nil
}
