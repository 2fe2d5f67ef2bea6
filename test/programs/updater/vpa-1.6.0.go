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

func newRestrictions(client kubernetes.Interface, _ informers.SharedInformerFactory) restriction.PodsRestrictionFactory {
	factory, err := restriction.NewPodsRestrictionFactory(client, minReplicas, tolerance, nil, false)
	check(err)
	return factory
}

func mayResize(r restriction.PodsInPlaceRestriction, pod *corev1.Pod, _ *vpav1.VerticalPodAutoscaler) bool {
	return r.CanInPlaceUpdate(pod) == utils.InPlaceApproved
}

func prioritise(vpa *vpav1.VerticalPodAutoscaler, pods []*corev1.Pod, capping vpautil.RecommendationProcessor) *priority.UpdatePriorityCalculator {
	calculator := priority.NewUpdatePriorityCalculator(vpa, nil, capping, priority.NewProcessor())
	for _, pod := range pods {
		calculator.AddPod(pod, time.Now())
	}
	return &calculator
}
