package command

import (
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/report"
)

var (
	noon    = time.Date(2026, time.March, 4, 12, 0, 0, 0, time.UTC)
	webhook = addon.ObjectRef{Kind: "MutatingWebhookConfiguration", Name: "vpa-webhook"}

	savedWebhook = report.Backup{ID: "vpa-1a2b", Addon: "vpa", Time: noon, Reason: "adoption", Objects: []addon.ObjectRef{webhook}}
	drifted      = addon.Finding{
		Code: addon.Drifted, Severity: addon.Error, Object: webhook,
		Message: "the caBundle does not hold the CA that signed the serving certificate", Remedy: "addonctl reconcile vpa",
	}
	unreachable = &report.FindingError{Finding: addon.Finding{
		Code: addon.ClusterUnreachable, Severity: addon.Error, Message: "the connection was refused", Remedy: "check the server's address",
	}}
)

func readyVPA() report.Addon {
	return report.Addon{
		Name: "vpa", Enabled: true, Managed: true, Phase: v1alpha1.PhaseReady, Version: "1.6.0", Namespace: "kube-system",
		Components: []report.Component{
			{Name: "vpa-recommender", Ready: 2, Desired: 2, Image: "registry.k8s.io/autoscaling/vpa-recommender:1.6.0"},
			{Name: "vpa-updater", Ready: 1, Desired: 1, Image: "registry.k8s.io/autoscaling/vpa-updater:1.6.0"},
		},
		Proofs: []report.Proof{{Name: "webhook", Verdict: addon.Passed}, {Name: "metrics", Verdict: addon.Passed}},
	}
}

func brokenVPA() report.Addon {
	a := readyVPA()
	a.Phase, a.EvictionsHeld, a.Proofs[0].Verdict, a.CertificateExpires = v1alpha1.PhaseDegraded, true, addon.Failed, &noon
	a.Values = map[string]any{"recommender": map[string]any{"replicas": 2, "extraArgs": map[string]any{"mode": "Off"}}}
	a.Findings = []addon.Finding{
		{
			Code: addon.FieldKept, Severity: addon.Info, Object: addon.ObjectRef{Kind: "Addon", Name: "vpa"},
			Message: "spec lacks values, which are kept",
		},
		drifted,
	}
	a.Skipped = []addon.Skipped{{Code: addon.CrashLoop, Why: "you may not read logs"}}
	return a
}

func statusOf(addons ...report.Addon) *report.Status {
	return &report.Status{KubernetesVersion: "1.34.3", Addons: addons}
}

func adoption(dryRun bool) *report.Result {
	release := addon.ObjectRef{Kind: "Release", Namespace: "kube-system", Name: "addonctl-vpa"}
	return &report.Result{
		Steps: []report.Step{
			{
				Addon: "vpa", Action: report.Adopt, Object: webhook, Reason: "it has no owner",
				Diff: "@@ -1,2 +1,2 @@\n name: vpa.k8s.io\n-timeoutSeconds: 30\n+timeoutSeconds: 5\n",
			},
			{Addon: "vpa", Action: report.Install, Object: release, Reason: "1.6.0 fits Kubernetes 1.34"},
			{Addon: "vpa", Action: report.Prove, Object: webhook, Reason: "Ready needs a proof"},
		},
		Addons: []report.Addon{readyVPA()}, Backups: []string{savedWebhook.ID}, DryRun: dryRun, Succeeded: true,
	}
}

func failedHook() *report.Result {
	job := addon.ObjectRef{Kind: "Job", Namespace: "tools", Name: "web-migrate"}
	claim := addon.ObjectRef{Kind: "PersistentVolumeClaim", Namespace: "tools", Name: "web"}
	return &report.Result{
		Steps: []report.Step{
			{Addon: "web", Action: report.Keep, Object: claim, Reason: "it holds data"},
			{Addon: "web", Action: report.Hook, Object: job, Reason: "pre-upgrade"},
		},
		Addons: []report.Addon{{Name: "web", Enabled: true, Managed: true, Phase: v1alpha1.PhaseDegraded, Findings: []addon.Finding{{
			Code: addon.HookFailed, Severity: addon.Error, Object: job, Message: "the pre-upgrade hook failed",
			Detail: "migrating to schema 7\nerror: the table is locked", Remedy: "addonctl reconcile web --retry",
		}}}},
	}
}
