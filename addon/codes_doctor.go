package addon

// Findings about the target of a VPA or an HPA, and the owner chain of its pods.
const (
	TargetNotFound          Code = "TargetNotFound"
	TargetNotScalable       Code = "TargetNotScalable"
	TargetHasScalableParent Code = "TargetHasScalableParent"
	TargetSelectorEmpty     Code = "TargetSelectorEmpty"
	OwnerChainBroken        Code = "OwnerChainBroken"
	ScaleAccessDenied       Code = "ScaleAccessDenied"
	NoPodsMatched           Code = "NoPodsMatched"
)

// Findings about the policies of a VPA and of its namespace.
const (
	DuplicateVPA                Code = "DuplicateVPA"
	HPAConflict                 Code = "HPAConflict"
	TooFewReplicas              Code = "TooFewReplicas"
	EvictionBlocked             Code = "EvictionBlocked"
	ContainerPolicyUnmatched    Code = "ContainerPolicyUnmatched"
	LimitRangeConflict          Code = "LimitRangeConflict"
	ResourceQuotaConflict       Code = "ResourceQuotaConflict"
	RecommendationUnschedulable Code = "RecommendationUnschedulable"
	ResizedPodInvalid           Code = "ResizedPodInvalid"
	RecommendationCapped        Code = "RecommendationCapped"
	InPlaceImpossible           Code = "InPlaceImpossible"
	RecommenderUnknown          Code = "RecommenderUnknown"
	UpdateModeInvalid           Code = "UpdateModeInvalid"
)

// Findings about an installed VPA, whoever installed it.
const (
	StaleWebhook       Code = "StaleWebhook"
	DuplicateWebhook   Code = "DuplicateWebhook"
	DuplicateInstall   Code = "DuplicateInstall"
	WebhookMissing     Code = "WebhookMissing"
	WebhookUnreachable Code = "WebhookUnreachable"
	WebhookCertInvalid Code = "WebhookCertInvalid"
	CRDOutdated        Code = "CRDOutdated"
	StoredVersionStale Code = "StoredVersionStale"
	LeaseConflict      Code = "LeaseConflict"
	ReleaseStuck       Code = "ReleaseStuck"
)
