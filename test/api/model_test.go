package api

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/test/internal/kit"
)

// model is what the promises say: only an explicit false removes, and only an unset or a present values drops a key.
type model struct {
	enabled bool
	values  map[string]any
}

// partial is a random spec. A nil field is omitted or, if nulls is set, null.
type partial struct {
	enabled *bool
	values  map[string]any
	nulls   bool
}

var toyKeys = []string{"left", "right", "note"}

func randomPartial(r *rand.Rand) partial {
	p := partial{nulls: r.IntN(2) == 0, enabled: []*bool{nil, nil, nil, on, on, off}[r.IntN(6)]}
	if r.IntN(2) == 0 {
		p.values = map[string]any{}
		for _, key := range toyKeys {
			if r.IntN(2) == 0 {
				p.values[key] = fmt.Sprint("word", r.IntN(100))
			}
		}
	}
	return p
}

func (p partial) document() string {
	spec := map[string]any{}
	if p.enabled != nil || p.nulls {
		spec["enabled"] = p.enabled
	}
	if p.values != nil || p.nulls {
		spec["values"] = p.values
	}
	text, _ := json.Marshal(map[string]any{
		"apiVersion": "addonctl.dev/v1alpha1", "kind": "Addon", "metadata": map[string]string{"name": "toy"}, "spec": spec,
	})
	return string(text)
}

// A route writes a partial spec. One that goes straight to the API returns false.
type route func(c kit.Cluster, engine *lifecycle.Client, p partial, r *rand.Rand, m *model) (modelled bool)

func viaKubectl(args ...string) route {
	return func(c kit.Cluster, _ *lifecycle.Client, p partial, _ *rand.Rand, _ *model) bool {
		c.Pipe(p.document(), append(args, "--validate=false", "-f", "-")...)
		return false
	}
}

var routes = []route{
	viaKubectl("replace"), viaKubectl("apply"), viaKubectl("replace", "--force"),
	func(c kit.Cluster, engine *lifecycle.Client, p partial, r *rand.Rand, m *model) bool {
		p.nulls = false // Server-side apply refuses a null.
		return viaKubectl("apply", "--server-side", "--force-conflicts")(c, engine, p, r, m)
	},
	func(c kit.Cluster, _ *lifecycle.Client, p partial, _ *rand.Rand, _ *model) bool {
		c.Edit("Addon toy", p.document())
		return false
	},
	func(c kit.Cluster, _ *lifecycle.Client, p partial, _ *rand.Rand, _ *model) bool {
		a := c.Addon("toy")
		a.Spec = v1alpha1.AddonSpec{Enabled: p.enabled}
		if p.values != nil {
			raw, _ := json.Marshal(p.values)
			a.Spec.Values = &runtime.RawExtension{Raw: raw}
		}
		require.NoError(c.T, c.Update(c.T.Context(), a))
		return false
	},
	viaCommand,
	func(c kit.Cluster, engine *lifecycle.Client, p partial, r *rand.Rand, m *model) bool {
		c.Remove([]string{"Addon toy", "CustomResourceDefinition addons.addonctl.dev"}[r.IntN(2)])
		c.Quiet(func() { reconcile(c.T, engine, true, lifecycle.RunOptions{}) })
		m.check(c, engine, false)
		return viaCommand(c, engine, p, r, m)
	},
	func(c kit.Cluster, engine *lifecycle.Client, _ partial, _ *rand.Rand, _ *model) bool {
		c.Edit("Addon toy", `{"spec": {"values": {"unknown": "key"}}}`)
		reconcile(c.T, engine, false, lifecycle.RunOptions{})
		c.Edit("Addon toy", `{"spec": {"values": null}}`)
		return true
	},
	func(c kit.Cluster, _ *lifecycle.Client, _ partial, _ *rand.Rand, _ *model) bool {
		c.Remove("Secret kube-system/addonctl-toy", "ConfigMap kube-system/addonctl-toy")
		return true
	},
}

func viaCommand(c kit.Cluster, engine *lifecycle.Client, p partial, r *rand.Rand, m *model) bool {
	change := lifecycle.Change{Name: "toy", Enabled: p.enabled, Values: maps.Clone(p.values)}
	if key := toyKeys[r.IntN(len(toyKeys))]; r.IntN(3) == 0 {
		change.Unset = [][]string{{key}}
		delete(m.values, key)
	} else if p.nulls && p.values != nil && p.values[key] == nil {
		change.Values[key] = nil
	}
	maps.Copy(m.values, p.values)
	if p.enabled != nil {
		m.enabled = *p.enabled
	}
	apply(c.T, engine, true, change)
	return true
}

func (m *model) check(c kit.Cluster, engine *lifecycle.Client, managed bool) {
	status, err := engine.Status(c.T.Context(), nil)
	require.NoError(c.T, err)
	state := status.Addons[0]
	require.Equal(c.T, []any{m.enabled, m.values, managed}, []any{state.Enabled, state.Values, state.Managed})
	require.Equal(c.T, m.enabled, c.Find("Deployment kube-system/toy-left") != nil)
	if left, set := m.values["left"]; m.enabled && set {
		require.Contains(c.T, c.Text("Deployment kube-system/toy-left"), fmt.Sprintf("[%q]", left))
	}
}

func TestRandomPartialWritesByEveryRouteFollowTheModel(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			c, _, engine := startToy(t)
			r, m := rand.New(rand.NewPCG(seed, 0)), &model{enabled: true, values: map[string]any{"left": "one"}}
			for step := range 80 {
				p, way := randomPartial(r), r.IntN(len(routes))
				t.Logf("step %d: route %d writes %s", step, way, p.document())
				if !routes[way](c, engine, p, r, m) {
					// What the API server made of the write is the spec: each field that it has is the whole truth.
					spec := c.Addon("toy").Spec
					if spec.Enabled != nil {
						m.enabled = *spec.Enabled
					}
					if spec.Values != nil {
						m.values = map[string]any{}
						require.NoError(t, json.Unmarshal(spec.Values.Raw, &m.values))
					}
				}
				reconcile(t, engine, true, lifecycle.RunOptions{})
				m.check(c, engine, true)
			}
		})
	}
}
