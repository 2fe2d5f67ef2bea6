package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// shouldWriteStatus reports whether a result belongs in the Addon's status.
func (r *Reconciler) shouldWriteStatus(p pass, health *prove.Health, wrote bool, s judge.Status) bool {
	a := p.seen.Addon
	if a == nil {
		return false
	}
	upToDate := a.Status.ObservedGeneration == a.Generation
	switch {
	case r.policy.Caller == Manager:
		// One lost probe does not change the status yet.
		return health == nil || !health.OnlyNewFailures() || !upToDate || a.Status.Phase != v1alpha1.PhaseReady
	case p.state == plan.Blocked:
		// A command that is refused says nothing about the add-on as it stands.
		return p.want.Request.Change == nil && !p.seen.Record.FromNewerBuild()
	}
	return !r.policy.NoProof || wrote || !upToDate || s.Failed()
}

func (r *Reconciler) writeStatus(ctx context.Context, p pass, s judge.Status) (pass, error) {
	written, err := r.engine.setStatus(ctx, p.seen.Addon, s.ForAddon(p.seen))
	p.seen = p.seen.WithAddon(written)
	return p, err
}

// setStatus is the one writer of an Addon's status. It writes only a change, and only onto the Addon that was seen.
func (e *Engine) setStatus(ctx context.Context, seen *v1alpha1.Addon, status v1alpha1.AddonStatus) (*v1alpha1.Addon, error) {
	if kube.Digest(status) == kube.Digest(seen.Status) {
		return seen, nil
	}
	next := seen.DeepCopy()
	next.Status = status
	if err := e.Cluster.Status().Update(ctx, next); client.IgnoreNotFound(err) != nil {
		return seen, fmt.Errorf("write the status of the Addon %s: %w", seen.Name, err)
	}
	return next, nil
}

func failureOf(def *addon.Definition, cause error) addon.Finding {
	if explained := new(report.FindingError); errors.As(cause, &explained) {
		return explained.Finding
	}
	return addon.Finding{
		Code: addon.ReconcileFailed, Severity: addon.Error, Object: desire.AddonRef(def), Message: cause.Error(),
		Remedy: "if the cause has passed, try again: addonctl reconcile " + shell.Quote(def.Name),
	}
}

// reportFailure keeps a pass that fails from leaving the phase at Ready. It needs nothing but the Addon.
func (r *Reconciler) reportFailure(ctx context.Context, cause error) {
	finding := failureOf(r.def, cause)
	switch {
	case ctx.Err() != nil, errors.As(cause, new(*report.InputError)), errors.As(cause, new(*kube.BusyError)):
		return
	case errors.As(cause, new(*report.FindingError)):
	case apierrors.IsForbidden(cause) && r.policy.Caller != Manager:
		return // One user's lack of rights says nothing of the add-on.
	case apierrors.IsForbidden(cause):
		finding = managerLacksRights(r.def, cause.Error())
	case apierrors.IsInvalid(cause), apierrors.IsBadRequest(cause):
		finding.Code = addon.ChangeRejected
	}
	// The pass has failed already, and its own error is the one to return.
	if found, _ := observe.Addon(ctx, r.engine.Cluster, r.def.Name); found != nil {
		_, _ = r.engine.setStatus(ctx, found, judge.Failure(r.def.Name, finding).ForUnobserved(found))
	}
}

// UnknownAddons reports the Addons whose names the catalogue lacks. With mark, it says so in their status.
func (e *Engine) UnknownAddons(ctx context.Context, mark bool) ([]report.Addon, error) {
	var all v1alpha1.AddonList
	if err := e.Cluster.List(ctx, &all); err != nil && !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
		return nil, err
	}
	var unknown []report.Addon
	for _, a := range all.Items {
		if e.Catalog.Find(a.Name) != nil {
			continue
		}
		// A command writes the definition just before the Addon, which may be after the catalogue was read.
		if defined, _ := kube.GetMetadata(ctx, e.Cluster, kube.Named(kube.AddonDefinition, "", a.Name)); defined != nil {
			continue
		}
		s := judge.Failure(a.Name, addon.Finding{
			Code: addon.UnknownAddon, Severity: addon.Error, Object: addon.ObjectRef{Kind: v1alpha1.Kind, Name: a.Name},
			Message: "this addonctl has no add-on of that name; " + suggest.Advice(a.Name, e.Catalog.Names(), strconv.Quote),
			Remedy: "give it an AddonDefinition, use a newer addonctl, or create it under the right name and: kubectl delete addon " +
				shell.Quote(a.Name),
		})
		s.Addon.Managed = true
		unknown = append(unknown, s.Addon)
		// One with a version is a newer addonctl's, and its status is that one's to write.
		if mark && a.Status.Version == "" {
			if _, err := e.setStatus(ctx, &a, s.ForUnobserved(&a)); err != nil {
				return nil, err
			}
		}
	}
	return unknown, nil
}

// Report proves an add-on afresh and changes nothing. What the caller may not read or prove is said, and is no failure.
func (e *Engine) Report(ctx context.Context, def *addon.Definition) (report.Addon, error) {
	r := e.NewReconciler(def, Policy{Caller: Viewer, NoProof: true})
	r.reader.Renderer.Fetch = nil
	p, err := r.observe(ctx, desire.Request{}, nil)
	if err != nil && !def.BuiltIn() && !unavailable(err) && ctx.Err() == nil {
		return judge.Failure(def.Name, failureOf(def, e.Explain(err))).Addon, nil // One chart hides no other add-on's status.
	}
	if err != nil {
		return report.Addon{}, err
	}
	health, err := r.proveReadOnly(ctx, p)
	if err != nil {
		return report.Addon{}, err
	}
	var checked addon.Report
	if health != nil && !slices.ContainsFunc(health.Faults, func(f prove.Fault) bool { return f.Proof == "" }) {
		checked = r.explain(ctx, p.want.Installed.Namespace(), health.Proofs)
	}
	running, err := e.othersRunning(ctx, p)
	if err != nil {
		return report.Addon{}, err
	}
	others := slices.Concat(e.managerFindings(ctx, p.seen.Addon), checked.Findings, p.plan.Refusals, running)
	state := judge.Report(p.state, p.want, p.seen, p.plan, health, others).Addon
	state.Skipped = slices.Concat(checked.Skipped, state.Skipped)
	return state, nil
}

// othersRunning says whose install runs in place of an add-on that is disabled. A caller who may not look is told nothing.
func (e *Engine) othersRunning(ctx context.Context, p pass) ([]addon.Finding, error) {
	if p.state != plan.Absent {
		return nil, nil
	}
	inventory, err := adopt.Discover(ctx, e.Cluster, p.want.Def)
	if apierrors.IsForbidden(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return inventory.Running(), nil
}

// managerFindings are what only the manager knows: what it may not do. They end with the manager.
func (e *Engine) managerFindings(ctx context.Context, a *v1alpha1.Addon) []addon.Finding {
	if a == nil {
		return nil
	}
	findings := slices.DeleteFunc(slices.Clone(a.Status.Findings), func(f addon.Finding) bool { return !isLackOfRights(f) })
	if len(findings) > 0 {
		if leader, err := kube.Leader(ctx, e.Cluster); leader == "" && err == nil {
			return nil
		}
	}
	return findings
}

// Record reads an add-on's record, or rebuilds it from what runs. It changes nothing.
func (e *Engine) Record(ctx context.Context, def *addon.Definition) (record.Record, error) {
	return e.NewReconciler(def, Policy{Caller: Viewer}).reader.ReadRecord(ctx)
}
