package summary

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
)

// lossShown is how long a deleted CRD stays in the findings: over a long weekend.
const lossShown = 7 * 24 * time.Hour

// standing lists what the record says a user should know, unless it is said already.
func standing(w *observe.World, said []addon.Finding) []addon.Finding {
	var findings []addon.Finding
	name, ref, r := shell.Quote(w.Def.Name), goal.Ref(w.Def), w.Record
	add := func(code addon.Code, severity addon.Severity, message, remedy string) {
		if !slices.ContainsFunc(said, func(f addon.Finding) bool { return f.Code == code }) {
			findings = append(findings, addon.Finding{Code: code, Severity: severity, Object: ref, Message: message, Remedy: remedy})
		}
	}
	if r.Rejected != nil && r.Applied == nil {
		cause := r.Rejected.Cause
		add(addon.TakeOverUndone, addon.Error,
			fmt.Sprintf("the take-over failed, and the old install was put back (%s, %s): %s", cause.Code, cause.Object, cause.Message),
			"cure that, and add --unset KEY for a setting that caused it, since the Addon keeps it: addonctl enable "+name+" --take-over")
	}
	switch {
	case r.Held == nil:
	case r.Held.Code == addon.DuplicateInstall:
		add(addon.EvictionsHeld, addon.Warning, "evictions are held, since "+r.Held.Message, "remove that install or take it over, then: addonctl reconcile "+name)
	default:
		add(addon.EvictionsHeld, addon.Warning, "evictions are held, since evicted pods would come back unchanged: "+r.Held.Message,
			"any pass that proves the webhook ends this: addonctl reconcile "+name)
	}
	if pause := r.Pause; pause != nil {
		by := fmt.Sprintf("by %s since %s", pause.By, pause.Since.UTC().Format(time.RFC3339))
		if pause.Repair {
			add(addon.Paused, addon.Warning, "all repair is paused, "+by, "addonctl resume "+name)
		}
		if pause.Evictions {
			add(addon.EvictionsPaused, addon.Warning, "evictions are paused, "+by, "addonctl resume "+name)
		}
	}
	if applied := r.Applied; applied != nil {
		pins := values.ImagePins(applied.Spec.Values)
		for _, key := range slices.Sorted(maps.Keys(pins)) {
			if !strings.Contains(pins[key], applied.Version) {
				add(addon.ImagePinned, addon.Info, fmt.Sprintf("%s is %s, so what runs may not be %s %s", key, pins[key], w.Def.Title, applied.Version),
					"addonctl update "+name+" --unset "+shell.Quote(key))
			}
		}
	}
	if pin := r.Accepted.Version; r.Applied != nil && pin != "" && pin != addon.AutoVersion {
		add(addon.VersionPinned, addon.Info, fmt.Sprintf("its version is pinned to %q, so it follows no cluster upgrade beyond that", pin),
			"addonctl update "+name+" --version "+addon.AutoVersion)
	}
	if w.Kubernetes.Mixed {
		add(addon.ControlPlaneMixed, addon.Info,
			"the API servers answer with different versions, so the add-on stays fitted to Kubernetes "+w.Kubernetes.Settled.String(),
			"finish the control plane's upgrade; the next pass then follows it")
	}
	for _, crd := range slices.Sorted(maps.Keys(r.LostCRDs)) {
		if at := r.LostCRDs[crd]; w.Now.Sub(at) < lossShown {
			ref = addon.ObjectRef{Kind: cluster.CRD.Kind, Name: crd}
			add(addon.CRDRecreated, addon.Warning,
				"someone deleted this CRD, and every object of it went too; that was noticed at "+at.UTC().Format(time.RFC3339),
				"apply those objects again from your own copies")
		}
	}
	return findings
}
