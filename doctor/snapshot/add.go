package snapshot

import (
	"cmp"
	stdjson "encoding/json"
	"errors"
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"
)

// typedKinds are those that checks read, and whose v1 type client-go has.
var typedKinds = sets.New(
	KindPod, KindDeployment, KindReplicaSet, KindStatefulSet, KindDaemonSet, KindReplicationController, KindJob, KindCronJob,
	KindBudget, KindLimitRange, KindQuota, KindNamespace, KindNode, KindService, KindEndpointSlice, KindWebhook,
	KindRole, KindRoleBinding, KindClusterRole, KindClusterRoleBinding, KindLease, KindSecret, KindConfigMap,
)

// blank returns the object into which a kind is decoded, or nil for a kind that no check reads.
func blank(kind Kind) metav1.Object {
	switch {
	case typedKinds.Has(kind):
		typed, _ := scheme.Scheme.New(schema.GroupVersionKind{Group: kind.Group(), Version: "v1", Kind: kind.Name()})
		return typed.(metav1.Object)
	case kind == KindVPA:
		return &vpaDocument{}
	case kind == KindHPA:
		return &hpaDocument{}
	case kind == KindScaledObject:
		return &scaledObjectDocument{}
	case kind == KindCheckpoint:
		return &checkpointDocument{}
	case kind == KindAPIService:
		return &apiServiceDocument{}
	case kind == KindEndpoints:
		return &endpointsDocument{}
	case kind == KindCRD:
		return &apiextensionsv1.CustomResourceDefinition{}
	case kind == KindNodeMetrics:
		return &metav1.PartialObjectMetadata{}
	case kind.Custom():
		return &customDocument{}
	}
	return nil
}

type customDocument struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            stdjson.RawMessage `json:"status"`
}

// add adds one object, or one part of a saved snapshot, from its JSON. A kind that no check reads is ignored,
// and a later copy of an object replaces the earlier. An object that names no namespace gets the given one.
func (s *Snapshot) add(data []byte, defaultNamespace string) (Key, error) {
	var header metav1.TypeMeta
	if err := json.Unmarshal(data, &header); err != nil || header.APIVersion == "" || header.Kind == "" {
		return Key{}, errors.New("not a Kubernetes object: it needs an apiVersion and a kind")
	}
	kind := KindOf(header.APIVersion, header.Kind)
	if kind == kindSaved {
		return Key{}, s.addSaved(data)
	}
	return s.addAs(kind, data, defaultNamespace)
}

// AddAs adds an item of a list, which need not state its kind.
func (s *Snapshot) AddAs(kind Kind, data []byte) error {
	_, err := s.addAs(kind, data, "")
	return err
}

// IsRead reports whether any check reads the kind.
func (k Kind) IsRead() bool { return blank(k) != nil }

// Decodes reports whether each field of an object, or of a part of one, has a value of its type.
func Decodes(kind Kind, data []byte) bool {
	return kind.IsRead() && json.Unmarshal(data, blank(kind)) == nil
}

// Validate returns the name under which an object would be added, which is empty if it would be ignored.
func Validate(kind Kind, data []byte) (name string, err error) {
	o, err := decode(kind, data)
	if o == nil {
		return "", err
	}
	return o.GetName(), nil
}

// decode returns nil for what no check reads.
func decode(kind Kind, data []byte) (metav1.Object, error) {
	o := blank(kind)
	if o == nil {
		return nil, nil
	}
	if err := json.Unmarshal(data, o); err != nil {
		return nil, fmt.Errorf("not a valid %s: %w", kind.Name(), err)
	}
	o.SetName(cmp.Or(o.GetName(), o.GetGenerateName()))
	if o.GetName() == "" {
		if kind.Custom() {
			// The settings of a tool, such as a Kustomization, look like an object and have no name.
			return nil, nil
		}
		return nil, fmt.Errorf("the %s has no metadata.name", kind.Name())
	}
	return o, nil
}

