package judge

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// maxMessage is well below the API's limit for a condition's message.
const maxMessage = 2000

// ForAddon is the status that the observed Addon should have.
func (s Status) ForAddon(seen *observe.Observed) v1alpha1.AddonStatus {
	status := s.over(seen.Addon)
	status.Version, status.KubernetesVersion = s.Addon.Version, seen.Kubernetes.Settled.String()
	status.Paused = s.paused()
	if !seen.Record.FromNewerBuild() {
		status.Effective = new(s.secrets.Spec(record.Spec{}.Over(seen.Record.Accepted)).API())
	}
	return status
}

func (s Status) paused() string {
	var parts []string
	if s.Addon.Paused {
		parts = append(parts, "repair")
	}
	if s.Addon.EvictionsPaused {
		parts = append(parts, "evictions")
	}
	return strings.Join(parts, ",")
}

// ForUnobserved is the status of an Addon of which nothing else could be read.
// The pause stays in the findings, since a lost record is rebuilt from them.
func (s Status) ForUnobserved(a *v1alpha1.Addon) v1alpha1.AddonStatus {
	for _, earlier := range a.Status.Findings {
		if earlier.Code == addon.Paused || earlier.Code == addon.EvictionsPaused || earlier.Code == addon.EvictionsHeld {
			s.Add(earlier)
		}
	}
	return s.over(a)
}

func (s Status) over(a *v1alpha1.Addon) v1alpha1.AddonStatus {
	status := *a.Status.DeepCopy()
	status.ObservedGeneration, status.Phase, status.Findings = a.Generation, s.Addon.Phase, nil
	status.TakeOver = s.offer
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
		condition := metav1.Condition{Type: kind, Status: metav1.ConditionTrue, ObservedGeneration: a.Generation}
		condition.Reason, condition.Message = reason, message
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
