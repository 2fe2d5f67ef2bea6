package selfinstall

import (
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/pass"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

const pollInterval = 250 * time.Millisecond

// Run installs, and unless told not to, waits until the manager's pods are ready.
func (i *Installer) Run(ctx context.Context, dryRun, noWait bool, deadline time.Time) (*report.Result, error) {
	result, err := i.Env.Do(ctx, pass.Direct{Name: name, Lease: leaseName, DryRun: dryRun, Deadline: deadline, Plan: i.plan})
	if err != nil || !result.Succeeded {
		return result, err
	}
	state := report.Addon{
		Name: name, Enabled: true, Managed: true, Phase: v1alpha1.PhaseProgressing, Version: build.Version, Namespace: i.set.Namespace(),
		Values: i.set.Chart.Values, Components: []report.Component{}, Findings: []addon.Finding{},
	}
	if !dryRun && !noWait {
		err = i.await(ctx, &state, deadline)
		result.Succeeded = state.Phase == v1alpha1.PhaseReady
	}
	result.Addons = append(result.Addons, state)
	return result, i.Env.Explain(err, false)
}

func (i *Installer) await(ctx context.Context, state *report.Addon, deadline time.Time) error {
	var sightings []record.Sighting
	for {
		began := i.Env.Cluster.Now()
		health, err := prove.Examine(ctx, i.Env.Cluster, i.set, prove.Options{})
		if err != nil {
			return err
		}
		health, sightings = health.Aged(prove.Timeline{Earlier: sightings, Began: began, Now: i.Env.Cluster.Now()})
		state.Components = health.Components
		if len(health.Faults) == 0 {
			state.Phase = v1alpha1.PhaseReady
			return nil
		}
		if fault := health.Faults[0]; fault.Age == prove.Final || time.Now().After(deadline) {
			if fault.Code == addon.ImagePullFailed || fault.Code == addon.Unschedulable {
				fault.Remedy = "run addonctl manager install again, with another --image or other values"
			}
			state.Phase, state.Findings = v1alpha1.PhaseDegraded, []addon.Finding{fault.Finding}
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// Uninstall removes the manager, leaves the add-ons running, and names what nothing will now lift.
func Uninstall(ctx context.Context, env *pass.Env, dryRun bool, deadline time.Time) (*report.Result, error) {
	result, err := env.Do(ctx, pass.Direct{Name: name, Lease: leaseName, DryRun: dryRun, Deadline: deadline, Plan: func(ctx context.Context) (p plan.Plan, err error) {
		head, err := helm.Latest(ctx, env.Cluster, helm.Name{Name: definition().Release()})
		if err != nil {
			return p, err
		}
		objects, err := installed(ctx, env.Cluster, head)
		if head.Revision > 0 {
			p.Steps = []plan.Step{{
				Step: report.Step{Addon: name, Action: report.Uninstall, Object: head.Release.Ref(), Reason: "the add-ons keep running"},
				Op:   plan.Uninstall{Release: head.Release, Objects: objects},
			}}
		}
		return p, err
	}})
	if err != nil || !result.Succeeded {
		return result, err
	}
	state := report.Addon{Name: name, Phase: v1alpha1.PhaseDisabled, Values: map[string]any{}, Components: []report.Component{}, Findings: []addon.Finding{}}
	for _, def := range env.Catalog {
		stored, err := record.Load(ctx, env.Cluster, def.Name)
		if err != nil {
			return result, env.Explain(err, false)
		}
		state.Findings = slices.Concat(state.Findings, leftStanding(def, stored.Record))
	}
	result.Addons = append(result.Addons, state)
	return result, nil
}

func leftStanding(def *addon.Definition, r record.Record) []addon.Finding {
	var findings []addon.Finding
	add := func(holds bool, code addon.Code, message, verb string) {
		if holds {
			findings = append(findings, addon.Finding{
				Code: code, Severity: addon.Warning, Object: goal.Ref(def), Message: message, Remedy: "addonctl " + verb + " " + shell.Quote(def.Name),
			})
		}
	}
	add(r.RepairPaused(), addon.Paused, "its repair stays paused", "resume")
	add(r.EvictionsPaused(), addon.EvictionsPaused, "its evictions stay paused", "resume")
	add(r.Held != nil, addon.EvictionsHeld, "its evictions stay held until a pass proves the webhook, and no manager makes one any more", "reconcile")
	return findings
}
