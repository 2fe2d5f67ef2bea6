package pass

import (
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/snapshot"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/collect"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/lease"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/summary"
	"addonctl.dev/addonctl/lifecycle/report"
)

// explanationLife spares the cluster a snapshot, with its logs, in every poll.
const explanationLife = 2 * time.Second

type explanation struct {
	report addon.Report
	at     time.Time
}

// explain runs the add-on's checks. Without a snapshot the proofs' own findings stand.
func (k *worker) explain(ctx context.Context, proofs []report.Proof) addon.Report {
	if k.def.Check == nil || time.Since(k.explanation.at) < explanationLife {
		return k.explanation.report
	}
	k.explanation = explanation{}
	if s, err := collect.Install(ctx, k.env.Cluster, k.world.Record.Applied.Spec.Namespace); err == nil {
		s.Probes = map[string]snapshot.Probe{}
		for _, proof := range proofs {
			if proof.Verdict == addon.Passed || proof.Verdict == addon.Failed {
				s.Probes[proof.Name] = snapshot.Probe{Passed: proof.Verdict == addon.Passed, Detail: proof.Detail}
			}
		}
		k.explanation = explanation{k.def.Check(s), time.Now()}
	}
	return k.explanation.report
}

// examine runs the proofs on what is installed, which is not the goal while a change waits, and does what follows.
// It reports whether it has condemned a change.
func (k *worker) examine(ctx context.Context, deadline time.Time, settled bool) (health prove.Health, condemned bool, err error) {
	w, began := k.world, time.Now()
	if installed := w.Record.Installed(); !installed.Same(w.Goal.Target) {
		if w.Goal.Set, err = k.observer.Render(*installed); err != nil {
			return health, false, err
		}
		w.Goal.Target = installed
	}
	if health, err = prove.Examine(ctx, k.env.Cluster, w.Goal.Set, k.explain); err != nil {
		return health, false, err
	}
	k.weigh(&health, began)
	var proven *desired.Set
	if w.Record.Proven != nil && !w.Proven() {
		proven, _ = k.observer.Render(*w.Record.Proven) // What no longer renders is nothing to go back to.
	}
	condemned = settled && plan.Condemned(w, health, proven) != nil
	conclusion := plan.Conclude(w, health, settled, proven)
	if len(conclusion.Steps) == 0 {
		return health, condemned, nil
	}
	k.outdated = true
	return health, condemned, k.withLease(ctx, deadline, func(held *lease.Held) error {
		if err := k.stillAsSeen(ctx); err != nil {
			return err
		}
		_, err := k.execute(ctx, held, conclusion)
		return err
	})
}

// recoverFrom keeps the gate right when a write keeps failing: that may be the very repair of the webhook.
func (k *worker) recoverFrom(ctx context.Context, cause error, deadline time.Time) {
	defer func() { k.world = nil }()
	switch {
	case away(cause):
		k.clock.Reset()
	case lostRace(cause), k.look(ctx) != nil, len(k.world.Goal.Blockers) > 0, k.world.Record.TakeOver != nil:
	case k.provable():
		_, _, _ = k.examine(ctx, deadline, false) // The first failure is the one to report.
	}
}

// prove runs the proofs once, does what follows from them, and reports.
func (k *worker) prove(ctx context.Context, deadline time.Time) (summary.Summary, error) {
	w := k.world
	settled := len(k.plan.Blockers) == 0 && k.plan.Waiting == "" && !w.Goal.Frozen && w.Current() && w.Record.Installed().Same(w.Goal.Target)
	if !k.unattended && settled && k.changed {
		k.did(plan.Proof(k.def))
	}
	health, condemned, err := k.examine(ctx, deadline, settled)
	if err != nil {
		return summary.Summary{}, err
	}
	s := summary.Of(w, k.plan, &health)
	if abandon := k.abandonment(health); abandon != nil || condemned {
		k.request.Abandon, k.reverting, k.expired, k.outdated = abandon, true, false, true
		s.Waiting, s.Stalled = "taking the change back", false
		return s, nil
	}
	if k.unattended && w.Addon != nil && w.Addon.Status.Phase == v1alpha1.PhaseReady && w.Addon.Status.ObservedGeneration == w.Addon.Generation && health.Blip() {
		// One lost probe is no news yet. Without a phase, the manager reports what it did before.
		return summary.Summary{Waiting: s.Waiting, Probing: true}, nil
	}
	return s, k.writeStatus(ctx, s)
}

// weigh says which faults are past waiting.
func (k *worker) weigh(health *prove.Health, began time.Time) {
	for _, skipped := range health.Skipped {
		skipped.Code, skipped.Severity = addon.PermissionDenied, addon.Error
		health.Faults = append(health.Faults, prove.Fault{Finding: skipped, Unsure: true})
	}
	k.clock.Stamp(health, began, time.Now())
	for i := range health.Faults {
		fault := &health.Faults[i]
		fault.Final = fault.Final || k.expired && !fault.Vague && !fault.Echo && fault.Component != ""
	}
}

// abandonment returns why a take-over must be undone, if it must.
func (k *worker) abandonment(health prove.Health) *addon.Finding {
	if k.world.TakeOver == nil || k.world.Record.Proven != nil {
		return nil
	}
	faults := slices.DeleteFunc(slices.Clone(health.Faults), func(f prove.Fault) bool {
		return f.Component == "" || f.Echo || !f.Final && !k.expired
	})
	if len(faults) == 0 {
		return nil
	}
	fault := faults[max(0, slices.IndexFunc(faults, func(f prove.Fault) bool { return f.Final }))]
	return &fault.Finding
}
