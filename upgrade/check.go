package upgrade

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
)

// Result is what a cluster upgrade would change or break. No list in it is nil.
type Result struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Addons []Move `json:"addons"`
	// Images are those that the add-ons will pull, and do not run now.
	Images []string `json:"images"`
	addon.Report
}

// Move is the version of one add-on before and after the upgrade.
type Move struct {
	Name       string `json:"name"`
	Constraint string `json:"constraint"`
	// Now is empty when nothing is installed yet.
	Now string `json:"now"`
	// Then is Now when no version can be chosen. A finding says why.
	Then string `json:"then"`
}

// Blocked reports whether something must be put right before the upgrade.
func (r *Result) Blocked() bool { return addon.HasError(r.Findings) }

// ValidateTarget refuses a version that no upgrade of the cluster leads to. One of the same minor is a patch upgrade.
func ValidateTarget(from, to *version.Version) error {
	if to.Major() != from.Major() || to.Minor() < from.Minor() {
		return fmt.Errorf("the cluster runs Kubernetes %s, and %s is no upgrade of that; name a later minor, such as %d.%d",
			from, to, from.Major(), from.Minor()+1)
	}
	return nil
}

// Check says what an upgrade to in.To would change or break. Findings come worst first.
func Check(in Input) *Result {
	result := &Result{
		From: in.From.String(), To: in.To.String(), Addons: []Move{}, Images: []string{},
		Report: addon.Report{Findings: []addon.Finding{}, Skipped: append([]addon.Skipped{}, in.Skipped...)},
	}
	for _, a := range in.Addons {
		result.checkAddon(a, in.From, in.To)
	}
	slices.Sort(result.Images)
	result.Images = slices.Compact(result.Images)

	result.checkReleases(in.Releases, in.From, in.To)
	result.add(removedButRequested(in.Requests, in.To)...)
	result.checkBudgets(in.Budgets, in.Addons)
	result.checkHealth(in.Snapshot, in.Webhooks)

	slices.SortStableFunc(result.Findings, func(a, b addon.Finding) int {
		return cmp.Or(
			addon.BySeverity(a, b),
			cmp.Compare(a.Code, b.Code),
			cmp.Compare(a.Object.String(), b.Object.String()),
			cmp.Compare(a.Message, b.Message),
		)
	})
	return result
}

func (r *Result) add(findings ...addon.Finding) { r.Findings = append(r.Findings, findings...) }
