package api

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
)

// toy is a third add-on, which the engine has never heard of. A component fails its proof when its word is "bad".
type toy struct {
	// outage names a component that fails whatever its word, or "needs" for something that the add-on needs.
	outage atomic.Value
}

const toyTemplate = `{{ range $name := list "left" "right" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: toy-{{ $name }}
  namespace: {{ $.Release.Namespace }}
  labels: {addonctl.dev/addon: toy, app.kubernetes.io/component: {{ $name }}}
spec:
  selector: {matchLabels: {app: {{ $name }}}}
  template:
    metadata: {labels: {app: {{ $name }}}}
    spec:
      containers: [{name: toy, image: "toy:{{ $.Chart.AppVersion }}", args: [{{ get $.Values $name | quote }}]}]
{{ end }}`

func (y *toy) catalog(defaultWord string) addon.Catalog {
	proof := func(name, component string) addon.Proof {
		return addon.Proof{Name: name, Component: component, Run: func(ctx context.Context, c addon.Cluster, namespace string) addon.ProofResult {
			var d appsv1.Deployment
			bad := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "toy-" + name}, &d) == nil &&
				(d.Spec.Template.Spec.Containers[0].Args[0] == "bad" || d.Spec.Template.Spec.Containers[0].Image == "toy:3.0.0")
			if bad || y.outage.Load() == name {
				return addon.ProofResult{Verdict: addon.Failed, Finding: addon.Finding{
					Code: addon.CrashLoop, Severity: addon.Error, Message: name + " fails",
				}}
			}
			return addon.ProofResult{Verdict: addon.Passed}
		}}
	}
	return addon.Catalog{{
		Name: "toy", Title: "Toy",
		Chart: fstest.MapFS{
			"Chart.yaml":  {Data: []byte("{apiVersion: v2, name: toy, version: 1.0.0}")},
			"values.yaml": {Data: fmt.Appendf(nil, "{left: %s, right: %[1]s}", defaultWord)},
			"values.schema.json": {Data: []byte(`{"type": "object", "additionalProperties": false,
				"properties": {"left": {"type": "string"}, "right": {"type": "string"}, "note": {"type": "string"}}}`)},
			"templates/all.yaml": {Data: []byte(toyTemplate)},
		},
		Versions: []addon.Version{{Number: "1.0.0", AutoFrom: "1.29"}, {Number: "2.0.0", AutoFrom: "1.35"}, {Number: "3.0.0", AutoFrom: "1.36"}},
		Proofs:   []addon.Proof{proof("left", "left"), proof("right", "right"), proof("needs", "")},
	}}
}

func say(component, word string) lifecycle.Change {
	return lifecycle.Change{Name: "toy", Values: map[string]any{component: word}}
}

func word(c kit.Cluster, component string) string {
	return c.Kubectl("get", "deployment", "-n", kit.System, "toy-"+component, "-o", "jsonpath={.spec.template.spec.containers[0].args[0]}")
}

func startToy(t *testing.T) (kit.Cluster, *toy, *lifecycle.Client) {
	c, y := start(t), &toy{}
	engine := connect(t, c.Config, y.catalog("default"))
	assert.Equal(t, v1alpha1.PhaseReady,
		apply(t, engine, true, lifecycle.Change{Name: "toy", Enabled: on, Values: map[string]any{"left": "one"}}).Addons[0].Phase)
	return c, y, engine
}

func reconcile(t testing.TB, engine *lifecycle.Client, succeeds bool, o lifecycle.RunOptions) report.Result {
	t.Helper()
	result, err := engine.Reconcile(t.Context(), nil, o)
	require.NoError(t, err)
	require.Equal(t, succeeds, result.Succeeded, "%+v", result.Addons)
	return *result
}

func TestAChangeThatFailsItsProofIsRolledBackAndNotTriedAgain(t *testing.T) {
	c, _, engine := startToy(t)
	failed := apply(t, engine, false, say("left", "bad"))
	assert.Contains(t, kit.Finding(t, addon.ChangeRolledBack, failed.Addons...).Message, "left fails")
	assert.Equal(t, "one", word(c, "left"))
	a := c.Addon("toy")
	assert.JSONEq(t, `{"left": "bad"}`, string(a.Spec.Values.Raw), "a pass never writes the spec")
	assert.JSONEq(t, `{"left": "one"}`, string(a.Status.Effective.Values.Raw))
	assert.True(t, meta.IsStatusConditionTrue(a.Status.Conditions, v1alpha1.ConditionStalled))

	c.Quiet(func() { reconcile(t, engine, false, lifecycle.RunOptions{}) })
	assert.Contains(t, kit.Steps(reconcile(t, engine, false, lifecycle.RunOptions{Retry: true})), "rollback Release kube-system/addonctl-toy")

	result, err := engine.Rollback(t.Context(), "toy", 0, lifecycle.RunOptions{})
	require.NoError(t, err)
	assert.True(t, result.Succeeded)
	assert.JSONEq(t, `{"left": "one"}`, string(c.Addon("toy").Spec.Values.Raw))
}

