package engine

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
	"addonctl.dev/addonctl/lifecycle/report"
)

func TestTheManagerSlowsDownWhileNothingGetsBetter(t *testing.T) {
	var (
		ready    = judge.Status{Addon: report.Addon{Phase: v1alpha1.PhaseReady}}
		starting = judge.Status{Addon: report.Addon{Phase: v1alpha1.PhaseProgressing}, Waiting: "pods"}
		held     = judge.Status{Addon: report.Addon{Phase: v1alpha1.PhaseDegraded, EvictionsHeld: true}}
		probing  = judge.Status{Waiting: "the webhook", Probing: true}
		disabled = judge.Status{Addon: report.Addon{Phase: v1alpha1.PhaseDisabled}}
		p        pace
	)
	for _, pass := range []struct {
		second    int64
		state     judge.Status
		due, want time.Duration
	}{
		{0, starting, 0, busyInterval},
		{16, starting, 0, 2 * time.Second},
		{20, ready, 0, restInterval},
		{30, ready, time.Second, time.Second},
		{1000, held, 0, troubleInterval},
		{1080, held, 0, 10 * time.Second},
		{2000, held, 0, restInterval},
		{2010, held, 3 * time.Second, 3 * time.Second},
		{2020, probing, 0, busyInterval},
		{2030, disabled, 0, 0},
		{3000, starting, 0, busyInterval},
	} {
		assert.Equal(t, pass.want, p.next(pass.state, pass.due, time.Unix(pass.second, 0)), "at second %d", pass.second)
	}
}
