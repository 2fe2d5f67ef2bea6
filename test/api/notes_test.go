package api

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
)

const (
	vpaRecord       = "Secret kube-system/addonctl-vpa"
	vpaPublicRecord = "ConfigMap kube-system/addonctl-vpa"
)

func storedRecord(c kit.Cluster, name string) string {
	var secret corev1.Secret
	require.NoError(c.T, c.Get(c.T.Context(), client.ObjectKey{Namespace: kit.System, Name: "addonctl-" + name}, &secret))
	return string(secret.Data["record.json"])
}

// keepCopies returns a function that puts the objects back as they are now, as a restore of the cluster would.
func keepCopies(c kit.Cluster, refs ...string) func() {
	var copies []*unstructured.Unstructured
	for _, ref := range refs {
		copies = append(copies, c.Object(ref))
	}
	return func() {
		c.Remove(refs...)
		for _, o := range copies {
			o = o.DeepCopy()
			o.SetResourceVersion("")
			require.NoError(c.T, c.Create(c.T.Context(), o))
		}
	}
}

func recommenders(count int) lifecycle.Change {
	return lifecycle.Change{Name: "vpa", Enabled: on, Values: map[string]any{"recommender": map[string]any{"replicas": count}}}
}

func TestADamagedRecordIsSetAsideAndRebuilt(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, vpaAlone())
	apply(t, engine, true, recommenders(2))
	c.Edit("Addon vpa", `{"spec": {"values": null}}`)
	for _, text := range []string{`{\"format\": 2, \"acc`, `{}`, ``} {
		c.Edit(vpaRecord, `{"stringData": {"record.json": "`+text+`"}}`)
		c.Edit(vpaPublicRecord, `{"data": {"record.json": "`+text+`"}}`)
		c.Remove(kit.Webhook)
		result := reconcile(t, engine, true, lifecycle.RunOptions{})
		assert.Contains(t, kit.Finding(t, addon.RecordRebuilt, result.Addons...).Message, "damaged")
		assert.Len(t, result.Backups, 1)
		assert.NotNil(t, c.Find(kit.Webhook))
		assert.Contains(t, c.Text(recommender), `"replicas":2`)
	}
	c.Quiet(func() { reconcile(t, engine, true, lifecycle.RunOptions{}) })
}

func TestNotesThatAreOlderThanTheClusterHideNothingAndOpenNoGate(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, vpaAlone())
	apply(t, engine, true, enableVPA)
	whileOpen := keepCopies(c, vpaRecord, vpaPublicRecord)
	c.Remove(kit.Evictions)
	whileOpen()
	_, err := engine.Reconcile(t.Context(), nil, lifecycle.RunOptions{NoWait: true})
	require.NoError(t, err)
	assert.Nil(t, c.Find(kit.Evictions), "only a proof grants")

	apply(t, engine, true, recommenders(3))
	c.Edit("Addon vpa", `{"spec": {"values": null}}`)
	whileOpen()
	kit.Finding(t, addon.RecordRebuilt, reconcile(t, engine, true, lifecycle.RunOptions{}).Addons...)
	assert.Contains(t, c.Text(recommender), `"replicas":3`)

	apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: off})
	whileDisabled := keepCopies(c, vpaRecord, vpaPublicRecord, "Addon vpa")
	for _, namespace := range []string{kit.System, "elsewhere"} {
		apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: on, Namespace: namespace})
		whileDisabled()
		state := c.State(1, "vpa")
		assert.NotEqual(t, v1alpha1.PhaseDisabled, state.Phase)
		assert.Equal(t, namespace, state.Namespace)
		assert.Contains(t, kit.Steps(reconcile(t, engine, true, lifecycle.RunOptions{})), "withdraw "+kit.Evictions)
		assert.Empty(t, managed(c, "vpa"))
	}
}

