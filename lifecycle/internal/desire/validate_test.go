package desire

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

func TestCheckFlags(t *testing.T) {
	version := func(number string, flags ...string) addon.Version {
		return addon.Version{Number: number, Programs: map[string]addon.Program{"updater.extraArgs": {Flags: flags}}}
	}
	def := &addon.Definition{Versions: []addon.Version{version("1", "min-replicas", "old"), version("2", "min-replicas"), {Number: "3"}}}
	target := func(constraint, number, values string) *record.Target {
		spec := record.Spec{Version: constraint}
		require.NoError(t, yaml.Unmarshal([]byte(values), &spec.Values))
		return &record.Target{Spec: spec, Version: number}
	}
	const (
		typo   = "updater: {extraArgs: {min-replica: a}}"
		old    = "updater: {extraArgs: {old: a}}"
		custom = "updater: {extraArgs: {min-replica: a}, image: {repository: mine}}"
	)
	for name, c := range map[string]struct {
		installed, target *record.Target
		refused           bool
	}{
		"a slip":                        {nil, target("auto", "1", typo), true},
		"a slip behind a mirror":        {nil, target("auto", "1", typo+"\nimage: {registry: mirror}"), true},
		"a slip in an update":           {target("auto", "1", old), target("auto", "1", typo), true},
		"a pin that drops the flag":     {target("auto", "1", old), target("2", "2", old), true},
		"back to our image":             {target("auto", "1", custom), target("auto", "1", typo), true},
		"underscores and a bad value":   {nil, target("auto", "1", "updater: {extraArgs: {min_replicas: two}}"), false},
		"a custom image":                {nil, target("auto", "1", custom), false},
		"a custom tag for all":          {nil, target("auto", "1", typo+"\nimage: {tag: x}"), false},
		"a component that is off":       {nil, target("auto", "1", "updater: {enabled: false, extraArgs: {x: a}}"), false},
		"a version with no table":       {nil, target("auto", "3", typo), false},
		"installed already":             {target("auto", "1", typo), target("1", "1", typo), false},
		"the cluster moves the version": {target("auto", "1", old), target("auto", "2", old), false},
	} {
		err := checkFlags(def, *c.target, c.installed)
		assert.Equal(t, c.refused, err != nil, "%s: %v", name, err)
	}
}
