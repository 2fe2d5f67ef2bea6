package addon

// Findings about the way that manifests are written.
const (
	FieldUnknown      Code = "FieldUnknown"
	APIRemoved        Code = "APIRemoved"
	ReplicasContested Code = "ReplicasContested"
	ObjectDuplicated  Code = "ObjectDuplicated"
)
