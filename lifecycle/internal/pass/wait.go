package pass

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/summary"
	"addonctl.dev/addonctl/lifecycle/report"
)

const (
	pollInterval = 250 * time.Millisecond
	// lookInterval is how long polls reuse an observation while only pods are awaited.
	lookInterval = 3 * time.Second
	// revertGrace is the time beyond the timeout in which a failed change is taken back.
	revertGrace = 2 * time.Minute
	// requestGrace lets the step that runs at the deadline finish.
	requestGrace = 30 * time.Second
)

// outcome is how a command ended for one add-on.
type outcome struct {
	summary.Summary
	err error
}

func (o outcome) succeeded() bool { return o.err == nil && !o.Failed() && o.Waiting == "" }

// finish steps until nothing is left to wait for. It stops early once others have failed, unless a change is at stake.
func (k *worker) finish(ctx context.Context, deadline time.Time, othersFailed *atomic.Bool) (last outcome) {
	last.Summary = summary.Of(k.world, k.plan, nil)
	var tries patience
	extended, lastLook, shown := false, false, ""
	for {
		bounded, cancel := context.WithTimeout(ctx, max(time.Until(deadline), 0)+requestGrace)
		s, err := k.step(bounded, deadline)
		cancel()
		if err != nil {
			if tries.again(ctx, err, deadline) || k.abandonFor(ctx, err.Error()) {
				continue
			}
			last.err = err
			k.reportFailure(ctx, err)
			if last.Addon.Phase == v1alpha1.PhaseReady {
				last.Addon.Phase = v1alpha1.PhaseDegraded
			}
			return last
		}
		tries, last.Summary = patience{}, s
		if k.reverting && !extended {
			deadline, extended = time.Now().Add(max(time.Until(deadline), revertGrace)), true
		}
		if s.Waiting == "" || k.once || k.expired && !k.abandonFor(ctx, "the time ran out: "+s.Waiting) || lastLook {
			return last
		}
		// The other's cause may be this one's too, so it gets one more look, with fresh checks.
		if lastLook = othersFailed.Load() && !k.atStake(); lastLook {
			k.explanation = explanation{}
		}
		if s.Waiting != shown {
			shown = s.Waiting
			k.env.tell(report.Progress{Addon: k.def.Name, Waiting: shown})
		}
		pause := min(pollInterval, max(time.Until(deadline), 0))
		if k.outdated {
			pause = pollInterval / 10
		}
		if !sleep(ctx, pause) {
			last.err = ctx.Err()
			return last
		}
		k.expired = (extended || !k.reverting) && time.Now().After(deadline)
		k.forgetIfStale()
	}
}

// forgetIfStale makes the next step look again, unless only pods are awaited and the last look is recent.
func (k *worker) forgetIfStale() {
	if w := k.world; w != nil && (!k.provable() || k.plan.Waiting != "" || w.Certificate.Rotating || w.Kubernetes.Settling() || k.env.Cluster.Now().Sub(w.Now) > lookInterval) {
		k.outdated = true
	}
}

// atStake reports whether leaving now would leave a change unproven that could still be taken back.
func (k *worker) atStake() bool {
	w := k.world
	return k.reverting || w == nil || w.TakeOver != nil || w.Record.Proven != nil && !w.Proven()
}

// abandonFor turns a take-over that cannot go on into its undoing, and reports whether there is one.
func (k *worker) abandonFor(ctx context.Context, why string) bool {
	if ctx.Err() != nil || k.reverting || k.look(ctx) != nil || k.world.Record.TakeOver == nil || k.world.Record.Proven != nil {
		return false
	}
	k.request = goal.Request{Abandon: &addon.Finding{Code: addon.RolloutIncomplete, Severity: addon.Error, Object: goal.Ref(k.def), Message: why}}
	k.reverting, k.expired, k.world = true, false, nil
	return true
}

// timedOut explains a wait that ended without any error to show for it.
func (k *worker) timedOut(o outcome) addon.Finding {
	return addon.Finding{
		Code: addon.ChangePending, Severity: addon.Error, Object: goal.Ref(k.def),
		Message: "the time ran out, and still " + o.Waiting,
		Remedy:  fmt.Sprintf("wait longer: addonctl reconcile %s --timeout 10m", k.def.Name),
	}
}
