package kube

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
)

// Object is a Kubernetes object of any kind.
type Object = unstructured.Unstructured

// ID is all that is needed to read an object again.
type ID struct {
	APIVersion string `json:"apiVersion"`
	addon.ObjectRef
}

// Named identifies an object of a known kind.
func Named(kind Kind, namespace, name string) ID {
	return ID{kind.GroupVersion().String(), addon.ObjectRef{Kind: kind.Kind, Namespace: namespace, Name: name}}
}

// Identify returns an object's ID.
func Identify(o *Object) ID { return ID{o.GetAPIVersion(), Ref(o)} }

// Ref names an object in a finding or a step.
func Ref(o *Object) addon.ObjectRef {
	return addon.ObjectRef{Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
}

// Empty returns an object that holds only the ID.
func (id ID) Empty() *Object {
	o := &Object{}
	o.SetGroupVersionKind(schema.FromAPIVersionAndKind(id.APIVersion, id.Kind))
	o.SetNamespace(id.Namespace)
	o.SetName(id.Name)
	return o
}

// Is reports whether the object has that kind.
func Is(o *Object, kind Kind) bool {
	return o.GroupVersionKind().GroupKind() == kind.GroupKind()
}

// Get reads an object. It returns nil when the object, or its whole kind, is not there.
func Get(ctx context.Context, c client.Reader, id ID) (*Object, error) {
	o := id.Empty()
	err := c.Get(ctx, client.ObjectKeyFromObject(o), o)
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", id, err)
	}
	return o, nil
}

// List reads the objects of a kind.
func List(ctx context.Context, c client.Reader, kind schema.GroupVersionKind, options ...client.ListOption) ([]*Object, error) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err := c.List(ctx, list, options...); err != nil {
		return nil, err
	}
	objects := make([]*Object, len(list.Items))
	for i := range list.Items {
		objects[i] = &list.Items[i]
	}
	return objects, nil
}

// GetMetadata is Get without the object's content.
func GetMetadata(ctx context.Context, c client.Reader, id ID) (*Object, error) {
	partial := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: id.APIVersion, Kind: id.Kind}}
	err := c.Get(ctx, client.ObjectKey{Namespace: id.Namespace, Name: id.Name}, partial)
	if err != nil {
		return nil, client.IgnoreNotFound(fmt.Errorf("read %s: %w", id, err))
	}
	return From(partial, Kind{GroupVersionKind: schema.FromAPIVersionAndKind(id.APIVersion, id.Kind)}), nil
}

// From converts a typed object.
func From(typed runtime.Object, kind Kind) *Object {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	utilruntime.Must(err) // API types always convert.
	o := &Object{Object: content}
	o.SetGroupVersionKind(kind.GroupVersionKind)
	return o
}

// As converts to a typed object. Whatever does not fit the type stays zero: the API server refuses such an object anyway.
func As[T any](o *Object) *T {
	typed := new(T)
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, typed)
	return typed
}

// Portable copies an object without what the API server keeps about it, so that it can be created again.
func Portable(o *Object) *Object {
	out := o.DeepCopy()
	for _, field := range []string{
		"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
		"deletionGracePeriodSeconds", "managedFields", "selfLink",
	} {
		unstructured.RemoveNestedField(out.Object, "metadata", field)
	}
	return out
}

// Content is Portable without the status: what a writer decides.
func Content(o *Object) *Object {
	out := Portable(o)
	delete(out.Object, "status")
	return out
}

// Digest is a short hash of the JSON of its arguments.
func Digest(parts ...any) string {
	hash := sha256.New()
	utilruntime.Must(json.NewEncoder(hash).Encode(parts))
	return hex.EncodeToString(hash.Sum(nil))[:16]
}

// Routes reports whether the object makes the API server call pods. Such an object comes last and goes first.
func Routes(o *Object) bool {
	return IsWebhook(o) || Is(o, APIService)
}

// IsWebhook reports whether the object is a webhook configuration, mutating or validating.
func IsWebhook(o *Object) bool { return Is(o, MutatingWebhook) || Is(o, ValidatingWebhook) }

var installOrder = []string{
	"Namespace", "CustomResourceDefinition", "PodDisruptionBudget", "ServiceAccount", "Secret", "ConfigMap",
	"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "Service", "Deployment", "",
	"APIService", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration",
}

// Sort puts objects in an order in which they can be created.
func Sort(objects []*Object) {
	rank := func(o *Object) int {
		if i := slices.Index(installOrder, o.GetKind()); i >= 0 {
			return i
		}
		return slices.Index(installOrder, "")
	}
	slices.SortStableFunc(objects, func(a, b *Object) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(Ref(a).String(), Ref(b).String()))
	})
}

// Label sets one label.
func Label(o *Object, key, value string) { setString(o, value, "metadata", "labels", key) }

// Annotate sets one annotation.
func Annotate(o *Object, key, value string) { setString(o, value, "metadata", "annotations", key) }

func setString(o *Object, value string, path ...string) {
	parent := o.Object
	for _, field := range path[:len(path)-1] {
		child, ok := parent[field].(map[string]any)
		if !ok {
			child = map[string]any{}
			parent[field] = child
		}
		parent = child
	}
	parent[path[len(path)-1]] = value
}

// AnnotatePods sets one annotation of a workload's pod template.
func AnnotatePods(o *Object, key, value string) {
	setString(o, value, "spec", "template", "metadata", "annotations", key)
}

// Maps returns the elements of a list of objects inside content. They are not copies.
func Maps(content map[string]any, path ...string) []map[string]any {
	field, _, _ := unstructured.NestedFieldNoCopy(content, path...)
	list, _ := field.([]any)
	maps := make([]map[string]any, 0, len(list))
	for _, item := range list {
		if m, ok := item.(map[string]any); ok {
			maps = append(maps, m)
		}
	}
	return maps
}

// RolledOut reports whether every pod of a Deployment is available and has its current template.
func RolledOut(d *appsv1.Deployment) bool {
	wanted, s := ptr.Deref(d.Spec.Replicas, 1), d.Status
	return s.ObservedGeneration >= d.Generation && s.UpdatedReplicas == wanted && s.Replicas == wanted && s.AvailableReplicas == wanted
}

// Images lists the images of the pods that the objects are or make.
func Images(objects []*Object) []string {
	var images []string
	for _, o := range objects {
		for _, pod := range [][]string{{"spec"}, {"spec", "template", "spec"}, {"spec", "jobTemplate", "spec", "template", "spec"}} {
			containers := slices.Concat(Maps(o.Object, append(pod, "initContainers")...), Maps(o.Object, append(pod, "containers")...))
			for _, container := range containers {
				if image, _ := container["image"].(string); image != "" {
					images = append(images, image)
				}
			}
		}
	}
	return images
}
