package v1alpha1

// Severity says how much a finding matters.
type Severity string

// The severities of a finding.
const (
	// SeverityError means that it does not work.
	SeverityError Severity = "error"
	// SeverityWarning means that it works badly, or will stop.
	SeverityWarning Severity = "warning"
	// SeverityInfo means that it works, and this is worth knowing.
	SeverityInfo Severity = "info"
)

// Code names a kind of finding. Codes are stable.
type Code string

// ObjectRef names a Kubernetes object, or a Helm release with the kind "Release".
type ObjectRef struct {
	Kind string `json:"kind"`
	// +optional
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// String gives "Kind namespace/name", or "Kind name" for an object outside any namespace.
func (r ObjectRef) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// Finding is one cause, with its evidence and its cure.
type Finding struct {
	Code     Code      `json:"code"`
	Severity Severity  `json:"severity"`
	Object   ObjectRef `json:"object"`
	// Message says what is wrong, with the evidence.
	Message string `json:"message"`
	// Remedy says what to do, as a command or a patch.
	// +optional
	Remedy string `json:"remedy,omitempty"`
	// Detail is evidence that needs several lines, such as an owner chain.
	// +optional
	Detail string `json:"detail,omitempty"`
	// File is where the object is written, for a finding that is made from files.
	// +optional
	File string `json:"file,omitempty"`
	// Line is the line in that file.
	// +optional
	Line int `json:"line,omitempty"`
}
