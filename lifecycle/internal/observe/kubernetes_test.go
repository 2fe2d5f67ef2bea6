package observe

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/version"
	"pgregory.net/rapid"
)

func TestANewMinorCountsOnlyAfterEveryAnswerHasAgreedForAWhile(t *testing.T) {
	const wait = 8 * time.Second
	old, next := version.MustParseGeneric("1.33.4"), version.MustParseGeneric("1.34.0")
	answer := rapid.SampledFrom([]*version.Version{old, next, next, next, next, next, next, next})
	rapid.Check(t, func(t *rapid.T) {
		var s settler
		now := time.Unix(1000, 0)
		lastOld := now
		for _, answers := range rapid.SliceOf(rapid.SliceOfN(answer, 1, 3)).Draw(t, "looks") {
			now = now.Add(3 * time.Second)
			for _, a := range answers {
				if a == old {
					lastOld = now
				}
			}
			if s.decide(old, answers, wait, now).Settled == next {
				require.GreaterOrEqual(t, now.Sub(lastOld), wait)
			}
		}
		s.decide(old, []*version.Version{next}, wait, now.Add(time.Second))
		require.Equal(t, next, s.decide(old, []*version.Version{next}, wait, now.Add(time.Minute)).Settled)
	})
}
