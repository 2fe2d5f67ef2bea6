package summary

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
)

// maxMessage is well below the API's limit for a condition's message.
const maxMessage = 2000

// Status is the status that the world's Addon should have.
func (s Summary) Status(w *observe.World) v1alpha1.AddonStatus {
	effective := intent.Spec{}.Over(w.Record.Accepted).API()
	status := v1alpha1.AddonStatus{
		ObservedGeneration: w.Addon.Generation, Phase: s.Addon.Phase, Version: s.Addon.Version,
		Effective: &effective, Conditions: slices.Clone(w.Addon.Status.Conditions),
	}
	if w.Kubernetes.Settled != nil {
		status.KubernetesVersion = w.Kubernetes.Settled.String()
	}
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
		condition := metav1.Condition{Type: kind, Status: metav1.ConditionTrue, Reason: reason, Message: message, ObservedGeneration: w.Addon.Generation}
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
