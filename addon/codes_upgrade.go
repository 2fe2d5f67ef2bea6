package addon

// Findings about what a cluster upgrade would break.
const (
	AddonNotReady         Code = "AddonNotReady"
	FlagRejected          Code = "FlagRejected"
	ImagePinned           Code = "ImagePinned"
	RetiredFieldUsed      Code = "RetiredFieldUsed"
	RemovedAPIInRelease   Code = "RemovedAPIInRelease"
	RemovedAPIRequested   Code = "RemovedAPIRequested"
	WebhookBlocksRequests Code = "WebhookBlocksRequests"
	APIServiceUnavailable Code = "APIServiceUnavailable"
	DrainBlocked          Code = "DrainBlocked"
)
