package collect

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// wire answers each path with a fixed body, and records what is asked. It has none of an API server's logic.
type wire struct {
	// bodies are YAML, by path and then "#" and the token of a later page. A number is the status of a failure.
	bodies map[string]string
	// otherwise is the status for any other path.
	otherwise int

	mutex sync.Mutex
	asked []string
}

func (w *wire) ServeHTTP(out http.ResponseWriter, request *http.Request) {
	w.mutex.Lock()
	w.asked = append(w.asked, request.Method+" "+request.URL.RequestURI())
	w.mutex.Unlock()
	body, found := w.bodies[strings.TrimSuffix(request.URL.Path+"#"+request.URL.Query().Get("continue"), "#")]
	status := w.otherwise
	switch {
	case !found || json.Unmarshal([]byte(body), &status) == nil:
		out.WriteHeader(status)
	case strings.HasPrefix(body, "{"):
		data, _ := yaml.YAMLToJSON([]byte(body))
		out.Header().Set("Content-Type", runtime.ContentTypeJSON)
		_, _ = out.Write(data)
	default:
		out.Header().Set("Content-Type", runtime.ContentTypeProtobuf)
		_, _ = out.Write([]byte(body))
	}
}

func (w *wire) client(t *testing.T) corev1client.CoreV1Interface {
	t.Helper()
	server := httptest.NewServer(w)
	t.Cleanup(server.Close)
	c, err := corev1client.NewForConfig(&rest.Config{Host: server.URL, QPS: -1})
	require.NoError(t, err)
	return c
}

func podPage(t *testing.T, first, count int, next string) string {
	t.Helper()
	list := &corev1.PodList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}, ListMeta: metav1.ListMeta{Continue: next}}
	for i := range count {
		list.Items = append(list.Items, corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: fmt.Sprint("pod-", first+i)}})
	}
	var page strings.Builder
	require.NoError(t, protobuf.NewSerializer(scheme.Scheme, scheme.Scheme).Encode(list, &page))
	return page.String()
}

func shop(t *testing.T, otherwise, podsPerPage int) *wire {
	t.Helper()
	return &wire{otherwise: otherwise, bodies: map[string]string{
		"/version": "{gitVersion: v1.34.3}",
		"/apis": `{items: [{metadata: {name: metrics.k8s.io}, versions: [{version: v1beta1, freshness: Stale}]},
  {metadata: {name: example.com}, versions: [{version: v1, resources: [
    {resource: pools, scope: Namespaced, responseKind: {kind: Pool}, subresources: [{subresource: scale}]},
    {resource: fleets, scope: Namespaced, responseKind: {kind: Fleet}},
    {resource: unrelateds, scope: Namespaced, responseKind: {kind: Unrelated}}]}]}]}`,
		"/apis/autoscaling.k8s.io/v1/namespaces/shop/verticalpodautoscalers": "{items: [{metadata: {name: a, namespace: shop}, " +
			"spec: {targetRef: {apiVersion: example.com/v1, kind: Pool, name: a}}}]}",
		"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/pools.example.com": `{metadata: {name: pools.example.com},
  spec: {group: example.com, names: {kind: Pool},
  versions: [{name: v1, served: true, subresources: {scale: {specReplicasPath: .spec.size, labelSelectorPath: .status.selector}}}]}}`,
		"/apis/example.com/v1/namespaces/shop/pools": `{items: [{metadata: {name: a, namespace: shop,
  ownerReferences: [{apiVersion: example.com/v1, kind: Fleet, name: a, controller: true}]},
  status: {selector: app=a}}]}`,
		"/apis/example.com/v1/namespaces/shop/fleets": "500",
		"/api/v1/namespaces/shop/pods":                podPage(t, 0, podsPerPage, "more"),
		"/api/v1/namespaces/shop/pods#more":           podPage(t, podsPerPage, podsPerPage, ""),
	}}
}

