package desire

import (
	"cmp"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// Change is what one command asks for. A zero field changes nothing.
type Change struct {
	Enabled   *bool
	Version   string
	Namespace string
	// Values are merged deeply onto the effective values. A nil among them is stored.
	Values map[string]any
	// Unset lists paths into the values, which are dropped first.
	Unset [][]string
	// Options replace those in force, each by itself.
	Options v1alpha1.Options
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
		Options:   record.OptionsOver(c.Options, stored.Options),
	}
	effective := stored.Over(kept).Values
	merged := values.Layer(c.Defaults, effective)
	if c.Whole {
		merged = nil
	}
	for _, path := range c.Unset {
		merged, _ = values.Unset(merged, path)
	}
	merged = values.Layer(merged, c.Values)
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

	// Definition is what the AddonDefinition should say, or nil. Charts are stored for it.
	Definition *v1alpha1.AddonDefinitionSpec
	Charts     []*chart.Archive
	// Adoption is set when a Helm release of someone else's is to become ours where it is.
	Adoption *Adoption
	// Revision is an earlier render to use again, if it fits the change.
	Revision *record.Target
	// These are the command's flags of the same names.
	TakeOver, Purge, Force, Retry, DryRun bool
}

// Adoption is a Helm release that is taken over where it is.
type Adoption struct {
	helm.Located
	// Head is its newest revision, and Deployed the one that runs, whose body is Revision.
	Head, Deployed helm.Head
	Revision       helm.Revision
	// Values is the Secret that gets its values. It is nil when none are carried.
	Values *kube.Object
}

// OpenTo reports whether there is a release, and it is someone else's that the add-on may take.
func (a *Adoption) OpenTo(addonName string) bool {
	return a != nil && !a.Head.Stamped() && cmp.Or(helm.MadeFor(a.Heads), addonName) == addonName
}

// Moves reports whether there is a release, and another namespace stores any of its records.
func (a *Adoption) Moves() bool { return a != nil && len(a.Strays) > 0 }
