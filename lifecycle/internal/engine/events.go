package engine

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	recordutil "k8s.io/client-go/tools/record/util"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/report"
)

var eventReasons = map[report.Action]string{
	report.Install: "Installed", report.Upgrade: "Upgraded", report.RollBack: "RolledBack", report.Uninstall: "Uninstalled",
	report.Adopt: "Adopted", report.Replace: "Replaced", report.Repair: "Repaired", report.Delete: "Deleted",
	report.Recover: "Recovered", report.Retire: "Retired", report.Migrate: "Migrated",
	report.Hook: "HookStarted", report.Keep: "Kept",
	report.Withdraw: "EvictionsWithdrawn", report.Grant: "EvictionsGranted",
}

// recordEvents records Events. One that is lost is no reason to fail.
// client-go's recorder sends in the background, and would lose those of a command that then exits.
func (e *Engine) recordEvents(ctx context.Context, about *v1alpha1.Addon, steps []plan.Step) {
	for _, step := range steps {
		reason, known := eventReasons[step.Action]
		if !known || step.Quiet || about == nil {
			continue
		}
		now := metav1.NewTime(e.Cluster.Now())
		event := &corev1.Event{
			// Events about an object outside any namespace go to the default one.
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: recordutil.GenerateEventName(about.Name, now.UnixNano())},
			InvolvedObject: corev1.ObjectReference{
				APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.Kind, Name: about.Name, UID: about.UID,
			},
			Type: corev1.EventTypeNormal, Reason: reason, Message: step.Object.String() + ": " + step.Reason,
			Source: corev1.EventSource{Component: kube.FieldManager}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
		}
		if step.Action == report.RollBack || step.Action == report.Withdraw {
			event.Type = corev1.EventTypeWarning
		}
		if e.Cluster.Create(ctx, event) != nil {
			return
		}
	}
}
