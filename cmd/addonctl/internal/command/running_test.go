package command

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/report"
)

func TestAnInterruptedChangeSaysWhereThingsStand(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	s := newShell(t)
	s.answer = func(c call, _ func(report.Progress)) (any, error) {
		if c.method == "Status" {
			return statusOf(brokenVPA()), nil
		}
		interrupt()
		return nil, context.Canceled
	}
	require.Equal(t, ExitFailed, s.run(ctx, "enable vpa"))
	require.Contains(t, s.stdout.String(), "vpa   Degraded")
	require.Regexp(t, "(?s)Ctrl-C again.*error: interrupted", s.stderr.String())
}

func TestWatchPrintsOnlyChangesAndRestsWhenSteady(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	s := newShell(t)
	s.answer = func(call, func(report.Progress)) (any, error) {
		switch look := len(s.calls); {
		case look <= 5:
			broken := brokenVPA()
			broken.Findings[1].Message = fmt.Sprintf("no answer for %d seconds", look)
			broken.Proofs = []report.Proof{{Name: "webhook", Verdict: addon.Failed, Detail: broken.Findings[1].Message}}
			return statusOf(broken), nil
		case look == 6:
			return nil, unreachable
		case look == 9:
			interrupt()
			return nil, context.Canceled
		}
		return statusOf(readyVPA()), nil
	}
	var seconds []float64
	s.after = func(pause time.Duration) <-chan time.Time {
		seconds = append(seconds, pause.Seconds())
		over := make(chan time.Time)
		close(over)
		return over
	}
	require.Equal(t, ExitOK, s.run(ctx, "status --watch -o yaml"))
	require.Equal(t, []float64{2, 4, 8, 15, 15, 2, 15, 15}, seconds)
	printed := strings.Split(s.stdout.String(), "---\n")
	require.Len(t, printed, 3)
	for i, want := range []string{"phase: Degraded", "code: ClusterUnreachable", "phase: Ready"} {
		require.Contains(t, printed[i], want)
	}
}

func TestWatchLooksAtOnceWhenTheClusterChanges(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	s := newShell(t)
	s.changes, s.after = make(chan struct{}, 1), func(time.Duration) <-chan time.Time { return nil }
	s.answer = func(call, func(report.Progress)) (any, error) {
		s.changes <- struct{}{}
		switch len(s.calls) {
		case 1:
			return statusOf(readyVPA()), nil
		case 3:
			interrupt()
		}
		return statusOf(brokenVPA()), nil
	}
	require.Equal(t, ExitFailed, s.run(ctx, "status --watch -o yaml"))
	require.Regexp(t, "(?s)phase: Ready.*phase: Degraded", s.stdout.String())
}

func TestAWaveThatIsNotReadyStopsTheRollout(t *testing.T) {
	s, pending := newShell(t), readyVPA()
	pending.Phase = v1alpha1.PhaseProgressing
	s.answer = always(&report.Result{Addons: []report.Addon{pending}, Succeeded: true}, nil)
	require.Equal(t, ExitFailed, s.run(t.Context(), "reconcile --all-contexts --waves 1"))
	require.Len(t, s.calls, 1)
}

func TestRemovalFromAFleetNeedsYes(t *testing.T) {
	for line, clusters := range map[string]int{
		"disable vpa --contexts prod-*":       0,
		"apply -f - --contexts prod-*":        0,
		"disable vpa --contexts prod-1":       1,
		"disable vpa --contexts prod-* --yes": 3,
		"apply -f - --all-contexts --yes":     4,
	} {
		s := newShell(t)
		s.stdin = vpaOff
		require.Equal(t, clusters == 0, s.run(t.Context(), line) == ExitUsage, line)
		require.Len(t, s.calls, clusters, line)
	}
}

func TestBadInputInOneClusterOfAFleetIsAFailure(t *testing.T) {
	s := newShell(t)
	s.answer = always(nil, usagef("vpa was never enabled"))
	require.Equal(t, ExitFailed, s.run(t.Context(), "update vpa --version auto --contexts dev,prod-1"))
	require.Contains(t, s.stdout.String(), "== prod-1\n\nerror: vpa was never enabled")
}

func TestAFailedPlanPrintsNoAddon(t *testing.T) {
	s := newShell(t)
	s.answer = always(&report.Result{DryRun: true, Documents: make([]v1alpha1.Addon, 1)}, nil)
	require.Equal(t, ExitFailed, s.run(t.Context(), "enable vpa --print-addon"))
	require.Empty(t, s.stdout.String())
	require.True(t, s.calls[0].args[1].(runOptions).DryRun)
}

func TestPrintAddonGivesTheSettingsInForceAfterARollback(t *testing.T) {
	s, state := newShell(t), readyVPA()
	state.Findings = []addon.Finding{{Code: addon.ChangeRolledBack, Severity: addon.Error}}
	s.answer = always(&report.Result{DryRun: true, Addons: []report.Addon{state}, Documents: addonsNamed("vpa")}, nil)
	require.Equal(t, ExitFailed, s.run(t.Context(), "enable vpa --print-addon"))
	require.Contains(t, s.stdout.String(), "kind: Addon")
}
