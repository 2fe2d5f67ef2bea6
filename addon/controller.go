package addon

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// Controller describes what an add-on does to users' objects, so that the engine can undo it once the add-on is gone.
type Controller struct {
	// Finalizer is what the add-on puts on the objects of its CRDs. Without the add-on, it would hold them for ever.
	Finalizer string
	// Scaled returns the workload that one of those objects may scale to zero.
	Scaled func(*unstructured.Unstructured) (Scaled, bool)
}

// Scaled is a workload with a scale subresource, which only the add-on would bring back from zero.
type Scaled struct {
	// Group is its API group. Any version of that will do.
	Group string
	ObjectRef
	// Replicas is the count to wake it to. It is zero for a workload that its owner keeps at zero on purpose.
	Replicas int32
}
