package drift

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/addon"
)

func TestAContestSlowsDownAndIsForgottenOnceItIsOver(t *testing.T) {
	var backoff Backoff
	ref, drift := addon.ObjectRef{Kind: "Deployment", Name: "a"}, &Drift{Fields: []string{"spec.replicas"}}
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

	var seconds []int
	for range 100 {
		delay := backoff.Delay(ref, drift, now)
		seconds = append(seconds, int(delay.Seconds()))
		now = now.Add(delay)
		assert.Zero(t, backoff.Delay(ref, drift, now))
		backoff.Repaired(ref, drift.Fields, now)
	}
	assert.Equal(t, []int{0, 0, 0, 10, 20, 40, 80, 160, 300, 300}, seconds[:10])
	assert.Equal(t, 300, seconds[99])

	assert.Zero(t, backoff.Delay(ref, &Drift{Fields: []string{"spec.paused"}}, now), "another field has its own count")
	assert.Zero(t, backoff.Delay(ref, drift, now.Add(2*time.Minute)), "a repair that lasted ends the contest")
}
