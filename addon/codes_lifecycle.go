package addon

// Findings about the cluster and the caller's access to it.
const (
	ClusterUnreachable Code = "ClusterUnreachable"
	PermissionDenied   Code = "PermissionDenied"
	ManagerLacksRights Code = "ManagerLacksRights"
	KubernetesTooOld   Code = "KubernetesTooOld"
	ControlPlaneMixed  Code = "ControlPlaneMixed"
	AddonctlTooOld     Code = "AddonctlTooOld"
	ManagerOutdated    Code = "ManagerOutdated"
)

// Findings about the intent.
const (
	InvalidSpec      Code = "InvalidSpec"
	UnknownAddon     Code = "UnknownAddon"
	FieldKept        Code = "FieldKept"
	GitOpsTracked    Code = "GitOpsTracked"
	Unmanaged        Code = "Unmanaged"
	Paused           Code = "Paused"
	EvictionsPaused  Code = "EvictionsPaused"
	StillNeeded      Code = "StillNeeded"
	VersionUntested  Code = "VersionUntested"
	PinUnsupported   Code = "PinUnsupported"
	ChangeRejected   Code = "ChangeRejected"
	ChangeRolledBack Code = "ChangeRolledBack"
	ChangePending    Code = "ChangePending"
	VersionPinned    Code = "VersionPinned"
	ReconcileFailed  Code = "ReconcileFailed"
)

// Findings about what else is in the cluster.
const (
	TakeOverNeeded    Code = "TakeOverNeeded"
	OtherInstall      Code = "OtherInstall"
	HelmReleaseActive Code = "HelmReleaseActive"
	APIInterrupted    Code = "APIInterrupted"
	ProviderManaged   Code = "ProviderManaged"
	NameTaken         Code = "NameTaken"
	SettingNotCarried Code = "SettingNotCarried"
	LeftRunning       Code = "LeftRunning"
	TakeOverUndone    Code = "TakeOverUndone"
	GateBypassed      Code = "GateBypassed"
	CRDRecreated      Code = "CRDRecreated"
	Drifted           Code = "Drifted"
	FieldContested    Code = "FieldContested"
)

// Findings about what addonctl stores and deletes.
const (
	RecordRebuilt     Code = "RecordRebuilt"
	BackupDamaged     Code = "BackupDamaged"
	RestoreIncomplete Code = "RestoreIncomplete"
	DeletionHeld      Code = "DeletionHeld"
)

// Findings about the pods and the proofs of an add-on.
const (
	RolloutIncomplete   Code = "RolloutIncomplete"
	Unschedulable       Code = "Unschedulable"
	ImagePullFailed     Code = "ImagePullFailed"
	CrashLoop           Code = "CrashLoop"
	PodRejected         Code = "PodRejected"
	StatusLeaseStale    Code = "StatusLeaseStale"
	CertificateInvalid  Code = "CertificateInvalid"
	CertificateExpiring Code = "CertificateExpiring"
	ProofSkipped        Code = "ProofSkipped"
	ProofInconclusive   Code = "ProofInconclusive"
	EvictionsHeld       Code = "EvictionsHeld"
)

// Findings about add-ons that an AddonDefinition declares.
const (
	InvalidDefinition Code = "InvalidDefinition"
	ChartUnavailable  Code = "ChartUnavailable"
	NoVersionFits     Code = "NoVersionFits"
	ValuesMissing     Code = "ValuesMissing"
	UnknownValue      Code = "UnknownValue"
	NeedUnmet         Code = "NeedUnmet"
	HookFailed        Code = "HookFailed"
	RollbackUnsafe    Code = "RollbackUnsafe"
	ObjectKept        Code = "ObjectKept"
	WebhookNotReady   Code = "WebhookNotReady"
	ProofFailed       Code = "ProofFailed"
	NoProof           Code = "NoProof"
)
