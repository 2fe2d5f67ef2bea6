package chart

import (
	"context"
	"fmt"
	"io"
	"strings"

	"helm.sh/helm/v3/pkg/engine"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// lookupQuery holds the arguments of a template's lookup. Without a name it asks for a list.
type lookupQuery struct{ APIVersion, Kind, Namespace, Name string }

// clusterLookups answers the lookups of one render, in the parent. It reads each only once.
type clusterLookups struct {
	cluster *kube.Cluster
	answers map[lookupQuery][]byte
	size    int
}

// find returns JSON, or nothing if the object or its kind is not there.
func (l *clusterLookups) find(ctx context.Context, query lookupQuery) ([]byte, error) {
	if found, asked := l.answers[query]; asked || l.cluster == nil {
		return found, nil
	}
	if len(l.answers) == MaxLookups {
		return nil, unusablef("the chart makes more than %d different lookups", MaxLookups)
	}
	if len(rest.IsValidPathSegmentName(query.Namespace))+len(rest.IsValidPathSegmentName(query.Name)) > 0 {
		return nil, unusablef("the chart looks up a %s by a name or a namespace that no object can have", query.Kind)
	}
	found, err := l.read(ctx, query)
	switch {
	case apierrors.IsNotFound(err):
	case apierrors.IsMethodNotSupported(err), apierrors.IsBadRequest(err):
		return nil, unusablef("the chart looks up a %s: %v", query.Kind, err)
	case err != nil:
		return nil, fmt.Errorf("look up a %s for the chart: %w", query.Kind, err)
	}
	l.size += len(found)
	if l.size > MaxRenderSize {
		return nil, unusablef("the chart looks up more than %d MiB", MaxRenderSize>>20)
	}
	if l.answers == nil {
		l.answers = map[lookupQuery][]byte{}
	}
	l.answers[query] = found
	return found, nil
}

func (l *clusterLookups) read(ctx context.Context, query lookupQuery) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, MaxRenderTime)
	defer cancel()
	path, valid := apiPath(query.APIVersion)
	if !valid {
		return nil, nil
	}
	kind, err := l.resolve(ctx, path, schema.FromAPIVersionAndKind(query.APIVersion, query.Kind))
	if err != nil || kind.Resource == "" {
		return nil, err
	}
	request := l.cluster.Clientset().Discovery().RESTClient().Get().SetHeader("Accept", "application/json").AbsPath(path).
		NamespaceIfScoped(query.Namespace, kind.Namespaced && query.Namespace != "").Resource(kind.Resource)
	if query.Name != "" {
		request = request.Name(query.Name)
	}
	body, err := request.Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(io.LimitReader(body, MaxRenderSize+1))
}

// resolve returns an empty kind if the cluster does not serve it.
func (l *clusterLookups) resolve(ctx context.Context, path string, gvk schema.GroupVersionKind) (kube.Kind, error) {
	if kind, known := kube.KnownKind(gvk); known {
		return kind, nil
	}
	resources, err := readResources(ctx, l.cluster, path)
	for _, resource := range resources {
		if resource.Kind == gvk.Kind && !strings.Contains(resource.Name, "/") {
			return kube.Kind{GroupVersionKind: gvk, Resource: resource.Name, Namespaced: resource.Namespaced}, nil
		}
	}
	return kube.Kind{}, err
}

// askParent answers a lookup in the renderer. If the read fails, the parent ends the renderer instead.
type askParent func(lookupQuery) []byte

var _ engine.ClientProvider = askParent(nil)

// GetClientFor calls every kind namespaced, because the parent knows better.
func (ask askParent) GetClientFor(apiVersion, kind string) (dynamic.NamespaceableResourceInterface, bool, error) {
	return lookupClient{ask: ask, query: lookupQuery{APIVersion: apiVersion, Kind: kind}}, true, nil
}

// lookupClient has the three methods that Helm's lookup calls.
type lookupClient struct {
	dynamic.ResourceInterface
	ask   askParent
	query lookupQuery
}

func (c lookupClient) Namespace(namespace string) dynamic.ResourceInterface {
	c.query.Namespace = namespace
	return c
}

func (c lookupClient) Get(_ context.Context, name string, _ metav1.GetOptions, _ ...string) (*kube.Object, error) {
	c.query.Name = name
	o := &kube.Object{}
	return o, c.into(o.UnmarshalJSON)
}

func (c lookupClient) List(context.Context, metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	list := &unstructured.UnstructuredList{}
	return list, c.into(list.UnmarshalJSON)
}

func (c lookupClient) into(unmarshal func([]byte) error) error {
	found := c.ask(c.query)
	if len(found) == 0 {
		return apierrors.NewNotFound(schema.GroupResource{}, c.query.Name)
	}
	if unmarshal(found) != nil {
		return unusablef("the API server's answer is no %s", c.query.Kind) // The cause would quote the answer.
	}
	return nil
}
