package snapshot

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is a kind and, after a dot, its API group.
type Kind string

// The kinds that checks read.
const (
	KindVPA                   Kind = "VerticalPodAutoscaler.autoscaling.k8s.io"
	KindHPA                   Kind = "HorizontalPodAutoscaler.autoscaling"
	KindScaledObject          Kind = "ScaledObject.keda.sh"
	KindPod                   Kind = "Pod"
	KindDeployment            Kind = "Deployment.apps"
	KindReplicaSet            Kind = "ReplicaSet.apps"
	KindStatefulSet           Kind = "StatefulSet.apps"
	KindDaemonSet             Kind = "DaemonSet.apps"
	KindReplicationController Kind = "ReplicationController"
	KindJob                   Kind = "Job.batch"
	KindCronJob               Kind = "CronJob.batch"
	KindCRD                   Kind = "CustomResourceDefinition.apiextensions.k8s.io"
	KindBudget                Kind = "PodDisruptionBudget.policy"
	KindLimitRange            Kind = "LimitRange"
	KindQuota                 Kind = "ResourceQuota"
	KindNamespace             Kind = "Namespace"
	KindNode                  Kind = "Node"
	KindNodeMetrics           Kind = "NodeMetrics.metrics.k8s.io"
	KindService               Kind = "Service"
	KindEndpoints             Kind = "Endpoints"
	KindEndpointSlice         Kind = "EndpointSlice.discovery.k8s.io"
	KindWebhook               Kind = "MutatingWebhookConfiguration.admissionregistration.k8s.io"
	KindAPIService            Kind = "APIService.apiregistration.k8s.io"
	KindRole                  Kind = "Role.rbac.authorization.k8s.io"
	KindRoleBinding           Kind = "RoleBinding.rbac.authorization.k8s.io"
	KindClusterRole           Kind = "ClusterRole.rbac.authorization.k8s.io"
	KindClusterRoleBinding    Kind = "ClusterRoleBinding.rbac.authorization.k8s.io"
	KindLease                 Kind = "Lease.coordination.k8s.io"
	KindSecret                Kind = "Secret"
	KindConfigMap             Kind = "ConfigMap"
	// KindRelease stands for the Secrets in which Helm stores releases, which can be read without the others.
	KindRelease Kind = "Helm release"
	// KindLog stands for the logs of pods.
	KindLog Kind = "log"
)

// KindOf joins the group of an apiVersion and a kind.
func KindOf(apiVersion, kind string) Kind {
	return Kind(schema.FromAPIVersionAndKind(apiVersion, kind).GroupKind().String())
}

// Name is the kind without its group.
func (k Kind) Name() string {
	name, _, _ := strings.Cut(string(k), ".")
	return name
}

// Group is the API group, which is empty for the core group.
func (k Kind) Group() string {
	_, group, _ := strings.Cut(string(k), ".")
	return group
}

// Custom reports whether the kind's group is not one of Kubernetes' own.
func (k Kind) Custom() bool {
	group := k.Group()
	switch strings.TrimSuffix(group, ".k8s.io") {
	case "admissionregistration", "apiextensions", "apiregistration", "authentication", "authorization", "autoscaling",
		"certificates", "coordination", "discovery", "events", "flowcontrol.apiserver", "metrics", "networking", "node",
		"rbac.authorization", "resource", "scheduling", "storage":
		return false
	}
	return strings.Contains(group, ".")
}

// ClusterScoped reports whether a kind that checks read has no namespace.
func (k Kind) ClusterScoped() bool {
	switch k {
	case KindCRD, KindNamespace, KindNode, KindNodeMetrics, KindWebhook, KindAPIService, KindClusterRole, KindClusterRoleBinding:
		return true
	}
	return false
}
