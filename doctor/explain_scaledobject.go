package doctor

import (
	"fmt"
	"slices"
	"time"

	"addonctl.dev/addonctl/doctor/snapshot"
)

func explainScaledObject(s *snapshot.Snapshot, object *snapshot.ScaledObject) Explanation {
	hpa := s.Scalers().MadeFrom(object.Key)
	if hpa == nil {
		hpa = &snapshot.HPA{Scaler: object.Scaler}
	}
	explanation := explainHPA(hpa)
	explanation.Target = object.Target.String()
	explanation.Replicas = fmt.Sprintf("between %d and %d", object.MinReplicas, object.MaxReplicas)
	// The HPA's count is out of date at zero, where the HPA is off.
	if w := s.Workloads[object.Target.Key(object.Namespace)]; w != nil && w.Replicas != nil {
		explanation.Replicas = fmt.Sprintf("%d, %s", *w.Replicas, explanation.Replicas)
	} else if hpa.Kind == snapshot.KindHPA {
		explanation.Replicas = fmt.Sprintf("%d, %s", hpa.CurrentReplicas, explanation.Replicas)
	}
	if next := whileInactive(object, s.Now()); next != "" {
		explanation.Next = next
	}
	return explanation
}

// whileInactive says what KEDA does while no trigger is active. It is empty while one is.
func whileInactive(object *snapshot.ScaledObject, now time.Time) string {
	condition, inactive := object.Conditions.Find("Active", false)
	rest := object.MinReplicas
	if object.IdleReplicas != nil {
		rest = *object.IdleReplicas
	}
	switch {
	case !inactive:
		return ""
	case condition.Reason == "ScalerCooldown":
		cooldown, when := time.Duration(object.CooldownSeconds)*time.Second, "once its cooldown has passed"
		if left := object.LastActive.Add(cooldown).Sub(now); !object.LastActive.IsZero() && left > 0 {
			when = fmt.Sprintf("in %s, when the cooldownPeriod of %s ends", left.Round(time.Second), cooldown)
		}
		return fmt.Sprintf("No trigger is active. KEDA scales to %d %s. Until then the HPA sets the replicas.", rest, when)
	case rest == 0 && slices.ContainsFunc(object.Triggers, func(t snapshot.Trigger) bool { return !t.OnResource() }):
		return "No trigger is active, so KEDA keeps the target at zero, where the HPA is off and shows no value. " +
			"KEDA wakes it once a trigger passes its activation threshold, whatever the trigger's target."
	}
	return "No trigger is active. The HPA sets the replicas, and KEDA's cooldownPeriod matters only on the way to zero."
}
