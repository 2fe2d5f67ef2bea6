package addon

import (
	"slices"

	"addonctl.dev/addonctl/addon/v1alpha1"
)

// The parts of a finding are those of the Addon resource, so that every report has one shape.
type (
	// Finding is one cause, with its evidence and its cure.
	Finding = v1alpha1.Finding
	// Code names a kind of finding.
	Code = v1alpha1.Code
	// Severity says how much a finding matters.
	Severity = v1alpha1.Severity
	// ObjectRef names the object of a finding or a step.
	ObjectRef = v1alpha1.ObjectRef
)

// The severities of a finding.
const (
	Error   = v1alpha1.SeverityError
	Warning = v1alpha1.SeverityWarning
	Info    = v1alpha1.SeverityInfo
)

// Skipped is a check that could not run.
type Skipped struct {
	Code Code   `json:"code"`
	Why  string `json:"why"`
}

// Report is the outcome of a set of checks.
type Report struct {
	Findings []Finding `json:"findings"`
	Skipped  []Skipped `json:"skipped"`
}

// Merge appends the findings and the skipped checks of another report.
func (r *Report) Merge(other Report) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Skipped = append(r.Skipped, other.Skipped...)
}

// HasError reports whether any of the findings has the severity error.
func HasError(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Error })
}

// BySeverity orders findings with the gravest first.
func BySeverity(a, b Finding) int {
	order := []Severity{Error, Warning, Info}
	return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
}
