package sizing

import (
	"context"
	"io"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestHarmStopsOnlyWhatHasNotBegun(t *testing.T) {
	for name, c := range map[string]struct {
		stages         []stage
		parallel, want int
	}{
		"new workloads":                 {[]stage{"", "", ""}, 1, 1},
		"soaks that nobody watches":     {[]stage{soaking, soaking, ""}, 1, 2},
		"step backs of an earlier run":  {[]stage{restoring, restoring, ""}, 1, 2},
		"nothing new beside such a one": {[]stage{restoring, "", ""}, 3, 1},
	} {
		a := &applier{ApplyOptions: ApplyOptions{Parallel: c.parallel}}
		var planned []*change
		for _, s := range c.stages {
			planned = append(planned, &change{record: &record{Stage: s}})
		}
		var turns atomic.Int32
		a.takeTurns(t.Context(), planned, func(_ context.Context, taken *change) {
			turns.Add(1)
			if !taken.is(restoring) {
				a.stopped.Store(true)
			}
		})
		assert.EqualValues(t, c.want, turns.Load(), name)
	}
}

func TestSwitchingOffOutlastsAnOutageButNoRefusal(t *testing.T) {
	answering := func(answers ...error) func() error {
		return func() (err error) {
			err, answers = answers[0], answers[1:]
			return err
		}
	}
	assert.NoError(t, persist(t.Context(), time.Minute, answering(io.EOF, nil)))
	assert.ErrorIs(t, persist(t.Context(), time.Minute, answering(errOvertaken, nil)), errOvertaken)
	assert.ErrorIs(t, persist(t.Context(), -time.Second, answering(io.EOF, nil)), io.EOF)
}
