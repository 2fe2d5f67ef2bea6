package metricsserver

import "addonctl.dev/addonctl/addon"

// Carry reports that no tuning is carried.
func (recogniser) Carry(addon.Earlier) addon.Carried {
	return addon.Carried{Lost: []string{"all tuning of the earlier metrics-server"}}
}
