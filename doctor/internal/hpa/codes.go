package hpa

import "addonctl.dev/addonctl/addon"

// Codes are the checks that are skipped when the HPAs were not read.
var Codes = []addon.Code{addon.HPAAccessDenied, addon.HPAMissingRequests, addon.CustomMetricsAPIMissing}
