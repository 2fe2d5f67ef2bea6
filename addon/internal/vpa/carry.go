package vpa

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/check/recognise"
)

// Carry keeps a VPA that only recommended from starting to evict.
func (recogniser) Carry(earlier addon.Earlier) addon.Carried {
	carried := addon.Carried{Values: map[string]any{}}
	if earlier.Workloads[recognise.Updater] == nil {
		carried.Values["updater"] = map[string]any{"enabled": false}
	}
	return carried
}
