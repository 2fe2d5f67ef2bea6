package desire

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Touches reports whether anything of a component differs between two renderings.
func Touches(before, after *Set, component string) bool {
	if !after.Def.BuiltIn() {
		return before.Digest != after.Digest // Nothing says which of a chart's objects serve which workload.
	}
	of := func(s *Set) []*kube.Object {
		return slices.DeleteFunc(slices.Concat(s.Released, s.Gated), func(o *kube.Object) bool {
			return Component(o) != "" && Component(o) != component
		})
	}
	return kube.Digest(of(before)) != kube.Digest(of(after))
}

// Moves reports whether a component asks the scheduler for something else than before.
func Moves(before, after *Set, component string) bool {
	if !after.Def.BuiltIn() {
		named := func(o *kube.Object) bool { return o.GetName() == component || kube.Ref(o).String() == component }
		return slices.ContainsFunc(after.Released, func(o *kube.Object) bool {
			return named(o) && kube.Digest(o) != kube.Digest(before.Find(kube.Ref(o)))
		})
	}
	placement := func(s *Set) string {
		for _, o := range s.Deployments() {
			if Component(o) != component {
				continue
			}
			spec := kube.As[appsv1.Deployment](o).Spec
			pod := spec.Template.Spec
			var resources []corev1.ResourceRequirements
			for _, container := range pod.Containers {
				resources = append(resources, container.Resources)
			}
			return kube.Digest(spec.Replicas, pod.NodeSelector, pod.Affinity, pod.Tolerations,
				pod.TopologySpreadConstraints, pod.HostNetwork, pod.PriorityClassName, resources)
		}
		return ""
	}
	return placement(before) != placement(after)
}
