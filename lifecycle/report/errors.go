package report

import "addonctl.dev/addonctl/addon"

// InputError is a request that cannot be right. Nothing was changed.
type InputError struct {
	// Message names the cause and the cure.
	Message string
}

func (e *InputError) Error() string { return e.Message }

// FindingError is a failure that has a finding code, such as a cluster that cannot be reached.
type FindingError struct {
	Finding addon.Finding
	Cause   error
}

func (e *FindingError) Error() string { return e.Finding.Message + "; " + e.Finding.Remedy }

func (e *FindingError) Unwrap() error { return e.Cause }
