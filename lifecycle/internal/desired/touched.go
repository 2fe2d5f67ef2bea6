package desired

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/lifecycle/internal/object"
)

// Touches reports whether anything of a component differs between two renderings.
func Touches(before, after *Set, component string) bool {
	of := func(s *Set) []*object.Object {
		return slices.DeleteFunc(slices.Concat(s.Released, s.Gated), func(o *object.Object) bool {
			return Component(o) != "" && Component(o) != component
		})
	}
	return object.Digest(of(before)) != object.Digest(of(after))
}

// Moves reports whether a component asks the scheduler for something else than before.
func Moves(before, after *Set, component string) bool {
	placement := func(s *Set) string {
		for _, o := range s.Deployments() {
			if Component(o) != component {
				continue
			}
			spec := object.As[appsv1.Deployment](o).Spec
			pod := spec.Template.Spec
			var resources []corev1.ResourceRequirements
			for _, container := range pod.Containers {
				resources = append(resources, container.Resources)
			}
			return object.Digest(spec.Replicas, pod.NodeSelector, pod.Affinity, pod.Tolerations,
				pod.TopologySpreadConstraints, pod.HostNetwork, pod.PriorityClassName, resources)
		}
		return ""
	}
	return placement(before) != placement(after)
}
