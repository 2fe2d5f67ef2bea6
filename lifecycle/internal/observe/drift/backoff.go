package drift

import (
	"cmp"
	"strings"
	"time"

	"addonctl.dev/addonctl/addon"
)

const (
	freeRepairs = 3
	firstDelay  = 10 * time.Second
	maxDelay    = 5 * time.Minute
	// calm is how long a repair must last for the contest to count as over.
	calm = time.Minute
)

// Backoff slows the repair of fields that someone keeps changing back.
type Backoff struct {
	contests map[contested]*contest
}

type contested struct {
	object addon.ObjectRef
	fields string
}

type contest struct {
	repairs  int
	repaired time.Time
	// returned is when the drift was first seen again after the last repair.
	returned time.Time
}

// Delay says how much longer the repair of this drift must wait.
func (b *Backoff) Delay(ref addon.ObjectRef, d *Drift, now time.Time) time.Duration {
	key := contested{ref, strings.Join(d.Fields, ",")}
	c := b.contests[key]
	if c == nil {
		return 0
	}
	if c.returned.IsZero() {
		c.returned = now
	}
	if c.returned.Sub(c.repaired) > calm {
		delete(b.contests, key)
		return 0
	}
	if c.repairs < freeRepairs {
		return 0
	}
	delay := min(firstDelay<<min(c.repairs-freeRepairs, 10), maxDelay)
	return max(0, c.repaired.Add(delay).Sub(now))
}

// Repaired counts a repair.
func (b *Backoff) Repaired(ref addon.ObjectRef, fields []string, now time.Time) {
	if b.contests == nil {
		b.contests = map[contested]*contest{}
	}
	for key, c := range b.contests {
		if now.Sub(c.repaired) > maxDelay+calm {
			delete(b.contests, key)
		}
	}
	key := contested{ref, strings.Join(fields, ",")}
	last := cmp.Or(b.contests[key], &contest{})
	b.contests[key] = &contest{repairs: last.repairs + 1, repaired: now}
}
