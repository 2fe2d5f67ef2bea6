package upgrade_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/upgrade"
)

// toy drops a flag, a feature gate and a field between its two versions.
var toy = &addon.Definition{Name: "toy", Versions: []addon.Version{
	{
		Number: "1.0.0", AutoFrom: "1.29", MaxKubernetes: "1.33",
		Programs: map[string]addon.Program{
			"web.extraArgs": {Flags: []string{"old", "log-level", "feature-gates"}, FeatureGates: []string{"A", "B", "Old"}},
		},
	},
	{
		Number: "2.0.0", AutoFrom: "1.34", MinKubernetes: "1.34",
		Programs: map[string]addon.Program{
			"web.extraArgs": {Flags: []string{"log-level", "feature-gates"}, FeatureGates: []string{"A", "B"}, LockedGates: []string{"A"}},
		},
		Retired: []addon.Retired{
			{Kind: "Toy", Field: "spec.mode", Value: "Auto", Instead: "Recreate"},
			{Kind: "Toy", Field: "spec.parts.size", Dropped: true},
		},
	},
}}

func parse(t *testing.T, text string) map[string]any {
	t.Helper()
	var parsed map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(text), &parsed))
	return parsed
}

func running(def *addon.Definition, number string) upgrade.Enabled {
	return upgrade.Enabled{Definition: def, Version: number, Images: func(number string, _ *version.Version) ([]string, error) {
		return []string{def.Name + ":" + number, "sidecar:1"}, nil
	}}
}

func checkTo34(addons ...upgrade.Enabled) *upgrade.Result {
	return upgrade.Check(upgrade.Input{From: kubernetes(33), To: kubernetes(34), Addons: addons})
}

func TestCheckShowsVersionsAndNewImagesAsJSON(t *testing.T) {
	result := checkTo34(running(metricsServer, "0.8.1"), running(vpa, "1.5.1"))
	assert.False(t, result.Blocked())
	text, err := json.Marshal(result)
	require.NoError(t, err)
	assert.JSONEq(t, `{"from": "1.33", "to": "1.34", "images": ["vpa:1.6.0"], "findings": [], "skipped": [], "addons": [
		{"name": "metrics-server", "constraint": "auto", "now": "0.8.1", "then": "0.8.1"},
		{"name": "vpa", "constraint": "auto", "now": "1.5.1", "then": "1.6.0"}]}`, string(text))

	assert.Equal(t, []string{"sidecar:1", "toy:2.0.0", "vpa:1.6.0"}, checkTo34(running(vpa, ""), running(toy, "")).Images)
}

func TestCheckOfValues(t *testing.T) {
	for values, want := range map[string][]string{
		`web: {extraArgs: {log_level: 2, feature-gates: "A=true,", old: null}}`: nil,
		`web: {enabled: false, extraArgs: {old: x}}`:                            nil,
		`web: {extraArgs: {old: x}}`: {
			"error FlagRejected", "addonctl update toy --unset web.extraArgs.old",
		},
		`web: {extraArgs: {"a.b; c": x}}`: {
			"error FlagRejected", `addonctl update toy --unset 'web.extraArgs.a\.b; c'`,
		},
		`web: {extraArgs: {feature-gates: Old=true}}`: {
			"error FlagRejected", "addonctl update toy --unset web.extraArgs.feature-gates",
		},
		`web: {extraArgs: {feature-gates: "A=true, Old=true,B=false"}}`: {
			"error FlagRejected", `addonctl update toy --set 'web.extraArgs.feature-gates=A=true\,B=false'`,
		},
		`web: {extraArgs: {feature-gates: A=false}}`:     {"error FlagRejected", "addonctl update toy --unset web.extraArgs.feature-gates"},
		`{image: {tag: 1.0.0}, web: {image: {tag: ""}}}`: {"warning ImagePinned", "addonctl update toy --unset image.tag"},
	} {
		a := running(toy, "1.0.0")
		a.Values = parse(t, values)
		result := checkTo34(a)
		got := codes(result.Findings)
		for _, f := range result.Findings {
			got = append(got, f.Remedy)
		}
		assert.Equal(t, want, got, values)
		assert.Equal(t, want != nil && want[0] == "error FlagRejected", result.Blocked(), values)
	}
}

func TestCheckOfWhatKeepsAnAddonBack(t *testing.T) {
	for want, c := range map[string]struct {
		edit func(*upgrade.Enabled)
		then string
	}{
		"warning PinUnsupported": {func(a *upgrade.Enabled) { a.Constraint = "1.0.0" }, "1.0.0"},
		"error PinUnsupported":   {func(a *upgrade.Enabled) { a.Constraint, a.Version = "1.0.0", "" }, ""},
		"error AddonctlTooOld":   {func(a *upgrade.Enabled) { a.Version = "3.0.0" }, "3.0.0"},
		"warning Paused":         {func(a *upgrade.Enabled) { a.Paused = true }, "2.0.0"},
		"warning Unmanaged":      {func(a *upgrade.Enabled) { a.Unmanaged = true }, "2.0.0"},
		"error InvalidSpec": {func(a *upgrade.Enabled) {
			a.Images = func(string, *version.Version) ([]string, error) { return nil, errors.New("refused") }
		}, "2.0.0"},
	} {
		a := running(toy, "1.0.0")
		c.edit(&a)
		result := checkTo34(a)
		require.Equal(t, []string{want}, codes(result.Findings))
		assert.NotEmpty(t, result.Findings[0].Remedy, want)
		assert.Equal(t, c.then, result.Addons[0].Then, want)
	}
}

func TestCheckOfUsersObjects(t *testing.T) {
	a := running(toy, "1.0.0")
	for _, text := range []string{
		`{kind: Toy, metadata: {name: auto}, spec: {mode: Auto}}`,
		`{kind: Toy, metadata: {name: sized}, spec: {parts: [{}, {size: 0}]}}`,
		`{kind: Toy, metadata: {name: fine}, spec: {mode: Recreate, parts: [{size: null}, text]}}`,
		`{kind: Other, metadata: {name: other}, spec: {mode: Auto}}`,
	} {
		a.Objects = append(a.Objects, &unstructured.Unstructured{Object: parse(t, text)})
	}
	findings := checkTo34(a).Findings
	require.Equal(t, []string{"error RetiredFieldUsed", "warning RetiredFieldUsed"}, codes(findings))
	assert.Equal(t, "sized", findings[0].Object.Name)
	assert.Equal(t, "write Recreate in place of spec.mode: Auto", findings[1].Remedy)
}

func TestUnknownFlagsAreSkippedNotPassed(t *testing.T) {
	bare := &addon.Definition{Name: "bare", Versions: []addon.Version{{Number: "1.0.0"}}}
	assert.Equal(t, []addon.Skipped{{Code: addon.FlagRejected, Why: "the flags of bare 1.0.0 are not known"}},
		checkTo34(running(bare, "1.0.0")).Skipped)
}
