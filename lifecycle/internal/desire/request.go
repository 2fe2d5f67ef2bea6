package desire

import "addonctl.dev/addonctl/lifecycle/internal/store/record"

// Request is what a user asks of a pass, beyond following the Addon. The manager's is empty.
type Request struct {
	// Change is the only thing that writes the Addon's spec.
	Change *Change
	// NeededBy names the add-on for whose sake Change enables this one.
	NeededBy string
	// Reason replaces the reason that the history would give.
	Reason string
	// Pause replaces the pause in force. One that stops nothing lifts it.
	Pause *record.Pause
	// Leaving names the add-ons that the same command disables.
	Leaving []string

	// These are the command's flags of the same names.
	TakeOver, Purge, Force, Retry bool
}
