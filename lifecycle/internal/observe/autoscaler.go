package observe

import (
	"context"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
)

// autoscalerOf names the HorizontalPodAutoscaler that scales a workload, or returns "".
func (r *reading) autoscalerOf(ctx context.Context, workload addon.ObjectRef) string {
	var all autoscalingv2.HorizontalPodAutoscalerList
	_ = r.Cluster.List(ctx, &all, client.InNamespace(workload.Namespace)) // The name only makes a message clearer.
	for _, hpa := range all.Items {
		if target := hpa.Spec.ScaleTargetRef; target.Kind == workload.Kind && target.Name == workload.Name {
			return hpa.Name
		}
	}
	return ""
}
