// Package catalog lists the add-ons that addonctl ships, and builds those that an AddonDefinition declares.
package catalog

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/keda"
	"addonctl.dev/addonctl/addon/internal/metricsserver"
	"addonctl.dev/addonctl/addon/internal/vpa"
)

// Default returns the shipped add-ons, each after those that it needs.
func Default() addon.Catalog {
	return addon.Catalog{metricsserver.Definition(), vpa.Definition(), keda.Definition()}
}
