package desire

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

const inForce = `{enabled: true, version: "~1.6", namespace: vpa, values: {a: {b: 1, c: 2}}}`

func specOf(t *testing.T, text string) record.Spec {
	t.Helper()
	var written v1alpha1.AddonSpec
	require.NoError(t, yaml.UnmarshalStrict([]byte(text), &written))
	spec, err := record.SpecOf(&addon.Definition{}, written)
	require.NoError(t, err)
	return spec
}

func valuesOf(t *testing.T, text string) map[string]any { return specOf(t, "values: "+text).Values }

func TestAnAbsentFieldIsKeptAndAPresentOneIsTheWholeTruth(t *testing.T) {
	all := []string{"enabled", "version", "namespace", "values"}
	for _, c := range []struct {
		written       string
		changed, kept []string
	}{
		{`{}`, nil, all},
		{`{enabled: null, version: null, namespace: null, values: null}`, nil, all},
		{`{enabled: false}`, []string{"enabled"}, all[1:]},
		{`{version: auto, namespace: other}`, []string{"version", "namespace"}, []string{"enabled", "values"}},
		{`{values: {}}`, []string{"a.b", "a.c"}, all[:3]},
		{`{values: {a: {b: 1}}}`, []string{"a.c"}, all[:3]},
		{`{values: {a: {b: 1, c: null}}}`, []string{"a.c"}, all[:3]},
	} {
		before, written := specOf(t, inForce), specOf(t, c.written)
		after := written.Over(before)
		assert.Equal(t, c.changed, record.Changed(before, after), c.written)
		assert.Equal(t, c.kept, written.Kept(&addon.Definition{}, after), c.written)
	}
}

func TestDefaults(t *testing.T) {
	spec := record.Spec{}.Over(record.Spec{})
	assert.Equal(t, specOf(t, `{version: auto, namespace: kube-system, values: {}}`), spec)
	assert.False(t, spec.On() || spec.Off())
	assert.Empty(t, record.Spec{}.Kept(&addon.Definition{}, spec))
}

func TestAChangeWritesOnlyWhatItIsAbout(t *testing.T) {
	for want, change := range map[string]Change{
		`{}`:                                {Unset: [][]string{{"absent"}}},
		`{enabled: false}`:                  {Enabled: new(false)},
		`{version: auto}`:                   {Version: "auto"},
		`{values: {a: {b: 3, c: 2}}}`:       {Values: valuesOf(t, `{a: {b: 3}}`)},
		`{values: {a: {c: 2}}}`:             {Unset: [][]string{{"a", "b"}}},
		`{values: {}}`:                      {Unset: [][]string{{"a"}}},
		`{values: {a: {d: 4}}}`:             {Unset: [][]string{{"a"}}, Values: valuesOf(t, `{a: {d: 4}}`)},
		`{values: {z: 1}}`:                  {Whole: true, Values: valuesOf(t, `{z: 1}`)},
		`{values: {a: {b: 1, c: 2}, z: 8}}`: {Defaults: valuesOf(t, `{a: {b: 9}, z: 9}`), Values: valuesOf(t, `{z: 8}`)},
	} {
		assert.Equal(t, specOf(t, want), change.Apply(record.Spec{}, specOf(t, inForce)), want)
	}
	dropsDefault := Change{Values: map[string]any{"a": nil}}
	assert.Equal(t, dropsDefault.Values, dropsDefault.Apply(record.Spec{}, specOf(t, inForce)).Values, "a null is stored")
}

func anyValues(t *rapid.T) map[string]any {
	drawn := map[string]any{}
	for key, number := range rapid.MapOf(rapid.SampledFrom([]string{"a.b", "a.c", "d.e.f", "g"}), rapid.IntRange(0, 2)).Draw(t, "leaves") {
		values.Set(drawn, strings.Split(key, "."), float64(number))
	}
	return drawn
}

var anySpec = rapid.Custom(func(t *rapid.T) record.Spec {
	spec := record.Spec{
		Enabled:   rapid.Ptr(rapid.Bool(), true).Draw(t, "enabled"),
		Version:   rapid.SampledFrom([]string{"", "auto", "1.6"}).Draw(t, "version"),
		Namespace: rapid.SampledFrom([]string{"", "vpa"}).Draw(t, "namespace"),
	}
	if rapid.Bool().Draw(t, "has values") {
		spec.Values = anyValues(t)
	}
	return spec
})

func TestAnUpdateSetsItsKeysAndLosesNoOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stored, kept := anySpec.Draw(t, "stored"), anySpec.Draw(t, "kept")
		before := stored.Over(kept)
		want := values.Leaves(before.Values)
		change := Change{Values: anyValues(t)}
		for key, value := range values.Leaves(change.Values) {
			want[key] = value
		}
		untouched := values.Merge(nil, before.Values)

		written := change.Apply(stored, kept)
		after := written.Over(kept)

		require.Equal(t, want, values.Leaves(after.Values))
		require.Equal(t, untouched, before.Values, "the input is left as it was")
		require.Equal(t, values.Changed(before.Values, after.Values), append([]string{}, record.Changed(before, after)...), "only values change")
		require.True(t, change.Apply(written, after).Equal(written), "a second run writes nothing")
	})
}

func TestASpecSurvivesTheAPIWithItsAbsences(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := anySpec.Draw(t, "spec")
		back, err := record.SpecOf(&addon.Definition{}, spec.API())
		require.NoError(t, err)
		require.True(t, spec.Equal(back))
	})
}

func TestValidateNamesEveryProblem(t *testing.T) {
	vpa := catalog.Default().Find("vpa")
	require.NoError(t, Validate(vpa, specOf(t, `values: {recommender: {replicas: 2}}`).Over(record.Spec{})))

	err := Validate(vpa, specOf(t, `{namespace: Kube_System, version: "1.60", values: {recomender: {}, updater: {replicas: 0}}}`))
	for _, words := range []string{`"Kube_System"`, `"1.60"`, "recommender", "updater.replicas"} {
		assert.ErrorContains(t, err, words)
	}

	huge := specOf(t, `values: {updater: {podAnnotations: {a: `+strings.Repeat("x", maxValuesBytes)+`}}}`)
	assert.ErrorContains(t, Validate(vpa, huge.Over(record.Spec{})), "shorten them")
}
