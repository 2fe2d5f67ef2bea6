package pass

import (
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/snapshot"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/collect"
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
	w, began := k.world, k.env.Cluster.Now()
	if installed := w.Record.Installed(); !installed.Same(w.Goal.Target) {
		if w.Goal.Set, err = k.observer.Render(ctx, *installed); err != nil {
			return health, false, err
		}
		w.Goal.Target = installed
	}
	if health, err = prove.Examine(ctx, k.env.Cluster, w.Goal.Set, k.proofOptions()); err != nil {
		return health, false, err
	}
	evidence := k.weigh(health, began)
	evidence.Settled, health = settled, evidence.Health
	if slices.ContainsFunc(health.Faults, func(f prove.Fault) bool { return f.Age == prove.Final }) {
		for _, target := range w.Record.Fallbacks(w.Now) {
			// What no longer renders is nothing to go back to.
			if set, _ := k.observer.Render(ctx, target); set != nil {
				evidence.Fallbacks = append(evidence.Fallbacks, plan.Fallback{Target: target, Set: set})
			}
		}
	}
	blamed, _ := plan.Blame(w, evidence)
	condemned = blamed != nil
	conclusion := plan.Conclude(w, evidence)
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
		k.patientFrom = k.env.Cluster.Now()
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

func (k *worker) proofOptions() prove.Options {
	w := k.world
	return prove.Options{Explain: k.explain, Probation: !w.Proven() || len(w.Record.Fallbacks(w.Now)) > 1}
}

// weigh says which faults are past waiting.
func (k *worker) weigh(health prove.Health, began time.Time) plan.Evidence {
	for _, skipped := range health.Skipped {
		skipped.Code, skipped.Severity = addon.PermissionDenied, addon.Error
		health.Faults = append(health.Faults, prove.Fault{Finding: skipped, Verdict: addon.NotPermitted, Since: began})
	}
	timeline := prove.Timeline{Earlier: k.world.Record.Faults, Began: began, Now: k.env.Cluster.Now(), PatientFrom: k.patientFrom}
	health, sightings := health.Aged(timeline)
	for i, fault := range health.Faults {
		if k.expired && fault.Kind == prove.Diagnosed && fault.Component != "" {
			health.Faults[i].Age = prove.Final
		}
	}
	return plan.Evidence{Health: health, Sightings: sightings}
}

// abandonment returns why a take-over must be undone, if it must.
func (k *worker) abandonment(health prove.Health) *addon.Finding {
	if k.world.TakeOver == nil || k.world.Record.Proven != nil {
		return nil
	}
	faults := slices.DeleteFunc(slices.Clone(health.Faults), func(f prove.Fault) bool {
		return f.Component == "" || f.Kind == prove.Consequence || f.Age < prove.Final && !k.expired
	})
	if len(faults) == 0 {
		return nil
	}
	fault := faults[max(0, slices.IndexFunc(faults, func(f prove.Fault) bool { return f.Age == prove.Final }))]
	return &fault.Finding
}
