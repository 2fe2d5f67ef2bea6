package helm

import (
	"fmt"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/release"
	"helm.sh/helm/v3/pkg/storage/driver"
	"pgregory.net/rapid"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

func toy(values map[string]any) Chart {
	return Chart{Release: Name{"shop", "toy"}, AppVersion: "2.0.0", Kubernetes: "1.34.3", Values: values, Files: fstest.MapFS{
		"Chart.yaml":          {Data: []byte("apiVersion: v2\nname: toy\nversion: 0.1.0\nappVersion: 1.0.0")},
		"values.yaml":         {Data: []byte("size: small\ncolour: red")},
		"templates/NOTES.txt": {Data: []byte("not: [yaml")},
		"templates/all.yaml": {Data: []byte(`
{{- if eq .Values.size "huge" }}{{ fail "size cannot be huge" }}{{ end }}
kind: Deployment
metadata: {name: "{{ .Chart.AppVersion }}-{{ .Capabilities.KubeVersion.Minor }}-{{ .Values.size }}"}
---
# nothing
---
kind: ServiceAccount
metadata: {name: toy}`)},
	}}
}

func TestRender(t *testing.T) {
	objects, values, err := Render(toy(map[string]any{"size": "big"}))
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"size": "big", "colour": "red"}, values)
	require.Len(t, objects, 2)
	assert.Equal(t, "Deployment 2.0.0-34-big", kube.Ref(objects[1]).String())
	for _, o := range objects {
		owner, owned := Owner(o)
		assert.True(t, owned)
		assert.Equal(t, Name{"shop", "toy"}, owner)
		assert.Equal(t, "Helm", o.GetLabels()[ManagedByLabel])
	}

	_, _, err = Render(toy(map[string]any{"size": "huge"}))
	assert.EqualError(t, err, "size cannot be huge")
}

func TestAManifestKeepsItsOrderAndItsText(t *testing.T) {
	// Helm's splitter trims each document, so a last text keeps at most one newline of the space at its end.
	texts := rapid.OneOf(rapid.StringMatching(`[ -~\n]{0,20}[!-~]\n?`), rapid.SampledFrom([]string{"a\n---\nb\n", "a\n", "off", "1e3", "# x"}))
	rapid.Check(t, func(t *rapid.T) {
		var objects []*kube.Object
		for i, text := range rapid.SliceOfN(texts, 0, 12).Draw(t, "texts") {
			objects = append(objects, &kube.Object{Object: map[string]any{"kind": "Note", "number": int64(i), "text": text}})
		}
		manifest, err := format(objects)
		require.NoError(t, err)
		parsed, err := parse(manifest)
		require.NoError(t, err)
		require.Equal(t, objects, parsed)
	})
}

func TestAStoredListIsItsItems(t *testing.T) {
	objects, err := Stored{manifest: "kind: List\nitems: [{kind: A}, {kind: B}]"}.Objects()
	require.NoError(t, err)
	require.Len(t, objects, 2)
	assert.Equal(t, "B", objects[1].GetKind())

	_, err = Stored{Release: Name{"shop", "toy"}, Revision: 3, manifest: "a: ["}.Objects()
	assert.ErrorContains(t, err, "revision 3 of Release shop/toy")
}

func TestHooksAreApartFromTheManifest(t *testing.T) {
	around := []*release.Hook{{Manifest: "kind: B"}, {Manifest: "kind: C"}}
	stored := describe([]*release.Release{{Info: &release.Info{}, Manifest: "kind: A", Hooks: around}})
	hooks, err := stored[0].Hooks()
	require.NoError(t, err)
	assert.Equal(t, []*kube.Object{{Object: map[string]any{"kind": "B"}}, {Object: map[string]any{"kind": "C"}}}, hooks)
}

func TestHead(t *testing.T) {
	for status, want := range map[string][3]bool{
		"deployed": {true, false, true}, "failed": {true, false, false}, "pending-install": {true, true, false},
		"pending-upgrade": {true, true, false}, "uninstalling": {true, true, false}, "uninstalled": {false, false, false},
	} {
		head := Head{Revision: 2, Status: status, Stamp: stamp("digest", 2)}
		assert.Equal(t, want, [3]bool{head.Installed(), head.InFlight(), head.Holds("digest")}, status)
		assert.False(t, head.Holds("another"))
		head.Revision++
		assert.False(t, head.Holds("digest"), "someone else's revision inherits our label")
	}
	assert.False(t, Head{}.Installed())
}

func TestANoteIsReadOnlyFromOurRevisions(t *testing.T) {
	noted := func(note string) *release.Release {
		metadata := &chart.Metadata{Annotations: map[string]string{noteAnnotation: note}}
		return &release.Release{Info: &release.Info{Description: "Upgrade complete"}, Chart: &chart.Chart{Metadata: metadata}}
	}
	stored := describe([]*release.Release{noted(`{"format": 1, "by": "operator", "reason": "enable"}`), noted("damaged"), {}})
	require.Len(t, stored, 2)
	assert.Equal(t, Note{Format: 1, By: "operator", Reason: "enable"}, stored[0].Note)
	assert.Equal(t, Note{Reason: "Upgrade complete"}, stored[1].Note)
}

func TestCurrentIsTheRevisionThatAnUpgradeStartsFrom(t *testing.T) {
	memory := driver.NewMemory()
	for name, statuses := range map[string][]release.Status{
		"failed-upgrade": {release.StatusSuperseded, release.StatusDeployed, release.StatusFailed},
		"never-worked":   {release.StatusFailed, release.StatusFailed},
		"gone":           {release.StatusSuperseded, release.StatusUninstalled},
	} {
		for i, status := range statuses {
			revision := &release.Release{Name: name, Namespace: "shop", Version: i + 1, Info: &release.Info{Status: status}}
			require.NoError(t, memory.Create(name+".v"+strconv.Itoa(i+1), revision))
		}
	}
	stored, err := current(memory, "memory")
	require.NoError(t, err)
	var got []string
	for _, s := range stored {
		got = append(got, fmt.Sprint(s.Release.Name, " ", s.Revision))
	}
	assert.Equal(t, []string{"failed-upgrade 2", "never-worked 2"}, got)
}
