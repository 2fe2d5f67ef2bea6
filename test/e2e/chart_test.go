package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
)

func TestABrokenWorkloadOfAnyKindTakesAChartsChangeBack(t *testing.T) {
	c := start(t)
	kinds := []string{"DaemonSet", "Deployment", "StatefulSet"}
	enable := []string{"enable", "agents", "--chart", "testdata/agents", "-n", "agents"}
	for _, kind := range kinds {
		enable = append(enable, "--set", "images."+kind+"="+node.IdleImage)
	}
	installed := c.Change(0, enable...).Addons[0]
	require.Equal(t, v1alpha1.PhaseReady, installed.Phase)
	require.Len(t, installed.Components, len(kinds))

	for _, kind := range []string{"DaemonSet", "StatefulSet"} {
		failed := c.Change(1, "update", "agents", "--set", "images."+kind+"=sandbox.test/missing:1", "--timeout=15s")
		assert.Contains(t, kit.Finding(t, addon.ChangeRolledBack, failed.Addons...).Message, kind+" agents/"+strings.ToLower(kind))
		for _, component := range failed.Addons[0].Components {
			assert.Equal(t, node.IdleImage, component.Image)
			assert.Equal(t, component.Desired, component.Ready, component.Name)
		}
		assert.Equal(t, v1alpha1.PhaseReady, c.Change(0, "rollback", "agents").Addons[0].Phase)
	}
	c.Change(0, "disable", "agents")
	assert.Nil(t, c.Find("Deployment agents/deployment"))
}
