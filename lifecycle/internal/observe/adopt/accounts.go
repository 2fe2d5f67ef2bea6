package adopt

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// keepAnnotation, with the value keep, makes Helm leave an object that its release no longer lists.
const keepAnnotation = "helm.sh/resource-policy"

// workload is anything that has pods, or will have.
type workload struct {
	ref addon.ObjectRef
	pod corev1.PodSpec
}

// AccountUsers maps each ServiceAccount of a namespace to a workload that runs as it, and is not the add-on's.
func AccountUsers(ctx context.Context, c client.Reader, def *addon.Definition, namespace string) (map[string]addon.ObjectRef, error) {
	workloads, err := otherWorkloads(ctx, c, namespace)
	if err != nil {
		return nil, err
	}
	deployments, err := kube.List(ctx, c, kube.Deployment.GroupVersionKind, client.InNamespace(namespace))
	if err != nil {
		return nil, fmt.Errorf("list the Deployments in %s: %w", namespace, err)
	}
	for _, d := range deployments {
		if !desire.Ours(def, d) && d.GetDeletionTimestamp() == nil {
			workloads = append(workloads, workload{kube.Ref(d), kube.As[appsv1.Deployment](d).Spec.Template.Spec})
		}
	}
	users := map[string]addon.ObjectRef{}
	for _, w := range workloads {
		users[w.pod.ServiceAccountName] = w.ref
	}
	return users, nil
}

// otherWorkloads lists the pods that are no Deployment's, and the CronJobs.
func otherWorkloads(ctx context.Context, c client.Reader, namespace string) ([]workload, error) {
	var pods corev1.PodList
	if err := c.List(ctx, &pods, client.InNamespace(namespace)); err != nil {
		return nil, fmt.Errorf("list the pods in %s: %w", namespace, err)
	}
	var cronJobs batchv1.CronJobList
	if err := c.List(ctx, &cronJobs, client.InNamespace(namespace)); err != nil {
		return nil, fmt.Errorf("list the CronJobs in %s: %w", namespace, err)
	}
	var workloads []workload
	for _, pod := range pods.Items {
		owner := metav1.GetControllerOf(&pod)
		// An installer's hook leaves ended pods behind.
		if (owner == nil || owner.Kind != kube.ReplicaSet.Kind) && pod.Status.Phase != corev1.PodSucceeded {
			workloads = append(workloads, workload{kube.Named(kube.Pod, namespace, pod.Name).ObjectRef, pod.Spec})
		}
	}
	for _, cronJob := range cronJobs.Items {
		ref := addon.ObjectRef{Kind: "CronJob", Namespace: namespace, Name: cronJob.Name}
		workloads = append(workloads, workload{ref, cronJob.Spec.JobTemplate.Spec.Template.Spec})
	}
	return workloads, nil
}

// Disown copies an object of ours without our marks, so that neither a pass nor Helm's upgrade deletes it.
func Disown(o *kube.Object) *kube.Object {
	out := o.DeepCopy()
	Untrack(out)
	unstructured.RemoveNestedField(out.Object, "metadata", "labels", addon.AddonLabel)
	kube.Annotate(out, keepAnnotation, "keep")
	return out
}
