package doctor

import (
	"maps"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/vpa"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Preview is what a VPA would do after a change.
type Preview struct {
	// Findings are its own, after the one on another object that keeps it from working.
	Findings []addon.Finding
	Pods     []Fate
}

// Fate is what the updater does to one pod.
type Fate = vpa.Fate

// Previews examines VPAs as if each replaced the one of its name. The snapshot is not changed.
func Previews(s *snapshot.Snapshot, changed []*snapshot.VPA) []Preview {
	trial := *s
	trial.VPAs = maps.Clone(s.VPAs)
	for _, v := range changed {
		trial.VPAs[v.Key] = v
	}
	x := begin(&trial)
	checker := vpa.New(x.Context)
	previews := make([]Preview, len(changed))
	for i, v := range changed {
		before := len(x.Findings)
		exam := checker.Check(v)
		var findings []addon.Finding
		if exam.BlockedBy != "" {
			blocks := func(f addon.Finding) bool {
				return f.Code == exam.BlockedBy && f.Object.Kind != snapshot.KindVPA.Name()
			}
			if at := slices.IndexFunc(x.Findings[:before], blocks); at >= 0 {
				blocker := x.Findings[at]
				blocker.Severity = addon.Error
				findings = append(findings, blocker)
			}
		}
		previews[i] = Preview{Findings: append(findings, x.Findings[before:]...), Pods: exam.Fates()}
	}
	return previews
}
