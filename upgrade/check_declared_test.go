package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/upgrade"
)

func TestWhatBlocksTheUpgradeOfADeclaredAddon(t *testing.T) {
	def := &addon.Definition{Name: "toy", Declared: &v1alpha1.AddonDefinitionSpec{}, Versions: []addon.Version{
		{Number: "1.0.0", Declared: &v1alpha1.ChartVersion{Kubernetes: "<1.32"}},
		{Number: "2.0.0", Declared: &v1alpha1.ChartVersion{Kubernetes: ">=1.32"}},
	}}
	flawed := &addon.Definition{Name: "toy", Declared: def.Declared, Flaw: "it needs itself"}
	oldHook := upgrade.ReleaseObject{APIVersion: "flowcontrol.apiserver.k8s.io/v1beta3", Kind: "FlowSchema", Name: "a", Hook: true}
	for want, enabled := range map[addon.Code]upgrade.Enabled{
		addon.NoVersionFits:       {Definition: def, Constraint: "1.0.0"},
		addon.InvalidDefinition:   {Definition: flawed},
		addon.RemovedAPIInRelease: {Definition: def, Preview: &upgrade.Preview{Objects: []upgrade.ReleaseObject{oldHook}}},
	} {
		enabled.Version = "1.0.0"
		result := upgrade.Check(upgrade.Input{
			From: version.MustParseGeneric("1.31.0"), To: version.MustParseGeneric("1.32.0"), Addons: []upgrade.Enabled{enabled},
		})
		require.Len(t, result.Findings, 1, want)
		assert.Equal(t, want, result.Findings[0].Code)
		assert.True(t, result.Blocked(), want)
	}
}
