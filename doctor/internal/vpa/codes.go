package vpa

import "addonctl.dev/addonctl/addon"

// Codes are the checks that are skipped when the VPAs were not read.
var Codes = []addon.Code{
	addon.TargetHasScalableParent, addon.OwnerChainBroken, addon.ScaleAccessDenied, addon.NoPodsMatched, addon.DuplicateVPA,
	addon.HPAConflict, addon.TooFewReplicas, addon.EvictionBlocked, addon.ContainerPolicyUnmatched, addon.LimitRangeConflict,
	addon.ResourceQuotaConflict, addon.RecommendationUnschedulable, addon.RecommenderUnknown, addon.RecommenderAccessDenied,
	addon.UpdateModeInvalid, addon.ResizedPodInvalid, addon.RecommendationCapped, addon.InPlaceImpossible,
}
