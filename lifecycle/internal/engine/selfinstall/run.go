package selfinstall

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/judge"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

const pollInterval = 250 * time.Millisecond

// Run installs, and unless told not to, waits until the manager's pods are ready.
func (i *Installer) Run(ctx context.Context, dryRun, noWait bool, deadline time.Time) (*report.Result, error) {
	result, err := i.Engine.Do(ctx, engine.Direct{Name: name, Lease: leaseName, DryRun: dryRun, Deadline: deadline, Plan: i.plan})
	if err != nil || !result.Succeeded {
		return result, err
	}
	var health *prove.Health
	if !dryRun && !noWait {
		health, err = i.await(ctx, deadline)
		result.Succeeded = err == nil && len(health.Faults) == 0
	}
	result.Addons = append(result.Addons, judge.Manager(name, i.set, health))
	return result, i.Engine.Explain(err)
}

func (i *Installer) await(ctx context.Context, deadline time.Time) (*prove.Health, error) {
	c := i.Engine.Cluster
	var health prove.Health
	var timers []record.FaultTimer
	err := wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (done bool, err error) {
		began := c.Now()
		health, err = prove.Examine(ctx, c, i.set, prove.Options{})
		health, timers = health.Aged(prove.Timeline{Earlier: timers, Began: began, Now: c.Now()})
		return len(health.Faults) == 0 || health.Faults[0].Age == prove.Final || time.Now().After(deadline), err
	})
	if err != nil {
		return nil, err
	}
	for i, fault := range health.Faults {
		if fault.Code == addon.ImagePullFailed || fault.Code == addon.Unschedulable {
			health.Faults[i].Remedy = "run addonctl manager install again, with another --image or other values"
		}
	}
	return &health, nil
}

// Uninstall removes the manager, leaves the add-ons running, and names what nothing will now lift.
func Uninstall(ctx context.Context, e *engine.Engine, dryRun bool, deadline time.Time) (*report.Result, error) {
	removal := func(ctx context.Context) (plan.Plan, error) { return planRemoval(ctx, e.Cluster) }
	result, err := e.Do(ctx, engine.Direct{Name: name, Lease: leaseName, DryRun: dryRun, Deadline: deadline, Plan: removal})
	if err != nil || !result.Succeeded {
		return result, err
	}
	state := judge.Manager(name, nil, nil)
	catalog, err := e.LoadCatalog(ctx)
	if err != nil {
		return result, e.Explain(err)
	}
	for _, def := range catalog {
		stored, err := record.Load(ctx, e.Cluster, def.Name)
		if err != nil {
			return result, e.Explain(err)
		}
		state.Findings = append(state.Findings, remainingPauses(def, stored.Record)...)
	}
	result.Addons = append(result.Addons, state)
	return result, nil
}

func planRemoval(ctx context.Context, c *kube.Cluster) (plan.Plan, error) {
	heads, err := helm.Heads(ctx, c, helm.Name{Name: definition().Release()})
	head := helm.Last(heads)
	if head.Revision == 0 {
		return plan.Plan{}, err
	}
	objects, err := installed(ctx, c, head)
	step := report.Step{Addon: name, Action: report.Uninstall, Object: head.Release.Ref(), Reason: "the add-ons keep running"}
	return plan.Plan{Steps: []plan.Step{{Step: step, Op: plan.Uninstall{Release: head.Release, Objects: objects}}}}, err
}

func remainingPauses(def *addon.Definition, r record.Record) []addon.Finding {
	var findings []addon.Finding
	add := func(holds bool, code addon.Code, message, verb string) {
		if holds {
			findings = append(findings, addon.Finding{
				Code: code, Severity: addon.Warning, Object: desire.AddonRef(def),
				Message: message, Remedy: "addonctl " + verb + " " + shell.Quote(def.Name),
			})
		}
	}
	add(r.RepairPaused(), addon.Paused, "its repair stays paused", "resume")
	add(r.EvictionsPaused(), addon.EvictionsPaused, "its evictions stay paused", "resume")
	add(r.Held != nil, addon.EvictionsHeld,
		"its evictions stay held until a pass proves the webhook, and no manager makes one any more", "reconcile")
	return findings
}