func (s *Snapshot) addAs(kind Kind, data []byte, defaultNamespace string) (Key, error) {
	o, err := decode(kind, data)
	if o == nil {
		return Key{}, err
	}
	if kind.ClusterScoped() {
		o.SetNamespace("")
	} else {
		o.SetNamespace(cmp.Or(o.GetNamespace(), defaultNamespace))
	}
	if custom, ok := o.(*customDocument); ok {
		s.putCustom(&Custom{Meta: metaOf(kind, &custom.ObjectMeta), HasStatus: len(custom.Status) > len("null")}, data)
	} else {
		s.AddObject(o)
	}
	if !s.Live {
		s.Cover(Key{Kind: kind})
		if kind == KindSecret && o.GetLabels()["owner"] == "helm" {
			s.Cover(Key{Kind: KindRelease})
		}
	}
	return Key{kind, o.GetNamespace(), o.GetName()}, nil
}

// AddObject adds an object of a built-in type, and keeps parts of it. It covers nothing: see Cover.
func (s *Snapshot) AddObject(o metav1.Object) {
	switch o := o.(type) {
	case *vpaDocument:
		s.VPAs.put(o.trim())
	case *hpaDocument:
		s.HPAs.put(o.trim())
	case *scaledObjectDocument:
		s.ScaledObjects.put(o.trim())
	case *checkpointDocument:
		s.Checkpoints.put(o.trim())
	case *apiServiceDocument:
		s.APIServices.put(o.trim())
	case *endpointsDocument:
		s.Endpoints.put(o.trim())
	case *metav1.PartialObjectMetadata: // Only NodeMetrics are decoded into this.
		s.Others.put(&Meta{Key: Key{Kind: KindNodeMetrics, Name: o.Name}})
	case *corev1.Pod:
		s.Pods.put(podOf(o))
	case *apiextensionsv1.CustomResourceDefinition:
		s.putCRD(crdOf(o))
	case *policyv1.PodDisruptionBudget:
		s.Budgets.put(budgetOf(o))
	case *corev1.LimitRange:
		s.LimitRanges.put(limitRangeOf(o))
	case *corev1.ResourceQuota:
		s.Quotas.put(quotaOf(o))
	case *corev1.Namespace:
		s.Others.put(new(metaOf(KindNamespace, &o.ObjectMeta)))
	case *corev1.Node:
		s.Nodes.put(nodeOf(o))
	case *corev1.Service:
		s.Services.put(&Service{metaOf(KindService, &o.ObjectMeta), o.Spec.Selector, o.Spec.Ports, o.Spec.Type == corev1.ServiceTypeExternalName})
	case *discoveryv1.EndpointSlice:
		s.Endpoints.put(sliceOf(o))
	case *admissionv1.MutatingWebhookConfiguration:
		if configuration := webhooksOf(o); len(configuration.Entries) > 0 {
			s.Webhooks.put(configuration)
		}
	case *rbacv1.Role:
		s.Roles.put(&Role{Meta: metaOf(KindRole, &o.ObjectMeta), Rules: o.Rules})
	case *rbacv1.ClusterRole:
		s.Roles.put(clusterRoleOf(o))
	case *rbacv1.RoleBinding:
		s.Bindings.put(bindingOf(metaOf(KindRoleBinding, &o.ObjectMeta), o.RoleRef, o.Subjects))
	case *rbacv1.ClusterRoleBinding:
		s.Bindings.put(bindingOf(metaOf(KindClusterRoleBinding, &o.ObjectMeta), o.RoleRef, o.Subjects))
	case *coordinationv1.Lease:
		s.Leases.put(leaseOf(o))
	case *corev1.Secret:
		s.Secrets.put(secretOf(o))
	case *corev1.ConfigMap:
		if configMap := configMapOf(o); configMap.Key == Authentication {
			s.ConfigMaps.put(configMap)
		}
	case runtime.Object:
		if workload := workloadOf(o); workload != nil {
			s.Workloads.put(workload)
		}
	}
}
