package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/test/internal/kit"
)

func TestExtraArgsThroughTheCLIAndKubectl(t *testing.T) {
	c := start(t)
	c.Quiet(func() {
		for _, mode := range []string{"--dry-run", "--no-wait"} {
			refused := c.Addonctl(2, "enable", "vpa", mode, "--set", "updater.extraArgs.min-replica=1")
			assert.Contains(t, refused.Stderr, "did you mean min-replicas?")
		}
	})
	assert.Equal(t, 1, strings.Count(c.Addonctl(0, "enable", "vpa", "--print-addon").Stdout, "kind: Addon"))

	c.Change(0, "enable", "vpa", "--no-wait", "--set", "recommender.extraArgs.memory-saver=true,recommender.extraArgs.v=4")
	before := c.Text(recommender)
	c.Edit("Addon vpa", `{"spec": {"values": {"recommender": {"extraArgs": {"memory-saver": true, "v": 4}}}}}`)
	assert.Empty(t, kit.Steps(c.Change(0, "reconcile", "vpa", "--no-wait")), "bare words are the same settings")
	assert.Equal(t, before, c.Text(recommender))

	// The last valid spec is still repaired.
	c.Edit("Addon vpa", `{"spec": {"values": {"recommender": {"extraArgs": {"memory-savr": false}}}}}`)
	c.Remove(recommender)
	stall := kit.Finding(t, addon.InvalidSpec, c.Change(1, "reconcile", "vpa", "--no-wait").Addons...)
	assert.Contains(t, stall.Message, "did you mean memory-saver?")
	assert.Contains(t, c.Text(recommender), `"--memory-saver=true"`)
	assert.NotContains(t, c.Text(recommender), "memory-savr")

	// The status must still fit into the Addon.
	c.Edit("Addon vpa", `{"spec": {"values": {"`+strings.Repeat("k", 600_000)+`": 1}}}`)
	c.Change(1, "reconcile", "vpa", "--no-wait")
	status := c.Kubectl("get", "addon", "vpa", "-o", "jsonpath={.status}")
	assert.Contains(t, status, "unknown key")
	assert.Less(t, len(status), 10_000)
}
