package plan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
)

// delaysBeforeEachRetry lets one change fail again and again, until nothing tries it any more or it has failed that often.
func delaysBeforeEachRetry(t *testing.T, retries int32, most int) (delays []time.Duration) {
	s := proven(t)
	before := s.desired()
	crash := prove.Fault{Finding: addon.Finding{Code: addon.CrashLoop}, Component: "updater", Age: prove.Final}
	evidence := Evidence{Health: prove.Health{Faults: []prove.Fault{crash}}, Fallbacks: []Fallback{{*before.Target, before.Set}}}
	s.setFlag("1")
	s.spec.Retries = &retries
	for len(delays) < most {
		want := s.desired()
		require.False(t, want.RolledBack(), "the change is not tried after %d failures", len(delays))
		begun := Next(Changing, want, s.observed(want)).Record
		s.install()
		s.seen.Record.Applied, s.seen.Record.Rejected = begun.Applied, begun.Rejected
		want = s.desired()
		s.seen.Record = Conclude(Proving, want, s.observed(want), evidence).Record
		require.True(t, s.desired().RolledBack())
		s.install()

		rejected := s.seen.Record.Rejected
		if rejected.RetryAt.IsZero() {
			break
		}
		delays, rejected.RetryAt = append(delays, rejected.RetryAt.Sub(epoch)), epoch
	}
	return delays
}

func TestAFailedChangeIsTriedAsOftenAsAsked(t *testing.T) {
	assert.Empty(t, delaysBeforeEachRetry(t, 0, 70))
	assert.Equal(t, []time.Duration{30 * time.Second, time.Minute}, delaysBeforeEachRetry(t, 2, 70))
	// A delay that doubled without a bound would overflow within that many tries.
	forever := delaysBeforeEachRetry(t, -1, 70)
	require.Len(t, forever, 70)
	assert.IsNonDecreasing(t, forever)
	assert.Equal(t, time.Hour, forever[69])
}
