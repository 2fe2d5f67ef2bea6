package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/collect"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/report"
)

// checksLife is how long the checks' results are reused, so that not every poll reads a snapshot and logs.
const checksLife = 2 * time.Second

// checks are the last results of the add-on's own checks.
type checks struct {
	report addon.Report
	at     time.Time
}

// prove runs the proofs of what is installed, and plans what follows from them. The health is nil when none ran.
func (r *Reconciler) prove(ctx context.Context, p pass, deadline time.Time) (*prove.Health, plan.Plan, error) {
	refused := p.state == plan.Blocked && p.want.Request.Change != nil
	stopping := slices.ContainsFunc(p.plan.Steps, func(s plan.Step) bool { return s.Action == report.Wait })
	starting := p.plan.Awaited() != nil
	switch {
	case r.policy.NoProof, p.want.Installed == nil, p.want.Set == nil, refused, stopping && !starting, p.seen.Record.Progress != nil:
		return nil, plan.Plan{}, nil
	case p.want.Mode == desire.Unmanaged && r.policy.Caller == Manager:
		return nil, plan.Plan{}, nil
	case p.want.Mode == desire.Unmanaged:
		health, err := r.proveReadOnly(ctx, p)
		return health, plan.Plan{}, err
	}
	unfinished := p.plan.Waiting != "" || starting
	if r.policy.Caller == Command && p.want.Mode == desire.Managed && len(r.steps) > 0 && p.state != plan.Blocked && !unfinished {
		r.did(plan.Proof(r.def))
	}
	evidence, err := r.gather(ctx, p, time.Now().After(deadline))
	if err != nil {
		return nil, plan.Plan{}, err
	}
	state := p.state
	if unfinished {
		state = plan.Changing
	}
	return &evidence.Health, plan.Conclude(state, p.want, p.seen, evidence), nil
}

func (r *Reconciler) gather(ctx context.Context, p pass, timeIsUp bool) (e plan.Evidence, err error) {
	began := r.engine.Cluster.Now()
	e.Health, err = r.examine(ctx, p)
	if err != nil {
		return e, err
	}
	for _, skipped := range e.Skipped {
		skipped.Code, skipped.Severity = addon.PermissionDenied, addon.Error
		e.Faults = append(e.Faults, prove.Fault{Finding: skipped, Verdict: addon.NotPermitted, Since: began})
	}
	e.Health, e.Timers = e.Aged(prove.Timeline{
		Earlier: p.seen.Record.Faults, Began: began, Now: r.engine.Cluster.Now(), PatientFrom: r.patientFrom, TimeIsUp: timeIsUp,
		Overdue: r.overdue(p, timeIsUp),
	})
	if !slices.ContainsFunc(e.Faults, prove.Fault.Broken) {
		return e, nil
	}
	for _, target := range p.seen.Record.Fallbacks(p.seen.Now) {
		// What no longer renders is nothing to go back to.
		if set, _ := r.reader.Renderer.Render(ctx, target); set != nil {
			e.Fallbacks = append(e.Fallbacks, plan.Fallback{Target: target, Set: set})
		}
	}
	return e, nil
}

// overdue reports whether a change has used up its time. A command gives all of that time to one that it finds under way.
func (r *Reconciler) overdue(p pass, timeIsUp bool) bool {
	spec := p.seen.Record.Accepted
	if p.state != plan.Proving || r.def.BuiltIn() && spec.Timeout == nil {
		return false
	}
	spent := min(p.seen.Now.Sub(p.seen.Record.Applied.Since), p.seen.Now.Sub(r.began))
	return spent > spec.ChangeTimeout() || timeIsUp && spec.Timeout == nil
}

// proveReadOnly proves once, and records nothing.
func (r *Reconciler) proveReadOnly(ctx context.Context, p pass) (*prove.Health, error) {
	// The objects of a change that is under way may not be written yet.
	if p.want.Installed == nil || p.seen.Record.Accepted.Off() || p.seen.Record.Progress != nil {
		return nil, nil
	}
	health, err := r.examine(ctx, p)
	return new(health.WithoutHistory()), err
}

func (r *Reconciler) examine(ctx context.Context, p pass) (prove.Health, error) {
	stored := p.seen.Record
	var crds []*kube.Object
	for _, crd := range p.want.CRDs {
		if crd.Live != nil {
			crds = append(crds, crd.Live)
		}
	}
	resting := r.policy.Caller == Manager && p.state == plan.Steady && len(r.steps) == 0 && !r.provenAt.IsZero()
	spared := false
	health, err := prove.Examine(ctx, r.engine.Cluster, cmp.Or(p.plan.Awaited(), p.want.Installed), prove.Options{
		Live: p.seen.Live,
		CRDs: crds,
		Trusted: func(proof addon.Proof) bool {
			trusted := resting && time.Since(r.provenAt) < proof.Rest
			spared = spared || trusted
			return trusted
		},
		ScaledByOthers: func(ref addon.ObjectRef) bool {
			yielded := p.seen.Yielded[ref]
			return yielded != nil && drift.ReplicasDiffer(p.want.Installed.Find(ref), yielded)
		},
		Probation: !stored.Proven.Same(stored.Installed()) || len(stored.Fallbacks(p.seen.Now)) > 1,
		Explain: func(ctx context.Context, proofs []report.Proof) addon.Report {
			return r.explain(ctx, p.want.Installed.Namespace(), proofs)
		},
	})
	if err != nil || len(health.Faults) > 0 {
		r.provenAt = time.Time{}
	} else if !spared {
		r.provenAt = time.Now()
	}
	return health, err
}

// explain runs the add-on's checks. Without a snapshot the proofs' own findings stand.
func (r *Reconciler) explain(ctx context.Context, namespace string, proofs []report.Proof) addon.Report {
	if r.def.Check == nil || time.Since(r.checks.at) < checksLife {
		return r.checks.report
	}
	r.checks = checks{}
	cluster := r.engine.Cluster
	if s, err := collect.Install(ctx, cluster.Clientset().CoreV1(), cluster.Now(), namespace, r.def.CheckedCRDs); err == nil {
		s.Probes = map[string]snapshot.Probe{}
		for _, proof := range proofs {
			if proof.Verdict == addon.Passed || proof.Verdict == addon.Failed {
				s.Probes[proof.Name] = snapshot.Probe{Passed: proof.Verdict == addon.Passed, Detail: proof.Detail}
			}
		}
		r.checks = checks{r.def.Check(s), time.Now()}
	}
	return r.checks.report
}
