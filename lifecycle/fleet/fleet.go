// Package fleet runs one operation on many clusters, side by side or in waves.
package fleet

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// State is how a cluster came out of a run.
type State string

// The states of a cluster.
const (
	Succeeded State = "succeeded"
	Failed    State = "failed"
	// Skipped means that the run stopped before the cluster was touched.
	Skipped State = "skipped"
)

// Options shape a run.
type Options struct {
	// Parallel is how many clusters are worked on at once. Below 1 it is 1.
	Parallel int
	// Waves, if set, make each wave wait for the one before, and let no cluster start once one has failed.
	Waves Waves
}

// Outcome is what became of one cluster.
type Outcome[T any] struct {
	Cluster string
	// Wave counts from 1. It is 0 in a run without waves.
	Wave   int
	State  State
	Result T
	Err    error
}

// Operation works on one cluster. It has failed if it returns an error, or if ok is false.
type Operation[T any] func(ctx context.Context, cluster string) (result T, ok bool, err error)

// Run returns an outcome for each cluster, in their order. It keeps no state: since operations change nothing where
// there is nothing to do, running it again resumes a rollout.
func Run[T any](ctx context.Context, clusters []string, options Options, operate Operation[T]) []Outcome[T] {
	outcomes := make([]Outcome[T], len(clusters))
	inWaves := len(options.Waves.marks) > 0
	var failed atomic.Bool
	next := 0
	for wave, end := range options.Waves.ends(len(clusters)) {
		var group errgroup.Group
		group.SetLimit(max(options.Parallel, 1))
		for ; next < end; next++ {
			outcome := &outcomes[next]
			outcome.Cluster, outcome.State = clusters[next], Skipped
			if inWaves {
				outcome.Wave = wave + 1
			}
			group.Go(func() error {
				if ctx.Err() != nil || inWaves && failed.Load() {
					return nil
				}
				result, ok, err := operate(ctx, outcome.Cluster)
				outcome.State, outcome.Result, outcome.Err = Succeeded, result, err
				if !ok || err != nil {
					outcome.State = Failed
					failed.Store(true)
				}
				return nil
			})
		}
		_ = group.Wait() // Each error is in its outcome.
	}
	return outcomes
}
