package plan

import (
	"slices"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/report"
)

// handBack follows a restore. It gives each release among the saved objects its CRDs back, and what was restored of it.
func (p *planner) handBack(saved []*kube.Object) {
	for _, release := range helm.ReleasesIn(saved) {
		listed := slices.DeleteFunc(slices.Clone(release.Manifest), func(o *kube.Object) bool {
			restored := slices.ContainsFunc(saved, func(s *kube.Object) bool { return kube.Ref(s) == kube.Ref(o) })
			handedBack := kube.Is(o, kube.CRD) || restored && release.ServerSide
			return !handedBack
		})
		if len(listed) > 0 {
			p.add(report.Restore, release.Name.Ref(), "Helm manages its objects again", "", HandBack{release, listed})
		}
	}
}
