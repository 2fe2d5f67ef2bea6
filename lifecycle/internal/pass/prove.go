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
func (k *Worker) explain(ctx context.Context, proofs []report.Proof) addon.Report {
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

// prove runs the proofs once, and does what follows from them.
func (k *Worker) prove(ctx context.Context, deadline time.Time) (summary.Summary, error) {
	w, began := k.world, time.Now()
	settled := len(k.plan.Blockers) == 0 && k.plan.Waiting == "" && !w.Goal.Frozen && w.Current()
	if !k.Unattended && settled && k.changed {
		k.did(plan.Proof(k.def))
	}
	health, err := prove.Examine(ctx, k.env.Cluster, w.Goal.Set, k.explain)
	if err != nil {
		return summary.Summary{}, err
	}
	k.weigh(&health, began)
	var proven *desired.Set
	if w.Record.Proven != nil && !w.Proven() {
		proven, _ = k.observer.Render(*w.Record.Proven) // What no longer renders is nothing to go back to.
	}
	abandon := k.abandonment(health)
	if conclusion := plan.Conclude(w, health, settled, proven); len(conclusion.Steps) > 0 {
		err := k.withLease(ctx, deadline, func(held *lease.Held) error {
			if err := k.stillAsSeen(ctx); err != nil {
				return err
			}
			_, err := k.execute(ctx, held, conclusion)
			return err
		})
		if err != nil {
			return summary.Summary{}, err
		}
		defer func() { k.world = nil }()
	}
	s := summary.Of(w, k.plan, &health)
	if rejected := w.Record.Rejected; abandon != nil || rejected != nil && rejected.Same(w.Goal.Target) {
		k.request.Abandon, k.reverting, k.expired, k.world = abandon, true, false, nil
		s.Waiting, s.Stalled = "taking the change back", false
		return s, nil
	}
	if k.Unattended && w.Addon.Status.Phase == v1alpha1.PhaseReady && w.Addon.Status.ObservedGeneration == w.Addon.Generation && health.Blip() {
		// One lost probe is no news yet. Without a phase, the manager reports what it did before.
		return summary.Summary{Waiting: s.Waiting + "; probing again"}, nil
	}
	return s, k.writeStatus(ctx, s)
}

// weigh says which faults are past waiting.
func (k *Worker) weigh(health *prove.Health, began time.Time) {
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
func (k *Worker) abandonment(health prove.Health) *addon.Finding {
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
