package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/version"

	"addonctl.dev/addonctl/upgrade"
)

func TestParseKubernetes(t *testing.T) {
	for text, want := range map[string]string{
		"1.34": "1.34", "\tv1.34.3\n": "1.34.3", "1.33+": "1.33", "1.340": "1.340", "v1.33.4-eks-0a21954": "1.33.4",
		"v1.33.4-gke.1200": "1.33.4", "v1.33.4+k3s1": "1.33.4", "v1.33.4+rke2r1": "1.33.4", "v1.35.0-alpha.1": "1.35.0",
	} {
		got, err := upgrade.ParseKubernetes(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got.String())
	}
	for _, text := range []string{
		"", "1", "34", "latest", "1.x", "1.034", "1.34.", "1.34.3.1", "1,34", "1.34 1.35", "1.99999999999999999999",
	} {
		_, err := upgrade.ParseKubernetes(text)
		assert.ErrorContains(t, err, "write it like 1.34", text)
	}
}

func TestServerVersion(t *testing.T) {
	for info, want := range map[version.Info]string{
		{GitVersion: "v1.33.4-eks-0a21954", Major: "1", Minor: "33+"}:      "1.33.4",
		{GitVersion: "v0.0.0-master+$Format:%H$", Major: "1", Minor: "34"}: "1.34.0",
		{GitVersion: "v1.34.3", EmulationMajor: "1", EmulationMinor: "34"}: "1.34.3",
		{GitVersion: "v1.34.3", EmulationMajor: "1", EmulationMinor: "33"}: "1.33.0",
		{GitVersion: "v1.32.1", Major: "1", Minor: "31"}:                   "1.31.0",
	} {
		got, err := upgrade.ServerVersion(&info)
		require.NoError(t, err)
		assert.Equal(t, want, got.String())
	}
	for _, info := range []*version.Info{nil, {GitVersion: "unknown"}} {
		_, err := upgrade.ServerVersion(info)
		assert.Error(t, err)
	}
}

func TestRemoved(t *testing.T) {
	for _, c := range []struct {
		apiVersion, kind string
		minor            uint
		replacement      string
	}{
		{"flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", 32, "flowcontrol.apiserver.k8s.io/v1"},
		{"flowcontrol.apiserver.k8s.io/v1beta2", "FlowSchema", 29, "flowcontrol.apiserver.k8s.io/v1beta3"},
		{"autoscaling/v2beta2", "HorizontalPodAutoscaler", 26, "autoscaling/v2"},
		{"policy/v1beta1", "PodDisruptionBudget", 25, "policy/v1"},
		{"policy/v1beta1", "PodSecurityPolicy", 25, ""},
	} {
		_, removed := upgrade.Removed(c.apiVersion, c.kind, kubernetes(c.minor-1))
		assert.False(t, removed, c)
		replacement, removed := upgrade.Removed(c.apiVersion, c.kind, kubernetes(c.minor))
		assert.True(t, removed, c)
		assert.Equal(t, c.replacement, replacement, c)
	}
	replacement, _ := upgrade.Removed("flowcontrol.apiserver.k8s.io/v1beta2", "FlowSchema", kubernetes(32))
	assert.Equal(t, "flowcontrol.apiserver.k8s.io/v1", replacement, "the replacement is one that is still served")
	_, removed := upgrade.Removed("apps/v1", "Deployment", kubernetes(99))
	assert.False(t, removed)
}
