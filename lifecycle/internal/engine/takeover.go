package engine

import (
	"context"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// relocate looks again for the records of a release that is being moved, since an earlier try may have moved some.
func (r *Reconciler) relocate(ctx context.Context, adoption *desire.Adoption) (*desire.Adoption, error) {
	if !adoption.Moves() {
		return adoption, nil
	}
	now, err := observe.Adoption(ctx, r.engine.Cluster, adoption.Head.Release)
	if now == nil || now.Head.UID() != adoption.Head.UID() {
		return nil, err // The consent was for another revision.
	}
	now.Values = adoption.Values
	return now, nil
}

// giveUpTakeOver has the next pass undo a take-over that the Addon asked for, once its time is up or its writes keep failing.
// It reports whether it did. cause is the error of the pass, or nil.
func (c *Controller) giveUpTakeOver(ctx context.Context, outcome Outcome, cause error) bool {
	r := c.reconciler
	var consent *record.TakeOver
	finding := addon.Finding{
		Code: addon.RolloutIncomplete, Severity: addon.Error, Object: desire.AddonRef(r.def), Message: "the time ran out: " + outcome.Waiting,
	}
	switch {
	case cause == nil:
		consent = outcome.pass.seen.Record.TakeOver
		if addon.HasError(outcome.Addon.Findings) {
			finding = outcome.Addon.Findings[0]
		}
	case c.failures >= maxFailures && !unavailable(cause) && !lostRace(cause):
		// If the record cannot be read, the next failure asks again.
		if stored, err := record.Load(ctx, r.engine.Cluster, r.def.Name); err == nil {
			consent, finding = stored.TakeOver, failureOf(r.def, cause)
		}
	}
	if consent == nil || consent.Deadline.IsZero() || consent.Failure != nil {
		return false
	}
	return (cause != nil || r.engine.Cluster.Now().After(consent.Deadline)) && r.abandon(ctx, finding)
}
