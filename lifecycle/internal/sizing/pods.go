package sizing

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// podLister lists the pods of one workload, and none that only has its labels.
type podLister struct {
	cluster  *kube.Cluster
	workload *doctor.Workload
	// leads says of each controller met so far whether the workload is above it.
	leads map[snapshot.Reference]bool
}

func newPodLister(c *kube.Cluster, w *doctor.Workload) *podLister {
	return &podLister{cluster: c, workload: w, leads: map[snapshot.Reference]bool{w.Target: true}}
}

func (l *podLister) list(ctx context.Context) ([]*corev1.Pod, error) {
	w := l.workload
	if w.Selector == nil {
		return nil, fmt.Errorf("%s shows no selector for its pods", w.Target)
	}
	var all corev1.PodList
	if err := l.cluster.List(ctx, &all, client.InNamespace(w.Namespace), client.MatchingLabelsSelector{Selector: w.Selector}); err != nil {
		return nil, fmt.Errorf("read the pods: %w", err)
	}
	var pods []*corev1.Pod
	for i := range all.Items {
		owned, err := l.owns(ctx, &all.Items[i])
		if err != nil {
			return nil, err
		}
		if owned {
			pods = append(pods, &all.Items[i])
		}
	}
	return pods, nil
}

// owns walks up from an object. It asks the cluster, since a rollout or a CronJob's run makes owners that no snapshot has.
func (l *podLister) owns(ctx context.Context, o metav1.Object) (bool, error) {
	controller := metav1.GetControllerOfNoCopy(o)
	if controller == nil {
		return false, nil
	}
	reference := snapshot.Reference{APIVersion: controller.APIVersion, Kind: controller.Kind, Name: controller.Name}
	key := reference.Key(o.GetNamespace())
	if leads, known := l.leads[reference]; known || key.Kind.Custom() || key.Kind.ClusterScoped() {
		return leads || key == l.workload.Key, nil
	}
	owner := &metav1.PartialObjectMetadata{}
	owner.SetGroupVersionKind(schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind))
	if err := l.cluster.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: key.Name}, owner); err != nil {
		return false, client.IgnoreNotFound(err)
	}
	l.leads[reference] = false // This ends a cycle of owners.
	leads, err := l.owns(ctx, owner)
	if err != nil {
		delete(l.leads, reference)
		return false, err
	}
	l.leads[reference] = leads
	return leads, nil
}

// isBatch reports whether a workload's pods run to their end, so that an eviction would lose work.
func isBatch(w *doctor.Workload) bool {
	return w.Kind == snapshot.KindJob || w.Kind == snapshot.KindCronJob
}

func hasEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// active drops the pods that have ended or are being deleted.
func active(pods []*corev1.Pod) []*corev1.Pod {
	return slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil || hasEnded(pod) })
}

func condition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == kind {
			return c
		}
	}
	return corev1.PodCondition{}
}

func isReady(pod *corev1.Pod) bool {
	return condition(pod, corev1.PodReady).Status == corev1.ConditionTrue
}

// isResizing reports whether the kubelet has yet to give a running container the size in the pod's spec.
func isResizing(pod *corev1.Pod) bool {
	if condition(pod, corev1.PodResizePending).Status == corev1.ConditionTrue ||
		condition(pod, corev1.PodResizeInProgress).Status == corev1.ConditionTrue {
		return true
	}
	wanted := sizesOf(pod)
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool {
		if s.State.Running == nil || s.Resources == nil {
			return false
		}
		// The status shows limits as the kernel has rounded them, so only the requests can be compared.
		has, want := sizeOf(s.Resources), wanted[s.Name]
		return want.CPU > 0 && has.CPU != want.CPU || has.Memory != want.Memory
	})
}
