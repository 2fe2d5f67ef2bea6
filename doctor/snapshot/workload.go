package snapshot

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Workload is an object of one of the seven built-in kinds that run pods.
type Workload struct {
	Meta
	// Replicas is nil for a kind without them, and in a manifest that leaves them out.
	Replicas *int32 `json:"replicas,omitempty"`
	// Selector is the one that VPA uses: for a CronJob, the labels of its pod template.
	Selector  *metav1.LabelSelector `json:"selector,omitempty"`
	PodLabels map[string]string     `json:"podLabels,omitempty"`
	Template  PodSpec               `json:"template"`
	// Pods and ReadyPods are the counts in the status.
	Pods      int32 `json:"pods,omitempty"`
	ReadyPods int32 `json:"readyPods,omitempty"`
}

// Stopped reports whether the workload is scaled to zero, or on its way out.
func (w *Workload) Stopped() bool { return w.Deleting || w.Replicas != nil && *w.Replicas == 0 }

func workloadOf(o runtime.Object) *Workload {
	var w Workload
	var template *corev1.PodTemplateSpec
	switch o := o.(type) {
	case *appsv1.Deployment:
		template = &o.Spec.Template
		w = Workload{Meta: metaOf(KindDeployment, &o.ObjectMeta), Replicas: o.Spec.Replicas, Selector: o.Spec.Selector, Pods: o.Status.Replicas, ReadyPods: o.Status.ReadyReplicas}
	case *appsv1.ReplicaSet:
		template = &o.Spec.Template
		w = Workload{Meta: metaOf(KindReplicaSet, &o.ObjectMeta), Replicas: o.Spec.Replicas, Selector: o.Spec.Selector, Pods: o.Status.Replicas, ReadyPods: o.Status.ReadyReplicas}
	case *appsv1.StatefulSet:
		template = &o.Spec.Template
		w = Workload{Meta: metaOf(KindStatefulSet, &o.ObjectMeta), Replicas: o.Spec.Replicas, Selector: o.Spec.Selector, Pods: o.Status.Replicas, ReadyPods: o.Status.ReadyReplicas}
	case *appsv1.DaemonSet:
		template = &o.Spec.Template
		w = Workload{Meta: metaOf(KindDaemonSet, &o.ObjectMeta), Selector: o.Spec.Selector, Pods: o.Status.DesiredNumberScheduled, ReadyPods: o.Status.NumberReady}
	case *batchv1.Job:
		template = &o.Spec.Template
		w = Workload{Meta: metaOf(KindJob, &o.ObjectMeta), Selector: o.Spec.Selector, Pods: o.Status.Active}
	case *batchv1.CronJob:
		template = &o.Spec.JobTemplate.Spec.Template
		w = Workload{Meta: metaOf(KindCronJob, &o.ObjectMeta), Selector: selectorOf(template.Labels)}
	case *corev1.ReplicationController:
		if template = o.Spec.Template; template == nil {
			template = &corev1.PodTemplateSpec{}
		}
		w = Workload{Meta: metaOf(KindReplicationController, &o.ObjectMeta), Replicas: o.Spec.Replicas, Selector: selectorOf(o.Spec.Selector), Pods: o.Status.Replicas, ReadyPods: o.Status.ReadyReplicas}
		if w.Selector == nil {
			w.Selector = selectorOf(template.Labels)
		}
	default:
		return nil
	}
	w.PodLabels, w.Template = template.Labels, podSpecOf(&template.Spec, w.Namespace)
	return &w
}

func selectorOf(labels map[string]string) *metav1.LabelSelector {
	if len(labels) == 0 {
		return nil
	}
	return &metav1.LabelSelector{MatchLabels: labels}
}
