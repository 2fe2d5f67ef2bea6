// Package goal decides, without I/O, what should run: from the Addon, the record and a user's request.
package goal

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

// Request is what a pass is asked beyond following the Addon. The manager's is empty.
type Request struct {
	// Change is a user's. Only it writes the Addon's spec.
	Change *intent.Change
	// NeededBy names the add-on for whose sake Change enables this one.
	NeededBy string
	// Reason replaces the reason that the history would give.
	Reason string
	// Pause replaces the pause in force. One that stops nothing lifts it.
	Pause *record.Pause
	// Leaving names the add-ons that the same command disables.
	Leaving []string

	TakeOver, Purge, Force, Retry, NoWait bool

	// Refused is a change that the API server turned down in a dry run.
	Refused *record.Rejection
	// Abandon is why a take-over must be undone.
	Abandon *addon.Finding
}

// Stored returns what is left to ask once the Addon and the record hold the request.
func (r Request) Stored() Request {
	return Request{NoWait: r.NoWait, Refused: r.Refused}
}
