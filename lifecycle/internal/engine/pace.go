package engine

import (
	"cmp"
	"time"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
)

const (
	// restInterval keeps a resting manager below four proofs a minute.
	restInterval = 15100 * time.Millisecond
	busyInterval = 500 * time.Millisecond
	// troubleInterval is for an add-on that is known not to work.
	troubleInterval = 5 * time.Second
)

// pace says when the manager passes again if no event comes.
type pace struct {
	// unsettledSince is when the add-on was last at rest.
	unsettledSince time.Time
}

// next returns zero for never. due is how soon there is work in any case, or zero.
func (p *pace) next(s judge.Status, due time.Duration, now time.Time) time.Duration {
	since, shortest := cmp.Or(p.unsettledSince, now), restInterval
	p.unsettledSince = since
	switch {
	case s.Addon.Phase == v1alpha1.PhaseDisabled:
		p.unsettledSince = time.Time{}
		return 0
	case s.Probing:
		return busyInterval
	case s.Waiting != "" && s.Addon.Phase != v1alpha1.PhaseDegraded:
		shortest = busyInterval
	case s.Waiting != "" || s.Addon.EvictionsHeld:
		shortest = troubleInterval
	default:
		p.unsettledSince = time.Time{}
	}
	// What has taken long will not end within the next moment either.
	return min(max(now.Sub(since)/8, shortest), restInterval, cmp.Or(due, restInterval))
}
