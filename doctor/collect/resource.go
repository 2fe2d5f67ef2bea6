package collect

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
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

// builtIn works out where a kind of Kubernetes' own, or VPA's, is served.
func builtIn(kind snapshot.Kind) resource {
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind.Name()})
	r := resource{
		kind: kind, root: "/apis/" + kind.Group() + "/v1", plural: plural.Resource, namespaced: !kind.ClusterScoped(), encoding: asProtobuf,
	}
	switch {
	case kind.Group() == "":
		r.root = "/api/v1"
	case kind == snapshot.KindHPA:
		r.root, r.encoding = "/apis/autoscaling/v2", asJSON
	case kind == snapshot.KindScaledObject:
		r.root, r.encoding = "/apis/keda.sh/v1alpha1", asJSON
	case kind == snapshot.KindVPA || kind == snapshot.KindCheckpoint || kind == snapshot.KindAPIService:
		r.encoding = asJSON
	}
	return r
}

var nodeMetrics = resource{kind: snapshot.KindNodeMetrics, root: "/apis/metrics.k8s.io/v1beta1", plural: "nodes", proxied: true}

// list reads the objects of each built-in kind in a namespace, or in all if that is empty.
func list(namespace string, kinds ...snapshot.Kind) (queries []query) {
	for _, kind := range kinds {
		queries = append(queries, builtIn(kind).in(namespace))
	}
	return queries
}

func (r resource) in(namespace string) query {
	if !r.namespaced {
		namespace = ""
	}
	return query{resource: r, namespace: namespace}
}

// get reads one object of a built-in kind.
func get(kind snapshot.Kind, namespace, name string) query {
	return query{resource: builtIn(kind), namespace: namespace, name: name}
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
