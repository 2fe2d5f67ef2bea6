package desire

import (
	"cmp"

	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// Change is what one command asks for. A zero field changes nothing.
type Change struct {
	Enabled   *bool
	Version   string
	Namespace string
	// Values are merged deeply onto the effective values.
	Values map[string]any
	// Unset lists paths into the values, which are dropped first.
	Unset [][]string
	// Whole makes Values replace the effective values, as a rollback does.
	Whole bool
	// Defaults are values that only count where nothing else is set, such as the tuning of an install that is taken over.
	Defaults map[string]any
}

// Apply returns the spec to store. It touches only the fields that the change is about.
func (c Change) Apply(stored, kept record.Spec) record.Spec {
	out := record.Spec{
		Enabled:   cmp.Or(c.Enabled, stored.Enabled),
		Version:   cmp.Or(c.Version, stored.Version),
		Namespace: cmp.Or(c.Namespace, stored.Namespace),
		Values:    stored.Values,
	}
	effective := stored.Over(kept).Values
	merged := values.Merge(c.Defaults, effective)
	if c.Whole {
		merged = nil
	}
	for _, path := range c.Unset {
		merged, _ = values.Unset(merged, path)
	}
	merged = values.Normalize(values.Merge(merged, c.Values))
	if len(values.Changed(effective, merged)) > 0 || len(c.Values) > 0 && len(merged) > 0 {
		out.Values = merged
	}
	return out
}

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
