package doctor

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/install"
	"addonctl.dev/addonctl/doctor/internal/metrics"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// CheckVPAInstall examines an installed VPA, whoever installed it, and the metrics API that it needs.
func CheckVPAInstall(s *snapshot.Snapshot) addon.Report {
	report := install.Check(s)
	report.Merge(metrics.CheckAPI(s))
	return report
}

// CheckMetricsAPI examines the path of resource metrics, from the kubelets to the API server.
func CheckMetricsAPI(s *snapshot.Snapshot) addon.Report { return metrics.CheckAPI(s) }
