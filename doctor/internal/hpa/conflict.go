package hpa

import (
	"cmp"
	"fmt"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func nameOf(scaler *snapshot.Scaler) string { return scaler.ShortKind() + " " + scaler.Name }

// seniority orders scalers by which came first. A manifest is yet to be created, and KEDA's webhook refuses a ScaledObject beside an HPA.
func seniority(a, b *snapshot.Scaler) int {
	if a.Created.IsZero() != b.Created.IsZero() {
		return b.Created.Compare(a.Created)
	}
	return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
}

// alone checks that no other HPA or ScaledObject has the same pods. The controller stops all that do.
func (e *exam) alone() bool {
	said := e.said("AmbiguousSelector")
	if scalers := e.scalers.Of(e.target.Key); len(scalers) > 1 {
		if e.rivals[e.target.Key] == nil {
			e.rivals[e.target.Key] = slices.SortedFunc(slices.Values(scalers), seniority)
		}
		sorted := e.rivals[e.target.Key]
		first, extra := sorted[0], e.spec
		if first == e.spec {
			extra = sorted[1]
		}
		remedy := fmt.Sprintf("Keep one. Move what you need of %s into %s, which can have several metrics, and then:\n%s",
			nameOf(extra), nameOf(first), finding.Kubectl("delete", extra.Key))
		const message = "%s scales %s too. The HPA controller stops all that share pods, so nothing scales it."
		e.AddOnce(addon.HPAConflict, extra.Key, fmt.Sprintf(message, nameOf(first), e.target.Reference), remedy)
		if first == e.spec && said != "" {
			return e.fail(addon.HPAConflict, fmt.Sprintf(message, nameOf(extra), e.target.Reference), remedy)
		}
		e.BlockedBy = addon.HPAConflict
		return false
	}
	e.strangers = e.findStrangers()
	for _, other := range e.strangers {
		if scalers := e.scalers.Of(other.key); len(scalers) > 0 {
			return e.fail(addon.HPAConflict,
				fmt.Sprintf("The selector of %s also matches %s, which %s scales. The HPA controller stops all that share pods.",
					e.target.Reference, other, nameOf(scalers[0])), e.separate(e.strangers))
		}
	}
	if said != "" {
		return e.fail(addon.HPAConflict, "Another HPA has the same pods, so neither scales. "+said,
			"Keep one HPA for each workload, and give each workload labels of its own.")
	}
	return true
}
