package hpa

import (
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
)

// accepted checks that the API server would store a manifest.
func (e *exam) accepted() bool {
	stored := e.Snapshot.Live || !e.hpa.Created.IsZero() || len(e.hpa.Conditions) > 0
	var problems, cures []string
	for _, refusal := range e.hpa.Refusals {
		// An HPA that was stored before a rule came may stay as it is.
		if e.Snapshot.Live || refusal.Since != "" && (stored || e.Snapshot.KubernetesBefore(refusal.Since)) {
			continue
		}
		problems = append(problems, refusal.Field+" "+refusal.Problem)
		if refusal.Cure != "" {
			cures = append(cures, refusal.Cure)
		}
	}
	if len(problems) > 0 {
		return e.fail(addon.HPAInvalid, "The API server refuses this HPA: "+summary(problems)+".",
			strings.Join(slices.Concat([]string{"Correct the manifest."}, cures), "\n"))
	}
	if e.hpa.MinReplicas == 0 && !stored {
		e.zeroMinimum()
	}
	return true
}

// summary joins the first few problems, since one mistake is often made in every metric.
func summary(problems []string) string {
	const shown = 6
	if len(problems) > shown {
		problems = append(slices.Clone(problems[:shown]), "and more")
	}
	return strings.Join(problems, "; ")
}

// zeroMinimum is never an error, since a manifest does not show the feature gates of its cluster.
func (e *exam) zeroMinimum() {
	severity := addon.Info
	if e.Snapshot.KubernetesBefore("1.37") {
		severity = addon.Warning
	} else if e.Snapshot.KubernetesVersion != "" {
		return
	}
	e.Add(addon.HPAInvalid, severity, e.hpa.Key,
		"spec.minReplicas is 0, which the API server refuses before Kubernetes 1.37 unless its feature gate HPAScaleToZero is on.",
		"Where that gate is off, set minReplicas to 1, or scale to zero with a ScaledObject of KEDA's.")
}
