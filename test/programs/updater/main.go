//go:build ignore

// This program asks upstream's own packages which pods the updater would pick.
// It is built inside the module of one VPA version, together with that version's file.
// It reads a JSON list of questions, and prints a list with the names of the pods for each, or null where upstream panics.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	vpav1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"
	"k8s.io/autoscaler/vertical-pod-autoscaler/pkg/updater/priority"
	"k8s.io/autoscaler/vertical-pod-autoscaler/pkg/updater/restriction"
	"k8s.io/autoscaler/vertical-pod-autoscaler/pkg/utils/limitrange"
	vpautil "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/utils/vpa"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes/fake"
)

// The defaults of the updater's flags.
const minReplicas, tolerance = 2, 0.5

// question is one workload, in a namespace of its own.
type question struct {
	VPA         *vpav1.VerticalPodAutoscaler
	StatefulSet *appsv1.StatefulSet
	DaemonSet   *appsv1.DaemonSet
	LimitRange  *corev1.LimitRange
	Pods        []*corev1.Pod
}

func main() {
	var questions []question
	check(json.NewDecoder(os.Stdin).Decode(&questions))
	var objects []runtime.Object
	for _, q := range questions {
		objects = append(objects, q.LimitRange)
		if q.DaemonSet != nil {
			objects = append(objects, q.DaemonSet)
		} else {
			objects = append(objects, q.StatefulSet)
		}
	}
	client := fake.NewSimpleClientset(objects...)
	caches := informers.NewSharedInformerFactory(client, 0)
	ranges, err := limitrange.NewLimitsRangeCalculator(caches)
	check(err)
	restrictions := newRestrictions(client, caches)
	caches.Start(context.Background().Done())
	caches.WaitForCacheSync(context.Background().Done())
	var answers [][]string
	for _, q := range questions {
		answers = append(answers, pick(q, restrictions, vpautil.NewCappingRecommendationProcessor(ranges)))
	}
	check(json.NewEncoder(os.Stdout).Encode(answers))
}

// pick takes the steps of the updater's RunOnce, up to the first write.
func pick(q question, restrictions restriction.PodsRestrictionFactory, capping vpautil.RecommendationProcessor) []string {
	defer func() { _ = recover() }()
	// The updater lists its pods with a field selector.
	pods := slices.DeleteFunc(q.Pods, func(pod *corev1.Pod) bool { return pod.Spec.NodeName == "" })
	groups, creators, err := restrictions.GetCreatorMaps(pods, q.VPA)
	check(err)
	allowed := restrictions.NewPodsEvictionRestriction(groups, creators).CanEvict
	if vpautil.GetUpdateMode(q.VPA) == vpav1.UpdateModeInPlaceOrRecreate {
		inPlace := restrictions.NewPodsInPlaceRestriction(groups, creators)
		allowed = func(pod *corev1.Pod) bool { return mayResize(inPlace, pod, q.VPA) }
	}
	requirements := priority.NewScalingDirectionPodEvictionAdmission()
	requirements.LoopInit(pods, map[*vpav1.VerticalPodAutoscaler][]*corev1.Pod{q.VPA: pods})
	candidates := slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return !allowed(pod) })
	names := []string{}
	for _, pod := range prioritise(q.VPA, candidates, capping).GetSortedPods(requirements) {
		names = append(names, pod.Name)
	}
	return names
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
