// Package disposable guards and cleans a cluster that the tests were given and did not start.
package disposable

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type object = metav1.PartialObjectMetadata

// workloadKinds are those that run pods, and Pod itself.
var workloadKinds = []string{
	"v1 Pod", "v1 ReplicationController", "apps/v1 ReplicaSet", "apps/v1 Deployment", "apps/v1 StatefulSet", "apps/v1 DaemonSet",
	"batch/v1 Job", "batch/v1 CronJob",
}

// extensionKinds are those by which something from outside takes part in the API.
var extensionKinds = []string{
	"apiextensions.k8s.io/v1 CustomResourceDefinition", "apiregistration.k8s.io/v1 APIService",
	"admissionregistration.k8s.io/v1 MutatingWebhookConfiguration", "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration",
}

// stock is what a new cluster of kind, kubeadm or minikube holds.
var stock = []string{
	"Namespace default", "Namespace kube-system", "Namespace kube-public", "Namespace kube-node-lease", "Namespace local-path-storage",
	"Deployment kube-system/coredns", "DaemonSet kube-system/kube-proxy", "DaemonSet kube-system/kindnet",
	"Deployment local-path-storage/local-path-provisioner", "Pod kube-system/storage-provisioner",
}

// InUseError says that a cluster holds more than a new one does.
type InUseError struct {
	// Objects are written as "Kind namespace/name".
	Objects []string
}

func (e *InUseError) Error() string {
	return "the cluster holds other workloads, which the tests could evict or delete; use a new cluster. It holds:\n  " +
		strings.Join(e.Objects, "\n  ")
}

// Check returns an InUseError unless the cluster is as good as new. It only reads.
func Check(ctx context.Context, c client.Reader) error {
	objects, err := list(ctx, c, slices.Concat([]string{"v1 Namespace"}, workloadKinds, extensionKinds))
	if err != nil {
		return err
	}
	var others []string
	for _, o := range objects {
		if !slices.Contains(stock, ref(o)) && !derived(o) {
			others = append(others, ref(o))
		}
	}
	if len(others) > 0 {
		return &InUseError{Objects: others}
	}
	return nil
}

// derived reports whether Kubernetes made the object for itself, or for another that Check judges.
func derived(o *object) bool {
	if o.Kind == "APIService" {
		return o.Labels["kube-aggregator.kubernetes.io/automanaged"] != ""
	}
	owner := metav1.GetControllerOf(o)
	if owner == nil {
		return false
	}
	kind := owner.APIVersion + " " + owner.Kind
	// A Node owns the control plane's static pods.
	return kind == "v1 Node" || slices.Contains(workloadKinds, kind)
}

// list reads the metadata of all objects of some kinds, each given as "apiVersion Kind".
func list(ctx context.Context, c client.Reader, kinds []string) ([]*object, error) {
	var objects []*object
	for _, name := range kinds {
		apiVersion, kind, _ := strings.Cut(name, " ")
		var found metav1.PartialObjectMetadataList
		found.SetGroupVersionKind(schema.FromAPIVersionAndKind(apiVersion, kind+"List"))
		if err := c.List(ctx, &found); err != nil {
			return nil, fmt.Errorf("list each %s: %w", kind, err)
		}
		for _, o := range found.Items {
			o.APIVersion, o.Kind = apiVersion, kind
			objects = append(objects, &o)
		}
	}
	return objects, nil
}

func ref(o *object) string {
	return o.Kind + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/")
}