func TestADamagedRevisionStopsNothing(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, vpaAlone())
	apply(t, engine, true, enableVPA)
	damage := func(revision string) {
		c.Edit("Secret kube-system/sh.helm.release.v1.addonctl-vpa.v"+revision, `{"stringData": {"release": "H4sIAAAAAAAA"}}`)
	}
	damage("1")
	assert.Len(t, apply(t, engine, true, recommenders(2)).Backups, 1)
	assert.Contains(t, c.Text(recommender), `"replicas":2`)

	damage("2")
	assert.Contains(t, kit.Finding(t, addon.ChangePending, c.State(1, "vpa")).Message, "damaged")
	reconcile(t, engine, true, lifecycle.RunOptions{})
	assert.Contains(t, c.Helm(programs.Helm4, "get", "values", "addonctl-vpa", "-n", kit.System), "replicas: 2")

	damage("3")
	apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: off})
	assert.Empty(t, c.All(client.MatchingLabels{addon.AddonLabel: "vpa"}, kit.ChartKinds...))
}

func TestValuesLeaveTheConfigMapOfFormat1(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, vpaAlone())
	const token = "s3cr3t"
	secret := map[string]any{"recommender": map[string]any{"podAnnotations": map[string]any{"token": token}}}
	apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: on, Values: secret})
	for state, arrange := range map[string]func(){
		"running":   func() {},
		"disabled":  func() { apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: off}) },
		"unmanaged": func() { c.Remove("Addon vpa") },
	} {
		arrange()
		old, err := json.Marshal(strings.Replace(storedRecord(c, "vpa"), `"format":2`, `"format":1`, 1))
		require.NoError(t, err)
		c.Remove(vpaRecord)
		c.Edit(vpaPublicRecord, `{"data": {"record.json": `+string(old)+`}}`)
		require.Contains(t, c.Text(vpaPublicRecord), token)

		assert.Equal(t, secret, reconcile(t, engine, true, lifecycle.RunOptions{}).Addons[0].Values, state)
		assert.NotContains(t, c.Kubectl("get", "configmaps,events", "-A", "-o", "yaml"), token, state)
		assert.Contains(t, storedRecord(c, "vpa"), token, state)
		apply(t, engine, true, enableVPA)
	}
}

func TestAnObjectWhoseAPIVersionChangesIsKept(t *testing.T) {
	c := start(t)
	withScaler := func(apiVersion string) *lifecycle.Client {
		defs := (&toy{}).catalog("default")
		defs[0].Chart.(fstest.MapFS)["templates/scaler.yaml"] = &fstest.MapFile{Data: []byte(`
apiVersion: ` + apiVersion + `
kind: HorizontalPodAutoscaler
metadata: {name: toy, namespace: kube-system, labels: {addonctl.dev/addon: toy}}
spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: toy-left}}`)}
		return connect(t, c.Config, defs)
	}
	const scaler = "HorizontalPodAutoscaler kube-system/toy"
	apply(t, withScaler("autoscaling/v1"), true, lifecycle.Change{Name: "toy", Enabled: on})
	uid := c.Object(scaler).GetUID()
	assert.NotContains(t, kit.Steps(reconcile(t, withScaler("autoscaling/v2"), true, lifecycle.RunOptions{})), "delete "+scaler)
	assert.Equal(t, uid, c.Object(scaler).GetUID())
}

func TestTheAddonTellsOtherToolsTheTruth(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, vpaAlone())
	apply(t, engine, true, recommenders(2))
	const header = "apiVersion: addonctl.dev/v1alpha1\nkind: Addon\n"
	c.Pipe(header+"metadata: {name: vpa}\nspec: {values: {updater: {replicas: 2}}}", "apply", "-f", "-")
	assert.JSONEq(t, `{"updater": {"replicas": 2}}`, string(c.Addon("vpa").Spec.Values.Raw), "the first kubectl apply replaces the values")
	reconcile(t, engine, true, lifecycle.RunOptions{})
	assert.NotEqual(t, v1alpha1.PhaseReady, c.Change(0, "reconcile", "vpa", "--dry-run").Addons[1].Phase, "a dry run proves nothing")

	c.Plant(header + "metadata: {name: another}")
	assert.EqualValues(t, -1, c.Addon("another").Status.ObservedGeneration)
}
