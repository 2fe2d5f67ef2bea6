package summary

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/report"
)

// maxMessage is well below the API's limit for a condition's message.
const maxMessage = 2000

// Status is the status that the world's Addon should have.
func (s Summary) Status(w *observe.World) v1alpha1.AddonStatus {
	status := s.StatusOf(w.Addon)
	if !w.Record.FromNewerBuild() {
		status.Effective = new(intent.Spec{}.Over(w.Record.Accepted).API())
	}
	if w.Kubernetes.Settled != nil {
		status.KubernetesVersion = w.Kubernetes.Settled.String()
	}
	return status
}

// Failure sums up a pass that could not end. The pause stays in the findings, since a lost record is rebuilt from them.
func Failure(a *v1alpha1.Addon, finding addon.Finding) Summary {
	s := Summary{Stalled: true, Addon: report.Addon{
		Name: a.Name, Enabled: a.Status.Version != "", Managed: true, Phase: v1alpha1.PhaseBlocked, Version: a.Status.Version,
	}}
	s.Add(finding)
	for _, earlier := range a.Status.Findings {
		if earlier.Code == addon.Paused || earlier.Code == addon.EvictionsPaused || earlier.Code == addon.EvictionsHeld {
			s.Add(earlier)
			s.Addon.EvictionsHeld = s.Addon.EvictionsHeld || earlier.Code == addon.EvictionsHeld
		}
	}
	return s
}

// StatusOf is the Addon's status with this phase and these findings.
func (s Summary) StatusOf(a *v1alpha1.Addon) v1alpha1.AddonStatus {
	status := *a.Status.DeepCopy()
	status.ObservedGeneration, status.Phase, status.Version, status.Findings = a.Generation, s.Addon.Phase, s.Addon.Version, nil
	if len(s.Addon.Findings) > 0 {
		status.Findings = s.Addon.Findings
	}
	reason, message := string(s.Addon.Phase), cmp.Or(s.Waiting, "the change is applied, and not proven yet")
	switch {
	case addon.HasError(s.Addon.Findings):
		reason, message = string(s.Addon.Findings[0].Code), s.Addon.Findings[0].Message
	case s.Addon.Phase == v1alpha1.PhaseReady:
		reason, message = "Proven", "every proof passed"
	}
	message = strings.ToValidUTF8(message[:min(len(message), maxMessage)], "")
	set := func(kind string, holds bool) {
		condition := metav1.Condition{Type: kind, Status: metav1.ConditionTrue, Reason: reason, Message: message, ObservedGeneration: a.Generation}
		if !holds {
			condition.Status = metav1.ConditionFalse
		}
		if !holds && kind != v1alpha1.ConditionReady {
			condition.Reason, condition.Message = string(s.Addon.Phase), ""
		}
		meta.SetStatusCondition(&status.Conditions, condition)
	}
	atRest := s.Addon.Phase == v1alpha1.PhaseReady || s.Addon.Phase == v1alpha1.PhaseDisabled
	set(v1alpha1.ConditionReady, s.Addon.Phase == v1alpha1.PhaseReady)
	set(v1alpha1.ConditionReconciling, !atRest && !s.Stalled)
	set(v1alpha1.ConditionStalled, s.Stalled)
	if s.Addon.Phase == v1alpha1.PhaseDisabled {
		// kstatus reads Ready=False as work in progress, and Flux would wait for ever.
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionReady)
	}
	return status
}
