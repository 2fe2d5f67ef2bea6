//go:build ignore

package main

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	vpav1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"
	"k8s.io/autoscaler/vertical-pod-autoscaler/pkg/updater/priority"
	"k8s.io/autoscaler/vertical-pod-autoscaler/pkg/updater/restriction"
	"k8s.io/autoscaler/vertical-pod-autoscaler/pkg/updater/utils"
	vpautil "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/utils/vpa"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
)

func newRestrictions(client kubernetes.Interface, caches informers.SharedInformerFactory) restriction.PodsRestrictionFactory {
	caches.Apps().V1().StatefulSets().Informer()
	caches.Apps().V1().DaemonSets().Informer()
	return restriction.NewPodsRestrictionFactory(client, caches, minReplicas, tolerance, nil, false)
}

func mayResize(r restriction.PodsInPlaceRestriction, pod *corev1.Pod, vpa *vpav1.VerticalPodAutoscaler) bool {
	return r.CanInPlaceUpdate(pod, vpa, nil) == utils.InPlaceApproved
}

func prioritise(vpa *vpav1.VerticalPodAutoscaler, pods []*corev1.Pod, capping vpautil.RecommendationProcessor) *priority.UpdatePriorityCalculator {
	defaults := priority.UpdateConfig{MinChangePriority: 0.1, PodLifetimeUpdateThreshold: 12 * time.Hour, EvictAfterOOMThreshold: 10 * time.Minute}
	calculator := priority.NewUpdatePriorityCalculator(vpa, defaults, capping, priority.NewProcessor())
	for _, pod := range pods {
		calculator.AddPod(pod, time.Now(), nil)
	}
	return &calculator
}
