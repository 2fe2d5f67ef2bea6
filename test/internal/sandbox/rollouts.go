package sandbox

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
)

// completeRollouts stands in for the controllers and a node, in tests that repeat an operation hundreds of times.
func completeRollouts(ctx context.Context, clientset kubernetes.Interface) {
	complete := func(o any) {
		d, ok := o.(*appsv1.Deployment)
		if !ok || d.Status.ObservedGeneration == d.Generation {
			return
		}
		patch := fmt.Appendf(nil, `{"status":{"observedGeneration":%d,
			"replicas":%[2]d,"updatedReplicas":%[2]d,"readyReplicas":%[2]d,"availableReplicas":%[2]d}}`,
			d.Generation, *d.Spec.Replicas)
		// It fails only for a Deployment that is gone, or a cluster that stops.
		_, _ = clientset.AppsV1().Deployments(d.Namespace).Patch(ctx, d.Name, types.MergePatchType, patch, metav1.PatchOptions{}, "status")
	}
	informer := informers.NewSharedInformerFactory(clientset, 0).Apps().V1().Deployments().Informer()
	must(informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: complete, UpdateFunc: func(_, o any) { complete(o) }}))
	informer.RunWithContext(ctx)
}
