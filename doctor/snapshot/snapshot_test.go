package snapshot_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/doctor/snapshot"
)

func read(text string) (*snapshot.Snapshot, error) {
	return snapshot.Read([]string{"-"}, strings.NewReader(text), "")
}

func TestSaveHoldsNoSecrets(t *testing.T) {
	const pod = `{containers: [{name: main, image: vpa-recommender, args: [--password=hunter2, --token, hunter2, --recommender-name=fast],
  env: [{name: TOKEN, value: hunter2}, {name: NAMESPACE, value: hunter2}]}]}`
	s, err := read(`
{apiVersion: v1, kind: Secret, metadata: {name: a, annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2}},
  data: {a: aHVudGVyMg==}, stringData: {b: hunter2}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: extension-apiserver-authentication, namespace: kube-system}, data: {a: hunter2}}
---
{apiVersion: example.com/v1, kind: Database, metadata: {name: a}, spec: {password: hunter2}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {template: {spec: ` + pod + `}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: ` + pod + `}`)
	require.NoError(t, err)
	s.AddLog(snapshot.Key{Kind: snapshot.KindPod, Namespace: "default", Name: "a"}, "token is hunter2\nFailed to scrape node n1\n")
	var saved strings.Builder
	require.NoError(t, s.Save(&saved))
	assert.NotContains(t, saved.String(), "hunter2")
	assert.NotContains(t, saved.String(), "aHVudGVyMg")
	assert.Contains(t, saved.String(), `"recommender-name":"fast"`)
	assert.Contains(t, saved.String(), "Failed to scrape node n1")

	loaded, err := read(saved.String())
	require.NoError(t, err)
	var again strings.Builder
	require.NoError(t, loaded.Save(&again))
	assert.Equal(t, saved.String(), again.String())
}

func TestReadNamesTheCauseOfBadInput(t *testing.T) {
	const header = "{apiVersion: addonctl.dev/v1alpha1, kind: Snapshot, "
	for text, want := range map[string]string{
		"# nothing":                   "holds no Kubernetes object",
		"a: b":                        "needs an apiVersion and a kind",
		"{apiVersion: v1, kind: Pod}": "no metadata.name",
		"\n\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: two}}": ":3: not a valid Deployment",
		header + "format: 2}":              "use the addonctl that saved it",
		header + "format: 1, table: pods}": "damaged snapshot",
	} {
		_, err := read(text)
		assert.ErrorContains(t, err, want)
	}
}

func TestKnows(t *testing.T) {
	files, err := read("{apiVersion: v1, kind: Pod, metadata: {name: a}}")
	require.NoError(t, err)
	assert.True(t, files.Knows(snapshot.KindPod, "elsewhere"), "in files, one object stands for its kind")
	assert.Equal(t, "no Job in the input", files.Why(snapshot.KindJob))

	cluster := &snapshot.Snapshot{Source: snapshot.Source{Live: true}}
	require.NoError(t, cluster.AddAs(snapshot.KindPod, []byte(`{"metadata":{"name":"a","namespace":"shop"}}`)))
	assert.False(t, cluster.Knows(snapshot.KindPod, "shop"))
	cluster.Cover(snapshot.Key{Kind: snapshot.KindPod, Namespace: "shop"})
	assert.True(t, cluster.Knows(snapshot.KindPod, "shop"))
	assert.False(t, cluster.Knows(snapshot.KindPod, ""))
}
