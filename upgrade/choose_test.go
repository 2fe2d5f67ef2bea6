package upgrade_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/version"
	"pgregory.net/rapid"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/upgrade"
)

var (
	vpa           = catalog.Default().Find("vpa")
	metricsServer = catalog.Default().Find("metrics-server")
)

func kubernetes(minor uint) *version.Version { return version.MajorMinor(1, minor) }

func codes(findings []addon.Finding) []string {
	var found []string
	for _, f := range findings {
		found = append(found, fmt.Sprintf("%s %s", f.Severity, f.Code))
	}
	return found
}

func TestAutoFollowsTheTable(t *testing.T) {
	for minor, row := range map[uint][2]string{
		29: {"1.5.1", "0.7.2"}, 30: {"1.5.1", "0.7.2"}, 31: {"1.5.1", "0.8.1"}, 32: {"1.5.1", "0.8.1"}, 33: {"1.5.1", "0.8.1"},
		34: {"1.6.0", "0.8.1"}, 35: {"1.7.3", "0.8.1"}, 36: {"1.8.1", "0.8.1"}, 100: {"1.8.1", "0.8.1"},
	} {
		for i, def := range []*addon.Definition{vpa, metricsServer} {
			choice, err := upgrade.Choose(def, "auto", kubernetes(minor).WithPatch(7), "")
			require.NoError(t, err)
			assert.Equal(t, row[i], choice.Version.Number, "%s on 1.%d", def.Name, minor)
			assert.Equal(t, minor > 36, len(choice.Findings) > 0, "only a newer Kubernetes is untested: 1.%d", minor)
		}
	}
}

func TestChoose(t *testing.T) {
	for _, c := range []struct {
		constraint      string
		minor           uint
		installed, want string
		findings        []string
	}{
		{"", 34, "1.5.1", "1.6.0", nil},
		{"auto", 34, "latest", "1.6.0", nil},
		{"auto", 33, "1.6.0", "1.6.0", []string{"info VersionUntested"}},
		{"auto", 35, "1.7.0-gke.1", "1.7.3", nil},
		{"1.6", 35, "", "1.6.0", nil},
		{"~1.6", 36, "", "1.6.0", nil},
		{"v1.5.1", 34, "1.6.0", "1.5.1", nil},
		{">=1.5", 35, "1.5.1", "1.7.3", nil},
		{"<1.8", 36, "", "1.7.3", nil},
		{"1.5.1", 36, "1.5.1", "1.5.1", []string{"warning PinUnsupported"}},
		{"1.8.1", 40, "", "1.8.1", []string{"info VersionUntested"}},
	} {
		choice, err := upgrade.Choose(vpa, c.constraint, kubernetes(c.minor), c.installed)
		require.NoError(t, err, c)
		assert.Equal(t, c.want, choice.Version.Number, c)
		assert.Equal(t, c.findings, codes(choice.Findings), c)
	}
}

func TestChooseRefuses(t *testing.T) {
	_, err := upgrade.Choose(vpa, "auto", kubernetes(28), "")
	assert.ErrorAs(t, err, new(*upgrade.TooOldError))

	_, err = upgrade.Choose(vpa, "1.8.1", kubernetes(34), "1.6.0")
	require.ErrorAs(t, err, new(*upgrade.NoFitError))
	assert.ErrorContains(t, err, "a version that fits: 1.5.1, 1.6.0")

	for _, constraint := range []string{"auto", ">=1.5"} {
		_, err = upgrade.Choose(vpa, constraint, kubernetes(36), "1.9.0")
		assert.ErrorAs(t, err, new(*upgrade.NewerInstalledError), constraint)
	}
}

func TestValidateConstraint(t *testing.T) {
	for _, good := range []string{"", "auto", "1.6", "1.6.0", "v1.6.0", "~1.6", "^1", "1.6.x", ">=1.5, <1.7"} {
		assert.NoError(t, upgrade.ValidateConstraint(vpa, good))
	}
	for bad, advice := range map[string]string{
		"1.60":   `no version of vpa meets "1.60"; the choices are auto, 1.5.1`,
		"1.6.1":  `did you mean "1.6.0"?`,
		"1.4":    `"1.4"; the choices are`,
		"latest": `is not a version or a constraint such as "~1.6"; did you mean "auto"?`,
	} {
		assert.ErrorContains(t, upgrade.ValidateConstraint(vpa, bad), advice)
	}
}

func TestFollowingAClusterNeverDowngradesOrLeavesThePin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		constraint := rapid.SampledFrom([]string{"auto", ">=1.5", "<1.8", "1.5.1"}).Draw(t, "constraint")
		first, err := upgrade.Choose(vpa, constraint, kubernetes(29), "")
		require.NoError(t, err)
		installed := first.Version.Number
		for _, minor := range rapid.SliceOf(rapid.UintRange(29, 42)).Draw(t, "minors") {
			choice, err := upgrade.Choose(vpa, constraint, kubernetes(minor), installed)
			require.NoError(t, err)
			require.True(t, version.MustParse(choice.Version.Number).AtLeast(version.MustParse(installed)))
			installed = choice.Version.Number

			again, err := upgrade.Choose(vpa, constraint, kubernetes(minor), installed)
			require.NoError(t, err)
			require.Equal(t, installed, again.Version.Number, "a second pass changes nothing")
		}
		if ceiling, pinned := map[string]string{"<1.8": "1.7.3", "1.5.1": "1.5.1"}[constraint]; pinned {
			require.True(t, version.MustParse(ceiling).AtLeast(version.MustParse(installed)))
		}
	})
}
