package collect

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// resource is where and how a kind is read.
type resource struct {
	kind         snapshot.Kind
	root, plural string
	namespaced   bool
	encoding     encoding
	// proxied is set when something other than the API server takes part in the answer.
	proxied bool
}

type encoding int

const (
	asJSON encoding = iota
	// asProtobuf decodes several times faster, and only built-in kinds have it.
	asProtobuf
	// asMetadata leaves the content on the server.
	asMetadata
)

func builtIn(kind snapshot.Kind, groupVersion, plural string, namespaced bool) resource {
	root := "/apis/" + groupVersion
	if kind.Group() == "" {
		root = "/api/" + groupVersion
	}
	return resource{kind: kind, root: root, plural: plural, namespaced: namespaced, encoding: asProtobuf}
}

func (r resource) as(e encoding) resource {
	r.encoding = e
	return r
}

var (
	pods           = builtIn(snapshot.KindPod, "v1", "pods", true)
	services       = builtIn(snapshot.KindService, "v1", "services", true)
	secrets        = builtIn(snapshot.KindSecret, "v1", "secrets", true)
	configMaps     = builtIn(snapshot.KindConfigMap, "v1", "configmaps", true)
	deployments    = builtIn(snapshot.KindDeployment, "apps/v1", "deployments", true)
	endpointSlices = builtIn(snapshot.KindEndpointSlice, "discovery.k8s.io/v1", "endpointslices", true)
	leases         = builtIn(snapshot.KindLease, "coordination.k8s.io/v1", "leases", true)
	webhooks       = builtIn(snapshot.KindWebhook, "admissionregistration.k8s.io/v1", "mutatingwebhookconfigurations", false)
	crds           = builtIn(snapshot.KindCRD, "apiextensions.k8s.io/v1", "customresourcedefinitions", false)
	apiServices    = builtIn(snapshot.KindAPIService, "apiregistration.k8s.io/v1", "apiservices", false).as(asJSON)

	vpas        = builtIn(snapshot.KindVPA, "autoscaling.k8s.io/v1", "verticalpodautoscalers", true).as(asJSON)
	hpas        = builtIn(snapshot.KindHPA, "autoscaling/v2", "horizontalpodautoscalers", true)
	budgets     = builtIn(snapshot.KindBudget, "policy/v1", "poddisruptionbudgets", true)
	limitRanges = builtIn(snapshot.KindLimitRange, "v1", "limitranges", true)
	quotas      = builtIn(snapshot.KindQuota, "v1", "resourcequotas", true)
	namespaces  = builtIn(snapshot.KindNamespace, "v1", "namespaces", false)
	nodes       = builtIn(snapshot.KindNode, "v1", "nodes", false)
	nodeMetrics = resource{kind: snapshot.KindNodeMetrics, root: "/apis/metrics.k8s.io/v1beta1", plural: "nodes", proxied: true}

	workloads = []resource{
		deployments,
		builtIn(snapshot.KindReplicaSet, "apps/v1", "replicasets", true),
		builtIn(snapshot.KindStatefulSet, "apps/v1", "statefulsets", true),
		builtIn(snapshot.KindDaemonSet, "apps/v1", "daemonsets", true),
		builtIn(snapshot.KindReplicationController, "v1", "replicationcontrollers", true),
		builtIn(snapshot.KindJob, "batch/v1", "jobs", true),
		builtIn(snapshot.KindCronJob, "batch/v1", "cronjobs", true),
	}
	rbac = []resource{
		builtIn(snapshot.KindRole, "rbac.authorization.k8s.io/v1", "roles", true),
		builtIn(snapshot.KindRoleBinding, "rbac.authorization.k8s.io/v1", "rolebindings", true),
		builtIn(snapshot.KindClusterRole, "rbac.authorization.k8s.io/v1", "clusterroles", false),
		builtIn(snapshot.KindClusterRoleBinding, "rbac.authorization.k8s.io/v1", "clusterrolebindings", false),
	}
)

func (r resource) in(namespace string) query {
	if !r.namespaced {
		namespace = ""
	}
	return query{resource: r, namespace: namespace}
}

func (r resource) named(namespace, name string) query {
	return query{resource: r, namespace: namespace, name: name}
}

func (q query) labelled(selector string) query {
	q.selector = selector
	return q
}

func (q query) accept() string {
	switch {
	case q.name != "" || q.encoding == asJSON:
		return runtime.ContentTypeJSON
	case q.encoding == asMetadata:
		return "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," + runtime.ContentTypeJSON
	}
	return runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON
}

var protobufDecoder = protobuf.NewSerializer(scheme.Scheme, scheme.Scheme)
