package command

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func withProgress(result *report.Result) func(call, func(report.Progress)) (any, error) {
	return func(_ call, progress func(report.Progress)) (any, error) {
		for _, step := range result.Steps {
			if step.Action == report.Prove {
				progress(report.Progress{Addon: "vpa", Waiting: "the webhook does not answer yet"})
				progress(report.Progress{Addon: "vpa", Waiting: "the webhook does not answer yet"})
			}
			progress(report.Progress{Addon: "vpa", Step: &step})
		}
		return result, nil
	}
}

func mixedFleet(c call, _ func(report.Progress)) (any, error) {
	state := readyVPA()
	switch c.cluster {
	case "prod-1":
		state = brokenVPA()
	case "prod-2":
		return nil, unreachable
	}
	if c.method == "Status" {
		return statusOf(state), nil
	}
	return &report.Result{Addons: []report.Addon{state}, Succeeded: state.Phase == v1alpha1.PhaseReady}, nil
}

func TestGoldenOutput(t *testing.T) {
	export := adoption(true)
	settings := &runtime.RawExtension{Raw: []byte(`{"updater":{"extraArgs":{"mode":"Off"}}}`)}
	export.Documents = []v1alpha1.Addon{{
		Spec:   v1alpha1.AddonSpec{Enabled: new(true), Version: "1.60", Values: settings},
		Status: v1alpha1.AddonStatus{Phase: v1alpha1.PhaseReady},
	}}
	export.Documents[0].Name, export.Documents[0].ResourceVersion = "vpa", "7"
	declared := &report.Result{DryRun: true, Succeeded: true, Documents: addonsNamed("web"), Definitions: make([]v1alpha1.AddonDefinition, 2)}
	declared.Documents[0].Spec.Values = &runtime.RawExtension{Raw: []byte(`{"limits":null}`)}
	declared.Documents[0].Spec.Patches = []v1alpha1.Patch{}
	declared.Definitions[0].Name, declared.Definitions[1].Name, declared.Definitions[1].UID = "needed", "web", "1"
	declared.Definitions[1].Spec.Versions = []v1alpha1.ChartVersion{{Version: "1.10", Chart: "./web"}}
	offers := []report.Offer{{
		Name: "vpa", Summary: "Sets the requests of pods", Versions: []string{"1.5.1", "1.6.0"}, Version: "1.6.0",
		Enabled: true, Installed: "1.5.1", Images: []string{"example.com/b:1.6.0", "example.com/a:1.6.0"},
	}}
	history := []report.Revision{
		{Revision: 1, Time: noon, By: "admin", Reason: "enable", Status: "superseded", Version: "1.5.1", KubernetesVersion: "1.33.4"},
		{
			Revision: 2, Time: noon, By: "ci", Reason: "update", Status: "deployed", Version: "1.6.0", KubernetesVersion: "1.34.3",
			Changed: []string{"version", "updater.replicas"},
		},
	}
	blocked := &upgrade.Result{
		From: "1.33.4", To: "1.34", Images: []string{"example.com/a:1.6.0"}, Report: addon.Report{Findings: []addon.Finding{drifted}},
		Addons: []upgrade.Move{
			{Name: "metrics-server", Constraint: "auto", Now: "0.8.1", Then: "0.8.1"},
			{Name: "vpa", Constraint: "auto", Now: "1.5.1", Then: "1.6.0"},
		},
	}
	saved := []*unstructured.Unstructured{{Object: tree{"kind": webhook.Kind, "metadata": tree{"name": webhook.Name}}}}
	partial := &report.Result{Steps: adoption(false).Steps[1:2]}
	onlyVPA := statusOf(report.Addon{Name: "metrics-server", Phase: v1alpha1.PhaseDisabled}, readyVPA())
	neverEnabled := always(nil, usagef("vpa was never enabled"))
	broken := always(statusOf(brokenVPA()), nil)

	for name, c := range map[string]struct {
		program, line string
		answer        func(call, func(report.Progress)) (any, error)
		status        int
	}{
		"enable":             {line: "enable vpa", answer: withProgress(adoption(false))},
		"enable-again":       {line: "enable vpa", answer: always(&report.Result{Addons: []report.Addon{readyVPA()}, Succeeded: true}, nil)},
		"enable-dry-run":     {line: "enable vpa --dry-run", answer: withProgress(adoption(true))},
		"enable-print-addon": {line: "enable vpa --take-over --print-addon", answer: always(export, nil)},
		"enable-failed":      {line: "enable vpa", answer: always(&report.Result{Addons: []report.Addon{brokenVPA()}}, nil), status: ExitFailed},
		"chart-print-addon":  {line: "update web --print-addon", answer: always(declared, nil)},
		"hook-failed":        {line: "enable web", answer: always(failedHook(), nil), status: ExitFailed},
		"partial":            {line: "enable vpa", answer: always(partial, errors.New("the Lease was lost")), status: ExitFailed},
		"partial-json":       {line: "enable vpa -o json", answer: always(partial, unreachable), status: ExitFailed},
		"refused-json":       {line: "update vpa --version auto -o json", answer: neverEnabled, status: ExitUsage},
		"unreachable-yaml":   {line: "status -o yaml", answer: always(nil, fmt.Errorf("reading: %w", unreachable)), status: ExitFailed},
		"status":             {line: "status", answer: always(onlyVPA, nil)},
		"status-json":        {line: "status -o json", answer: always(statusOf(report.Addon{Name: "vpa", Phase: v1alpha1.PhaseDisabled}), nil)},
		"status-as-plugin":   {program: "bin/kubectl-addon.exe", line: "status vpa --context prod-1", answer: broken, status: ExitFailed},
		"list":               {line: "list", answer: always(offers, nil)},
		"list-images":        {line: "list --images", answer: always(offers, nil)},
		"list-mirror":        {line: "list --images --registry mirror.example.com/k8s/", answer: always(offers, nil)},
		"history":            {line: "history vpa", answer: always(history, nil)},
		"backup-list":        {line: "backup list", answer: always([]report.Backup{savedWebhook}, nil)},
		"backup-list-json":   {line: "backup list -o json", answer: always(nil, nil)},
		"backup-damaged":     {line: "backup list", answer: always([]report.Backup{damagedBackup, savedWebhook}, nil)},
		"backup-show":        {line: "backup show vpa-1a2b", answer: always(saved, nil)},
		"upgrade-check":      {line: "upgrade check --to 1.34", answer: always(blocked, nil), status: ExitFailed},
		"fleet-status":       {line: "status --all-contexts --parallel 1", answer: mixedFleet, status: ExitFailed},
		"fleet-yaml":         {line: "status --contexts prod-2 -o yaml", answer: mixedFleet, status: ExitFailed},
		"fleet-waves":        {line: "enable vpa --all-contexts --waves 1,50%,100%", answer: mixedFleet, status: ExitFailed},
		"fleet-dry-run":      {line: "reconcile --contexts dev --dry-run", answer: withProgress(adoption(true))},
		"fleet-disable":      {line: "disable vpa --contexts prod-*", status: ExitUsage},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t)
			s.answer = c.answer
			if c.program != "" {
				s.program = c.program
			}
			require.Equal(t, c.status, s.run(t.Context(), c.line), s.stderr.String())
			got := fmt.Sprintf("$ %s %s\n-- stderr\n%s-- stdout\n%s", s.program, c.line, &s.stderr, &s.stdout)
			path := filepath.Join("testdata", name+".golden")
			if *update {
				require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
			}
			want, err := os.ReadFile(path)
			require.NoError(t, err)
			require.Equal(t, string(want), got, "if the change is meant, run the test with -update")
		})
	}
}
