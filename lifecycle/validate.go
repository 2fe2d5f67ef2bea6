package lifecycle

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// CheckSpec says why the manager would ignore an Addon's spec on any cluster. It fetches no chart.
func CheckSpec(def *addon.Definition, spec v1alpha1.AddonSpec) error {
	decoded, err := record.SpecOf(def, spec)
	if err != nil {
		return err
	}
	return desire.CheckOffline(def, decoded.Over(record.Spec{Namespace: def.Namespace()}))
}