func TestClusterPagesAndFollowsCustomOwners(t *testing.T) {
	few, many := shop(t, http.StatusNotFound, 1), shop(t, http.StatusNotFound, 200)
	_, err := Cluster(t.Context(), few.client(t), time.Now(), "shop")
	require.NoError(t, err)
	s, err := Cluster(t.Context(), many.client(t), time.Now(), "shop")
	require.NoError(t, err)

	assert.Len(t, s.Pods, 400)
	assert.ElementsMatch(t, few.asked, many.asked, "the requests do not depend on the number of pods")
	assert.NotContains(t, strings.Join(many.asked, "\n"), "unrelateds")
	assert.Equal(t, "app=a", s.Customs.Get("Pool.example.com", "shop", "a").Selector)
	assert.Contains(t, s.Why("Fleet.example.com"), "could not be read", "a dead conversion webhook fails only its kind")
	assert.Equal(t, map[string]bool{"example.com": true, "metrics.k8s.io": false}, s.Groups)
}

func TestClusterRecordsWhatIsForbidden(t *testing.T) {
	s, err := Cluster(t.Context(), shop(t, http.StatusForbidden, 1).client(t), time.Now(), "shop")
	require.NoError(t, err)
	assert.True(t, s.Knows(snapshot.KindPod, "shop"))
	assert.False(t, s.Knows(snapshot.KindNode, ""))
	assert.Equal(t, "you may not read nodes", s.Why(snapshot.KindNode))
}

func TestClusterFailsWhenTheServerDoes(t *testing.T) {
	_, err := Cluster(t.Context(), shop(t, http.StatusInternalServerError, 1).client(t), time.Now(), "shop")
	assert.ErrorContains(t, err, "read ")
}

func TestInstallReadsOnlyWhatBelongsToIt(t *testing.T) {
	const spec = "{containers: [{name: main, image: metrics-server}], volumes: [{name: tls, secret: {secretName: tls}}]}"
	w := &wire{otherwise: http.StatusNotFound, bodies: map[string]string{
		"/apis/apiregistration.k8s.io/v1/apiservices": "{items: [{metadata: {name: v1beta1.metrics.k8s.io}, " +
			"spec: {group: metrics.k8s.io, service: {namespace: far, name: m}}}]}",
		"/apis/apps/v1/namespaces/far/deployments": "{items: [{metadata: {name: m, namespace: far}, spec: {selector: {matchLabels: {app: m}}, " +
			"template: {spec: " + spec + "}}}]}",
		"/api/v1/namespaces/far/pods":       "{items: [{metadata: {name: m, namespace: far}, spec: " + spec + ", status: {phase: Running}}]}",
		"/api/v1/namespaces/far/pods/m/log": "started\nFailed to scrape node: x509\n",
	}}
	s, err := Install(t.Context(), w.client(t), time.Now(), "kube-system", []string{"toys.example.com"})
	require.NoError(t, err)
	assert.Equal(t, []string{"Failed to scrape node: x509"}, s.Pods.Get(snapshot.KindPod, "far", "m").Log)
	assert.False(t, s.Knows(snapshot.KindPod, "far"), "a list by label proves no absence")
	assert.True(t, s.Knows(snapshot.KindRelease, "far"))
	assert.Contains(t, w.asked, "GET /api/v1/namespaces/far/secrets/tls")
	assert.Contains(t, w.asked, "GET /apis/apiextensions.k8s.io/v1/customresourcedefinitions/toys.example.com")
	assert.NotContains(t, strings.Join(w.asked, "\n"), "verticalpodautoscalers", "only the add-on's definition names CRDs")
	for _, request := range w.asked {
		assert.True(t, strings.HasPrefix(request, "GET "), request)
		if strings.Contains(request, "/pods?") || strings.Contains(request, "/secrets?") {
			assert.Contains(t, request, "labelSelector=")
		}
	}
}
