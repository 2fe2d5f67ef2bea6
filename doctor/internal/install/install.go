// Package install checks an installed VPA, whoever installed it: its webhook, CRDs, Leases and Helm release.
package install

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

type checker struct {
	*finding.Recorder
	s          *snapshot.Snapshot
	components running.Components
}

// Check examines the install.
func Check(s *snapshot.Snapshot) addon.Report {
	c := checker{finding.NewRecorder(s), s, running.Find(s)}
	extra := c.duplicateInstalls()
	c.webhooks(extra)
	c.leases(extra)
	c.crds()
	c.releases()
	return c.Report
}

// seesComponents reports whether a component of VPA would be in the snapshot, and skips the checks if not.
func (c checker) seesComponents(codes ...addon.Code) bool {
	if len(c.components.VPA()) > 0 {
		return true
	}
	if !c.s.Live {
		c.Skip("no component of VPA in the input", codes...)
		return false
	}
	return c.Knows(snapshot.KindDeployment, "", codes...)
}
