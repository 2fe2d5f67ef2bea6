package selfinstall

import (
	"context"
	"slices"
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
	result, err := i.write(ctx, engine.Direct{Name: name, Lease: leaseName, DryRun: dryRun, Deadline: deadline, Plan: i.plan})
	if err != nil || !result.Succeeded {
		return result, err
	}
	var health *prove.Health
	if !dryRun && !noWait {
		health, err = i.await(ctx, deadline)
		result.Succeeded = err == nil && len(health.Faults) == 0
	}
	state := judge.Manager(name, i.set, health)
	state.Findings = slices.Concat(state.Findings, i.warnings, i.set.Notes)
	result.Addons = append(result.Addons, state)
	return result, i.Engine.Explain(err)
}

// write pushes the image only once a dry run has shown that the install can go ahead.
func (i *Installer) write(ctx context.Context, install engine.Direct) (*report.Result, error) {
	if i.Upload == nil {
		return i.Engine.Do(ctx, install)
	}
	bounded, cancel := context.WithDeadline(ctx, install.Deadline)
	defer cancel()
	if err := i.fitNodes(bounded); err != nil {
		return nil, i.Engine.Explain(err)
	}
	trial := install
	trial.DryRun = true
	result, err := i.Engine.Do(ctx, trial)
	if err != nil {
		return nil, err
	}
	if !result.Succeeded {
		result.DryRun = install.DryRun
		return result, nil
	}
	pushed, err := i.push(bounded, install.DryRun)
	if err != nil {
		return nil, err
	}
	if !install.DryRun {
		result, err = i.Engine.Do(ctx, install)
	}
	if result != nil {
		result.Steps = slices.Insert(result.Steps, 0, pushed...)
	}
	return result, err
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
	for n, fault := range health.Faults {
		health.Faults[n].Remedy = i.remedy(fault.Finding)
	}
	return &health, nil
}

// remedy replaces those that name "update" or "enable", since the manager is no add-on.
func (i *Installer) remedy(fault addon.Finding) string {
	namespace := i.set.Namespace()
	switch fault.Code {
	case addon.ImagePullFailed:
		return "use a registry that the nodes reach; if it needs a login, name a pull Secret of " + namespace +
			": addonctl manager install --set 'imagePullSecrets[0].name=SECRET'"
	case addon.Unschedulable:
		return "add or free a node, or change its resources, nodeSelector or tolerations: addonctl manager install --set KEY=VALUE"
	case addon.CrashLoop:
		return "read the whole log: kubectl logs -n " + namespace + " deployment/addonctl-manager --previous"
	case addon.Drifted:
		return "have it made again: kubectl delete deployment addonctl-manager -n " + namespace + " && addonctl manager install"
	}
	return fault.Remedy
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
