package kube

import (
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
)

// Kind is a kind that every supported cluster serves at the same place, so that no discovery is needed to find it.
type Kind struct {
	schema.GroupVersionKind
	Resource   string
	Namespaced bool
}

var known = map[schema.GroupVersionKind]Kind{}

func kind(groupVersion, name, resource string, namespaced bool) Kind {
	k := Kind{schema.FromAPIVersionAndKind(groupVersion, name), resource, namespaced}
	known[k.GroupVersionKind] = k
	return k
}

// The kinds that a pass works with.
var (
	Namespace           = kind("v1", "Namespace", "namespaces", false)
	Node                = kind("v1", "Node", "nodes", false)
	Pod                 = kind("v1", "Pod", "pods", true)
	Event               = kind("v1", "Event", "events", true)
	Secret              = kind("v1", "Secret", "secrets", true)
	ConfigMap           = kind("v1", "ConfigMap", "configmaps", true)
	Service             = kind("v1", "Service", "services", true)
	ServiceAccount      = kind("v1", "ServiceAccount", "serviceaccounts", true)
	Deployment          = kind("apps/v1", "Deployment", "deployments", true)
	ReplicaSet          = kind("apps/v1", "ReplicaSet", "replicasets", true)
	EndpointSlice       = kind("discovery.k8s.io/v1", "EndpointSlice", "endpointslices", true)
	PodDisruptionBudget = kind("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", true)
	NetworkPolicy       = kind("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies", true)
	Lease               = kind("coordination.k8s.io/v1", "Lease", "leases", true)
	Role                = kind("rbac.authorization.k8s.io/v1", "Role", "roles", true)
	RoleBinding         = kind("rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings", true)
	ClusterRole         = kind("rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles", false)
	ClusterRoleBinding  = kind("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "clusterrolebindings", false)
	MutatingWebhook     = kind("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", false)
	APIService          = kind("apiregistration.k8s.io/v1", "APIService", "apiservices", false)
	CRD                 = kind("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions", false)
	ValidatingWebhook   = kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", false)
	DaemonSet           = kind("apps/v1", "DaemonSet", "daemonsets", true)
	StatefulSet         = kind("apps/v1", "StatefulSet", "statefulsets", true)
	Job                 = kind("batch/v1", "Job", "jobs", true)
	Claim               = kind("v1", "PersistentVolumeClaim", "persistentvolumeclaims", true)
	HPA                 = kind("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers", true)
	AddonDefinition     = kind(v1alpha1.GroupVersion.String(), v1alpha1.DefinitionKind, "addondefinitions", false)
	Addon               = kind(v1alpha1.GroupVersion.String(), v1alpha1.Kind, "addons", false)

	_ = kind("authorization.k8s.io/v1", "SelfSubjectAccessReview", "selfsubjectaccessreviews", false)
	_ = kind("authorization.k8s.io/v1", "SubjectAccessReview", "subjectaccessreviews", false)
	_ = kind("authentication.k8s.io/v1", "SelfSubjectReview", "selfsubjectreviews", false)
)

// KnownKind looks a kind up among those that need no discovery.
func KnownKind(gvk schema.GroupVersionKind) (Kind, bool) {
	k, found := known[gvk]
	return k, found
}

// KindOf asks the cluster about a kind that is not known.
func (c *Cluster) KindOf(id ID) (Kind, error) {
	gvk := schema.FromAPIVersionAndKind(id.APIVersion, id.Kind)
	mapping, err := c.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	if err != nil {
		return Kind{}, err
	}
	return Kind{gvk, mapping.Resource.Resource, mapping.Scope.Name() == meta.RESTScopeNameNamespace}, nil
}

// mapper answers for the known kinds by itself, and asks the cluster about any other.
// So a dead APIService, which breaks discovery, cannot break a pass.
type mapper struct{ meta.RESTMapper }

var fixedMapper = sync.OnceValue(func() meta.RESTMapper {
	var versions []schema.GroupVersion
	for _, k := range known {
		versions = append(versions, k.GroupVersion())
	}
	fixed := meta.NewDefaultRESTMapper(versions)
	for _, k := range known {
		scope := meta.RESTScopeRoot
		if k.Namespaced {
			scope = meta.RESTScopeNamespace
		}
		gv := k.GroupVersion()
		fixed.AddSpecific(k.GroupVersionKind, gv.WithResource(k.Resource), gv.WithResource(strings.ToLower(k.Kind)), scope)
	}
	return fixed
})

func (m mapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	if mapping, err := fixedMapper().RESTMapping(kind, versions...); err == nil {
		return mapping, nil
	}
	return m.RESTMapper.RESTMapping(kind, versions...)
}

// WebhookKind is the kind of a built-in add-on's webhook configuration.
func WebhookKind(def *addon.Definition) Kind {
	if def.WebhookKind == ValidatingWebhook.Kind {
		return ValidatingWebhook
	}
	return MutatingWebhook
}
