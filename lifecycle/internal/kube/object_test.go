package kube

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/yaml"
	"pgregory.net/rapid"
)

func fromYAML(t *testing.T, text string) *Object {
	t.Helper()
	o := &Object{}
	require.NoError(t, yaml.Unmarshal([]byte(text), &o.Object))
	return o
}

func TestPortableAndContentDropWhatTheServerKeeps(t *testing.T) {
	live := fromYAML(t, `
metadata: {name: a, labels: {b: c}, uid: u, resourceVersion: "7", generation: 2,
  creationTimestamp: "2030-01-01T00:00:00Z", managedFields: [{}]}
spec: {d: 1}
status: {e: 1}`)
	assert.Equal(t, fromYAML(t, "metadata: {name: a, labels: {b: c}}\nspec: {d: 1}\nstatus: {e: 1}"), Portable(live))
	assert.Equal(t, fromYAML(t, "metadata: {name: a, labels: {b: c}}\nspec: {d: 1}"), Content(live))
	assert.Equal(t, "7", live.GetResourceVersion())
}

func TestSortGivesOneOrderWithRoutesLast(t *testing.T) {
	want := []string{
		"Namespace a", "CustomResourceDefinition a", "ServiceAccount a", "ClusterRole a", "ClusterRoleBinding a", "Service a",
		"Deployment a", "Deployment b", "Widget a", "APIService a", "MutatingWebhookConfiguration a",
	}
	rapid.Check(t, func(t *rapid.T) {
		var objects []*Object
		for _, text := range rapid.Permutation(want).Draw(t, "order") {
			var id ID
			id.Kind, id.Name, _ = strings.Cut(text, " ")
			objects = append(objects, id.Empty())
		}
		Sort(objects)
		for i, o := range objects {
			require.Equal(t, want[i], Ref(o).String())
		}
	})
}

func TestMarksAreSetWhereThereWereNone(t *testing.T) {
	o := fromYAML(t, "metadata: {labels: null, annotations: {kept: x}}")
	Label(o, "a.b/c", "1")
	Annotate(o, "d", "2")
	AnnotatePods(o, "e", "3")
	assert.Equal(t, fromYAML(t, `
metadata: {labels: {a.b/c: "1"}, annotations: {kept: x, d: "2"}}
spec: {template: {metadata: {annotations: {e: "3"}}}}`), o)
}

func TestDigestFollowsContent(t *testing.T) {
	assert.Equal(t, Digest(fromYAML(t, "a: 1\nb: 2")), Digest(fromYAML(t, "b: 2\na: 1")))
	assert.NotEqual(t, Digest(fromYAML(t, "a: 1")), Digest(fromYAML(t, `a: "1"`)))
	assert.NotEqual(t, Digest("ab", "c"), Digest("a", "bc"))
}

func TestEstablished(t *testing.T) {
	for conditions, want := range map[string]bool{
		`null`: false, `[{type: Established, status: "False"}, {type: NamesAccepted, status: "True"}]`: false,
		`[{type: Established, status: "True"}]`: true,
	} {
		assert.Equal(t, want, Established(fromYAML(t, "status: {conditions: "+conditions+"}")), conditions)
	}
}

func TestNoDiffShowsASecret(t *testing.T) {
	secret := fromYAML(t, `
apiVersion: v1
kind: Secret
metadata: {name: tls, annotations: {copy: '{"data": {"tls.key": "private"}}', note: plain}}
data: {tls.key: private}
stringData: {token: private}`)
	for _, diff := range []string{Diff(nil, secret), Diff(secret, nil)} {
		assert.NotContains(t, diff, "private")
		assert.Contains(t, diff, "tls.key: (hidden)")
		assert.Contains(t, diff, "note: plain")
	}
	assert.Equal(t, map[string]any{"tls.key": "private"}, secret.Object["data"], "the object itself keeps its data")
}

func TestDiffShowsOnlyWhatAWriterDecides(t *testing.T) {
	webhook := func(version, bundle, policy string) *Object {
		return fromYAML(t, "kind: MutatingWebhookConfiguration\nmetadata: {name: hook, resourceVersion: "+version+"}\n"+
			"webhooks: [{clientConfig: {caBundle: "+bundle+"}, failurePolicy: "+policy+"}]")
	}
	assert.Empty(t, Diff(webhook("a", "old", "Fail"), webhook("b", "new", "Fail")))
	diff := Diff(webhook("a", "old", "Fail"), webhook("b", "new", "Ignore"))
	assert.Contains(t, diff, "--- MutatingWebhookConfiguration hook\n")
	assert.Contains(t, diff, "-  failurePolicy: Fail\n+  failurePolicy: Ignore\n")
}
