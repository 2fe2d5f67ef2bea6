package engine

import (
	"context"
	"time"

	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
)

// pass is one observation of an add-on, with the plan that follows from it. It does not change once it is built.
type pass struct {
	state plan.State
	want  *desire.Desired
	seen  *observe.Observed
	plan  plan.Plan
}

// Outcome is how one pass ended.
type Outcome struct {
	judge.Status
	State plan.State
	// Accepted says that the Addon and the record hold the request, so that later passes need none.
	Accepted bool

	pass pass
}

// Once is the whole engine. A command repeats it until nothing is left to wait for; the manager calls it for each event.
// It waits only for the add-on's Lease, until the deadline. After the deadline every fault with a known cause is final.
func (r *Reconciler) Once(ctx context.Context, request desire.Request, deadline time.Time) (Outcome, error) {
	p, err := r.prepare(ctx, request) // Desire, observe, assess, plan.
	if err != nil {
		return Outcome{}, err
	}
	accepted, wrote := p.state != plan.Blocked, p.plan.Runnable()
	if wrote {
		accepted, err = r.act(ctx, request, deadline)
		if err != nil {
			return Outcome{Accepted: accepted}, r.afterFailedWrite(ctx, p, err, deadline)
		}
		// A write counts once its effect is seen.
		p, err = r.prepare(ctx, unlessAccepted(request, accepted))
		if err != nil {
			return Outcome{Accepted: accepted}, err
		}
	}
	if p.plan.Runnable() {
		return p.unfinished(p.state, "the change has steps left", accepted), nil
	}
	health, conclusion, err := r.prove(ctx, p, deadline)
	if err == nil {
		p, err = r.conclude(ctx, p, conclusion, deadline)
	}
	if err != nil {
		return Outcome{Accepted: accepted}, r.relax(ctx, p, err)
	}
	if conclusion.GoesBack {
		return p.unfinished(plan.RollingBack, "the change is being taken back", accepted), nil
	}
	status := judge.Judge(p.state, p.want, p.seen, p.plan, health)
	status.Add(r.managersLack(ctx, p)...)
	if r.shouldWriteStatus(p, health, wrote, status) {
		p, err = r.writeStatus(ctx, p, status)
	}
	r.keepForNextPoll(p, len(conclusion.Steps) > 0)
	return Outcome{Status: status, State: p.state, Accepted: accepted, pass: p}, err
}

func unlessAccepted(request desire.Request, accepted bool) desire.Request {
	if accepted {
		return desire.Request{}
	}
	return request
}

// unfinished is the outcome of a pass that the next one must follow at once.
func (p pass) unfinished(state plan.State, waiting string, accepted bool) Outcome {
	status := judge.Judge(p.state, p.want, p.seen, p.plan, nil)
	status.Waiting, status.Stalled = waiting, false
	return Outcome{Status: status, State: state, Accepted: accepted, pass: p}
}
