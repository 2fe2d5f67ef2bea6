package hpa

import "addonctl.dev/addonctl/addon"

// Codes are the checks that are skipped when the HPAs were not read.
var Codes = []addon.Code{
	addon.HPAAccessDenied, addon.HPAMissingRequests, addon.CustomMetricsAPIMissing, addon.MetricsAdapterMismatch,
	addon.HPAInvalid, addon.HPATargetImplausible, addon.HPASelectsForeignPods, addon.HPAAtMaximum,
}

// ScaledObjectCodes are the checks that are skipped when the ScaledObjects were not read.
var ScaledObjectCodes = []addon.Code{
	addon.ScalerMissing, addon.KEDANotRunning, addon.ScaledObjectInvalid, addon.ScaledObjectPaused, addon.ScaledObjectNotReady,
	addon.TriggerFailing,
}