func TestAChangeWithoutWaitIsRolledBackByTheNextPass(t *testing.T) {
	c, _, engine := startToy(t)
	for _, change := range []lifecycle.Change{say("left", "bad"), say("right", "two"), {Name: "toy", Version: "2.0.0"}} {
		result, err := engine.Apply(t.Context(), []lifecycle.Change{change}, lifecycle.RunOptions{NoWait: true})
		require.NoError(t, err)
		require.True(t, result.Succeeded)
	}
	assert.Equal(t, "1.0.0", reconcile(t, engine, false, lifecycle.RunOptions{}).Addons[0].Version)
	assert.Equal(t, "one", word(c, "left"))
}

func TestOnlyAFaultThatTheChangeMayHaveCausedRollsItBack(t *testing.T) {
	c, y, engine := startToy(t)
	for _, outage := range []string{"needs", "right", "left"} {
		y.outage.Store(outage)
		failed := apply(t, engine, false, say("left", "during "+outage))
		assert.NotContains(t, kit.Codes(failed.Addons...), addon.ChangeRolledBack, outage)
		assert.Equal(t, "during "+outage, word(c, "left"))
		y.outage.Store("")
		reconcile(t, engine, true, lifecycle.RunOptions{})
	}
}

func TestAVersionThatFailsGoesBackToTheProvenOne(t *testing.T) {
	_, _, engine := startToy(t)
	failed := apply(t, engine, false, lifecycle.Change{Name: "toy", Version: "3.0.0"})
	assert.Contains(t, kit.Finding(t, addon.ChangeRolledBack, failed.Addons...).Message, "Toy 1.0.0 to 3.0.0")
	assert.Equal(t, "1.0.0", failed.Addons[0].Version)
}

func TestHistoryAndRollbackChangeTheIntent(t *testing.T) {
	c, _, engine := startToy(t)
	apply(t, engine, true, say("right", "two"))
	apply(t, engine, true, lifecycle.Change{Name: "toy", Version: "2.0.0"})
	apply(t, engine, true, lifecycle.Change{Name: "toy", Version: "auto"})
	history, err := engine.History(t.Context(), "toy")
	require.NoError(t, err)
	require.Len(t, history, 3)
	assert.Equal(t, []string{"right"}, history[1].Changed)
	assert.Equal(t, "admin", history[1].By)
	assert.Equal(t, "Toy 1.0.0 to 2.0.0", history[2].Reason)

	result, err := engine.Rollback(t.Context(), "toy", 1, lifecycle.RunOptions{})
	require.NoError(t, err)
	require.True(t, result.Succeeded)
	assert.Equal(t, "1.0.0", reconcile(t, engine, true, lifecycle.RunOptions{}).Addons[0].Version)
	assert.Equal(t, "default", word(c, "right"))
	_, err = engine.Rollback(t.Context(), "toy", 9, lifecycle.RunOptions{})
	assert.ErrorAs(t, err, new(*report.InputError))
}

func TestNewChartDefaultsReachAnOldInstallAndUsersValuesStay(t *testing.T) {
	c, y, _ := startToy(t)
	reconcile(t, connect(t, c.Config, y.catalog("newer")), true, lifecycle.RunOptions{})
	assert.Equal(t, []string{"one", "newer"}, []string{word(c, "left"), word(c, "right")})
}

func TestTheNextCommandStartsFromTheSettingsInForce(t *testing.T) {
	c, _, engine := startToy(t)
	apply(t, engine, false, say("left", "bad"))
	c.Quiet(func() { apply(t, engine, false, say("left", "bad")) })
	next := apply(t, engine, true, say("right", "two"))
	kit.Finding(t, addon.ChangeRolledBack, next.Addons...)
	assert.Equal(t, "change right", next.Steps[0].Reason)

	apply(t, engine, false, say("left", "bad"))
	apply(t, engine, true, lifecycle.Change{Name: "toy", Enabled: off})
	apply(t, engine, true, lifecycle.Change{Name: "toy", Enabled: on})
	assert.Equal(t, []string{"one", "two"}, []string{word(c, "left"), word(c, "right")})
}
