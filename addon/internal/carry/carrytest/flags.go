package carrytest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/recognise"
)

// Accepts asserts that a program knows every flag that a rendered Deployment passes to it.
func Accepts(t *testing.T, program addon.Program, d *appsv1.Deployment) {
	t.Helper()
	require.NotEmpty(t, program.Flags, "no list of flags; run: go run ./hack/generate -flags")
	flags := recognise.Flags(&d.Spec.Template.Spec.Containers[0])
	require.NotEmpty(t, flags)
	for name := range flags {
		assert.Contains(t, program.Flags, name, d.Name)
	}
}
