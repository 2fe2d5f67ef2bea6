package fleet

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSelect(t *testing.T) {
	known := []string{"prod-us", "prod-eu", "dev", "arn:aws:eks:eu:1:cluster/prod.a"}
	for _, c := range []struct{ patterns, want []string }{
		{[]string{"prod-us", " dev", "prod-*"}, []string{"prod-us", "dev", "prod-eu"}},
		{[]string{"prod-??"}, []string{"prod-eu", "prod-us"}},
		{[]string{"*prod.*"}, []string{"arn:aws:eks:eu:1:cluster/prod.a"}},
	} {
		got, err := Select(known, c.patterns)
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
	_, err := Select(known, []string{"dev", "prod-ue"})
	require.EqualError(t, err, `no context matches "prod-ue"; did you mean "prod-eu"?`)
	_, err = Select(nil, []string{"*"})
	require.ErrorContains(t, err, "no contexts")
}

func waves(t *testing.T, text string) Waves {
	t.Helper()
	parsed, err := ParseWaves(text)
	require.NoError(t, err)
	return parsed
}

func TestWaves(t *testing.T) {
	for _, c := range []struct {
		text  string
		total int
		want  []int
	}{
		{"1,25%,100%", 400, []int{1, 100, 400}},
		{"1,25%,100%", 10, []int{1, 3, 10}},
		{"1,25%,100%", 3, []int{1, 2, 3}},
		{"1,25%,100%", 1, []int{1}},
		{"2", 5, []int{2, 5}},
		{"9, 50%", 4, []int{4}},
	} {
		assert.Equal(t, c.want, waves(t, c.text).ends(c.total), "%s of %d", c.text, c.total)
	}
	for _, text := range []string{"", "0", "-1", "101%", "half", "1,,2", "2,2", "50%,25%"} {
		_, err := ParseWaves(text)
		assert.Error(t, err, text)
	}
}

func states[T any](outcomes []Outcome[T]) (all []State) {
	for _, o := range outcomes {
		all = append(all, o.State)
	}
	return all
}

func TestAFailureStopsWaves(t *testing.T) {
	var touched []string
	outcomes := Run(t.Context(), []string{"a", "b", "c", "d"}, Options{Waves: waves(t, "1,3")},
		func(_ context.Context, cluster string) (string, bool, error) {
			touched = append(touched, cluster)
			return cluster, cluster != "b", nil
		})
	assert.Equal(t, []string{"a", "b"}, touched)
	assert.Equal(t, []Outcome[string]{
		{"a", 1, Succeeded, "a", nil}, {"b", 2, Failed, "b", nil}, {"c", 2, Skipped, "", nil}, {"d", 3, Skipped, "", nil},
	}, outcomes)
}

func TestASlowOrDeadClusterHoldsUpNoOther(t *testing.T) {
	var others sync.WaitGroup
	others.Add(3)
	var running atomic.Int32
	outcomes := Run(t.Context(), []string{"slow", "dead", "a", "b"}, Options{Parallel: 2},
		func(_ context.Context, cluster string) (int, bool, error) {
			assert.LessOrEqual(t, running.Add(1), int32(2))
			defer running.Add(-1)
			if cluster == "slow" {
				others.Wait()
				return 0, true, nil
			}
			defer others.Done()
			if cluster == "dead" {
				return 0, true, errors.New("refused")
			}
			return 0, true, nil
		})
	assert.Equal(t, []State{Succeeded, Failed, Succeeded, Succeeded}, states(outcomes))
}

func TestNoClusterStartsAfterACancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	outcomes := Run(ctx, []string{"a", "b"}, Options{}, func(context.Context, string) (int, bool, error) {
		cancel()
		return 0, true, nil
	})
	assert.Equal(t, []State{Succeeded, Skipped}, states(outcomes))
}
