package pass

import (
	"cmp"
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/lease"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/summary"
	"addonctl.dev/addonctl/lifecycle/report"
)

// worker passes over one add-on, again and again. It is for one goroutine.
type worker struct {
	// unattended says that nobody reads the result, so it goes into the Addon's status whatever it is.
	unattended bool

	env      *Env
	def      *addon.Definition
	request  goal.Request
	observer observe.Observer
	// patientFrom is the last repair or outage, after which every fault has all of its patience.
	patientFrom time.Time
	// failures counts the passes in a row that ended in an error.
	failures int
	lock     *lease.Lock

	// world and plan are the last look. After a failure there is none.
	world *observe.World
	plan  plan.Plan
	// outdated makes the next step look again.
	outdated bool
	// checked identifies the goal that has passed the preflight.
	checked string
	// expired says that the time to wait is over, and reverting that a change is being taken back.
	expired, reverting bool
	explanation        explanation

	// newAPI says that this command has created the CRD of the Addon resource.
	newAPI bool
	// wantsOn says that the command enables the add-on.
	wantsOn bool
	// once ends the command after one step, whatever the add-on's health.
	once bool
	// changed says that there is something to prove, and not only something to confirm.
	changed bool
	steps   []report.Step
	// notes are findings that only the plan which made them knows.
	notes []addon.Finding
}

func (e *Env) newWorker(def *addon.Definition, request goal.Request) *worker {
	return &worker{env: e, def: def, request: request, observer: observe.Observer{
		Cluster: e.Cluster, Catalog: e.Catalog, Def: def, SettleTime: cmp.Or(e.SettleTime, defaultSettleTime),
	}}
}

// look observes and plans.
func (k *worker) look(ctx context.Context) error {
	w, err := k.observer.Observe(ctx, k.request)
	if err != nil {
		k.world = nil
		return err
	}
	if w.Actor = k.env.actor(); w.Record.TakeOver == nil {
		k.request.Abandon = nil
	}
	k.world, k.plan, k.outdated = w, plan.Next(w), false
	if err := k.env.addPruning(ctx, &k.plan, ""); err != nil {
		k.world = nil
		return err
	}
	if k.unattended && len(w.Unread) > 0 {
		k.plan.Blockers = append(k.plan.Blockers, k.lackOfRights(w.Unread[0]))
	}
	return nil
}

func (k *worker) lackOfRights(evidence string) addon.Finding {
	return addon.Finding{
		Code: addon.ManagerLacksRights, Severity: addon.Error, Object: goal.Ref(k.def),
		Message: "the manager cannot look after it: " + evidence,
		Remedy: "give the manager its rights where the add-on runs: addonctl manager install --image REF\n" +
			"or, for a leftover beyond those rights, clear it once with your own: addonctl reconcile " + shell.Quote(k.def.Name),
	}
}

// prepare looks, and checks that the plan can be carried out. What it cannot becomes a blocker.
func (k *worker) prepare(ctx context.Context) error {
	if err := k.look(ctx); err != nil {
		return err
	}
	return k.preflight(ctx)
}

// step makes the writes that are due, proves once, and reports. It waits for nothing but the Lease, until the deadline.
func (k *worker) step(ctx context.Context, deadline time.Time) (s summary.Summary, err error) {
	defer func() {
		if err != nil {
			k.recoverFrom(ctx, err, deadline)
		}
	}()
	if k.world == nil || k.outdated {
		if err := k.prepare(ctx); err != nil {
			return s, err
		}
	}
	wrote := k.plan.Runnable()
	if wrote {
		if err := k.write(ctx, deadline); err != nil {
			return s, err
		}
	}
	if len(k.plan.Blockers) == 0 && !k.plan.Runnable() {
		k.request = k.request.Stored()
	}
	if wrote {
		if err := k.prepare(ctx); err != nil {
			return s, err
		}
	}
	switch {
	case k.plan.Runnable():
		s = summary.Of(k.world, k.plan, nil)
		s.Waiting, k.outdated = "its next steps", true
		return s, nil
	case k.provable():
		return k.prove(ctx, deadline)
	case !k.world.Goal.Managed && !k.unattended && !k.request.NoWait && len(k.plan.Blockers) == 0:
		// How an unmanaged add-on fares is shown, and is no failure of the pass.
		health, err := k.examineOnce(ctx)
		k.once = true
		return summary.Of(k.world, k.plan, health), err
	}
	s = summary.Of(k.world, k.plan, nil)
	if k.request.NoWait && !wrote && !s.Failed() && k.world.Addon != nil && k.world.Addon.Status.ObservedGeneration == k.world.Addon.Generation {
		return s, nil // Without a proof there is no news.
	}
	return s, k.writeStatus(ctx, s)
}

// provable reports whether something of ours runs, and the pass is to say whether it works.
func (k *worker) provable() bool {
	w := k.world
	refused := len(k.plan.Blockers) > 0 && (k.request.Change != nil || len(w.Goal.Blockers) > 0)
	stopping := slices.ContainsFunc(k.plan.Steps, func(s plan.Step) bool { return s.Action == report.Wait })
	return w.Record.Applied != nil && w.Goal.Set != nil && w.Goal.Managed && !k.request.NoWait && !refused && !stopping
}

func (k *worker) did(step report.Step) {
	// A wait is planned again in every look until it is over.
	if (step.Action == report.Wait || step.Action == report.Prove) && slices.Contains(k.steps, step) {
		return
	}
	k.steps = append(k.steps, step)
	k.env.tell(report.Progress{Addon: k.def.Name, Step: &step})
}
