package snapshot

import (
	"cmp"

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
	Replicas *int32  `json:"replicas,omitempty"`
	Applied  Applied `json:"applied,omitzero"`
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
	switch o := o.(type) {
	case *appsv1.Deployment:
		w := newWorkload(KindDeployment, &o.ObjectMeta, o.Spec.Selector, &o.Spec.Template)
		return w.counting(o.Spec.Replicas, o.Status.Replicas, o.Status.ReadyReplicas)
	case *appsv1.ReplicaSet:
		w := newWorkload(KindReplicaSet, &o.ObjectMeta, o.Spec.Selector, &o.Spec.Template)
		return w.counting(o.Spec.Replicas, o.Status.Replicas, o.Status.ReadyReplicas)
	case *appsv1.StatefulSet:
		w := newWorkload(KindStatefulSet, &o.ObjectMeta, o.Spec.Selector, &o.Spec.Template)
		return w.counting(o.Spec.Replicas, o.Status.Replicas, o.Status.ReadyReplicas)
	case *appsv1.DaemonSet:
		w := newWorkload(KindDaemonSet, &o.ObjectMeta, o.Spec.Selector, &o.Spec.Template)
		return w.counting(nil, o.Status.DesiredNumberScheduled, o.Status.NumberReady)
	case *batchv1.Job:
		return newWorkload(KindJob, &o.ObjectMeta, o.Spec.Selector, &o.Spec.Template).counting(nil, o.Status.Active, 0)
	case *batchv1.CronJob:
		template := &o.Spec.JobTemplate.Spec.Template
		return newWorkload(KindCronJob, &o.ObjectMeta, selectorOf(template.Labels), template)
	case *corev1.ReplicationController:
		template := cmp.Or(o.Spec.Template, &corev1.PodTemplateSpec{})
		w := newWorkload(KindReplicationController, &o.ObjectMeta, cmp.Or(selectorOf(o.Spec.Selector), selectorOf(template.Labels)), template)
		return w.counting(o.Spec.Replicas, o.Status.Replicas, o.Status.ReadyReplicas)
	}
	return nil
}

func newWorkload(kind Kind, m *metav1.ObjectMeta, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) *Workload {
	return &Workload{
		Meta: metaOf(kind, m), Applied: appliedOf(m),
		Selector: selector, PodLabels: template.Labels, Template: podSpecOf(&template.Spec, m.Namespace),
	}
}

func (w *Workload) counting(replicas *int32, pods, ready int32) *Workload {
	w.Replicas, w.Pods, w.ReadyPods = replicas, pods, ready
	return w
}

func selectorOf(labels map[string]string) *metav1.LabelSelector {
	if len(labels) == 0 {
		return nil
	}
	return &metav1.LabelSelector{MatchLabels: labels}
}
