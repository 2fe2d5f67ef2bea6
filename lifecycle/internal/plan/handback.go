package plan

import (
	"slices"

	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/report"
)

// handBack follows a restore. It gives each release among the saved objects its CRDs back, and what was restored of it.
func (p *planner) handBack(saved []*object.Object) {
	for _, release := range helm.ReleasesIn(saved) {
		listed := slices.DeleteFunc(slices.Clone(release.Manifest), func(o *object.Object) bool {
			restored := slices.ContainsFunc(saved, func(s *object.Object) bool { return object.Ref(s) == object.Ref(o) })
			handedBack := object.Is(o, cluster.CRD) || restored && release.ServerSide
			return !handedBack
		})
		if len(listed) > 0 {
			p.add(report.Restore, release.Name.Ref(), "Helm manages its objects again", "", HandBack{release, listed})
		}
	}
}
