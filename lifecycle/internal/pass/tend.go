package pass

import (
	"context"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/summary"
	"addonctl.dev/addonctl/lifecycle/report"
)

// tendTimeout lets a dead writer's Lease expire within one pass.
const tendTimeout = time.Minute

// Tended is the outcome of one unattended pass.
type Tended struct {
	Addon report.Addon
	Steps []report.Step
	// Objects are those whose change is a reason for another pass.
	Objects []object.ID
	// Again is when the next pass is due if nothing happens, or zero for never.
	Again time.Duration
}

// Hint is what the manager knows of why a pass is due.
type Hint struct {
	// Broken says that one of the add-on's objects is gone, so that the look before the Lease can be spared.
	Broken bool
	// Stranger says that something of someone else's has changed.
	Stranger bool
}

// Tender is the manager's worker for one add-on. It is for one goroutine.
type Tender struct {
	*worker
	pace pace
}

// NewTender makes a Tender.
func (e *Env) NewTender(def *addon.Definition) *Tender {
	k := e.newWorker(def, goal.Request{})
	// What the manager may not read must not keep it from guarding the gate, and from saying so.
	k.unattended, k.observer.Lenient = true, true
	return &Tender{worker: k}
}

// Tend is one pass for the manager: it makes the writes that are due, proves once, and does not wait.
func (k *Tender) Tend(ctx context.Context, hint Hint) (Tended, error) {
	ctx, cancel := context.WithTimeout(ctx, tendTimeout)
	defer cancel()
	// A hub has a worker for every add-on of every member, so none keeps the objects that it has read.
	defer func() { k.world, k.plan = nil, plan.Plan{} }()
	deadline, _ := ctx.Deadline()
	k.steps, k.checked, k.request = nil, "", goal.Request{Abandon: k.request.Abandon}
	if hint.Stranger {
		k.observer.Suspect()
	}
	var s summary.Summary
	err := k.beginTending(ctx, hint, deadline)
	if err == nil {
		s, err = k.step(ctx, deadline)
	}
	tended := Tended{Addon: s.Addon, Steps: k.steps}
	if err != nil {
		if lostRace(err) {
			return Tended{Steps: k.steps, Again: 20 * time.Millisecond}, nil
		}
		// One request that gets no answer is no news yet.
		k.failures++
		if !away(err) || k.failures >= maxFailures {
			tended.Addon = k.reportFailure(ctx, err)
		}
		return tended, err
	}
	k.failures = 0
	if w := k.world; w.Goal.Managed {
		tended.Objects, tended.Again = w.Record.Objects, k.pace.next(s, w.Due(), time.Now())
	}
	return tended, nil
}

func (k *Tender) beginTending(ctx context.Context, hint Hint, deadline time.Time) error {
	if hint.Broken {
		if err := k.write(ctx, deadline); err != nil {
			k.recoverFrom(ctx, err, deadline)
			return err
		}
	}
	if err := k.prepare(ctx); err != nil {
		return err
	}
	providers, err := k.providers(ctx)
	for _, job := range providers {
		// A provider that has an Addon has its own worker.
		if job.Request.Change != nil && err == nil {
			job.Request.NoWait = true
			provider := k.env.NewTender(job.Def)
			provider.request = job.Request
			_, err = provider.step(ctx, deadline)
		}
	}
	return err
}
