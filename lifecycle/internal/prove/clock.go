package prove

import (
	"maps"
	"time"

	"addonctl.dev/addonctl/addon"
)

// lasting is how long two or more failures in a row must span to count as more than a lost probe.
const lasting = 3 * time.Second

// Clock remembers since when each fault has been seen without a break.
type Clock struct {
	since map[sighting]time.Time
}

type sighting struct {
	component, proof string
	code             addon.Code
	echo             bool
}

// Reset forgets all faults, after the cluster could not be seen.
func (c *Clock) Reset() { c.since = nil }

// Renew gives every fault its patience again, after a change. One that has lasted still has.
func (c *Clock) Renew() {
	maps.DeleteFunc(c.since, func(s sighting, _ time.Time) bool { return s.code != "" })
}

// Stamp says of each fault whether it is lasting or final. The examination ran from began to now.
func (c *Clock) Stamp(h *Health, began, now time.Time) {
	next := map[sighting]time.Time{}
	age := func(s sighting) (time.Duration, bool) {
		first, seen := c.since[s]
		if !seen {
			first = began
		}
		next[s] = first
		return now.Sub(first), seen
	}
	for i := range h.Faults {
		fault := &h.Faults[i]
		anyhow, again := age(sighting{component: fault.Component, proof: fault.Proof, echo: fault.Unsure})
		fault.Lasting = again && anyhow >= lasting
		thus, _ := age(sighting{fault.Component, fault.Proof, fault.Code, fault.Echo})
		fault.Final = !fault.Echo && !fault.Vague && thus >= fault.Patience
	}
	c.since = next
}
