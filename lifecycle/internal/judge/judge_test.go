package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

func TestJudge(t *testing.T) {
	const (
		ready, progressing, degraded = v1alpha1.PhaseReady, v1alpha1.PhaseProgressing, v1alpha1.PhaseDegraded
		none                         = addon.Code("")
	)
	fault := func(code addon.Code, kind prove.Kind, age prove.Age) prove.Fault {
		return prove.Fault{Finding: addon.Finding{Code: code, Severity: addon.Error, Message: "why"}, Component: "a", Kind: kind, Age: age}
	}
	health := func(faults ...prove.Fault) *prove.Health { return &prove.Health{Faults: faults} }
	rolling := func(kind prove.Kind) prove.Fault { return fault(addon.RolloutIncomplete, kind, prove.Lasting) }
	silent := fault(addon.WebhookUnreachable, prove.Consequence, prove.Lasting)
	type outcome struct {
		phase            v1alpha1.Phase
		code             addon.Code
		waiting, stalled bool
	}
	for name, c := range map[string]struct {
		state  plan.State
		stall  addon.Code
		health *prove.Health
		want   outcome
	}{
		"absent":                 {plan.Absent, none, nil, outcome{phase: v1alpha1.PhaseDisabled}},
		"pods are stopping":      {plan.Removing, none, nil, outcome{progressing, none, true, false}},
		"no proof ran":           {plan.Steady, none, nil, outcome{phase: progressing}},
		"every proof passed":     {plan.Steady, none, health(), outcome{phase: ready}},
		"a certificate rotation": {plan.Steady, none, health(rolling(prove.Surging)), outcome{ready, none, true, false}},
		"a rotation that breaks the proof": {
			plan.Steady, none, health(rolling(prove.Surging), silent), outcome{degraded, addon.WebhookUnreachable, true, false},
		},
		"a change rolls out": {plan.Proving, none, health(rolling(prove.Surging)), outcome{progressing, addon.RolloutIncomplete, true, false}},
		"it starts": {
			plan.Proving, none, health(silent, rolling(prove.Down)), outcome{progressing, addon.RolloutIncomplete, true, false},
		},
		"it is down": {plan.Steady, none, health(rolling(prove.Down)), outcome{degraded, addon.RolloutIncomplete, true, false}},
		"it keeps crashing": {
			plan.Proving, none, health(rolling(prove.Down), fault(addon.CrashLoop, prove.Diagnosed, prove.Final)),
			outcome{degraded, addon.CrashLoop, false, true},
		},
		"a change was rolled back": {plan.Steady, addon.ChangeRolledBack, health(), outcome{degraded, addon.ChangeRolledBack, false, true}},
		"the spec is invalid":      {plan.Steady, addon.InvalidSpec, health(), outcome{v1alpha1.PhaseBlocked, addon.InvalidSpec, false, true}},
		"blocked, though it works": {plan.Blocked, none, health(), outcome{v1alpha1.PhaseBlocked, none, false, true}},
	} {
		want, seen := &desire.Desired{}, &observe.Observed{PodsRemain: true}
		seen.Def, seen.Record.Applied = &addon.Definition{Name: "toy"}, &record.Applied{}
		if c.state == plan.Steady {
			seen.Record.Proven = &record.Target{}
		}
		if c.stall != none {
			want.Stall = &addon.Finding{Code: c.stall, Severity: addon.Error}
		}
		s := Judge(c.state, want, seen, plan.Plan{}, c.health)
		got := outcome{phase: s.Addon.Phase, waiting: s.Waiting != "", stalled: s.Stalled}
		for _, finding := range s.Addon.Findings {
			got.code += finding.Code
		}
		assert.Equal(t, c.want, got, name)
	}
}
