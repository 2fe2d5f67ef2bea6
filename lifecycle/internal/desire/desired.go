// Package desire works out what should run: from the Addon, the record and a user's request. It renders the chart.
package desire

import (
	"cmp"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire/certs"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// Mode says how much a pass may do.
type Mode int

// The modes of an add-on.
const (
	// Managed follows its Addon.
	Managed Mode = iota
	// Paused keeps what is installed. Only the gate and the certificate are looked after.
	Paused
	// Unmanaged has no Addon, and is left alone.
	Unmanaged
)

// Desired is the state that a pass works towards. It does not change once it is built.
type Desired struct {
	Def     *addon.Definition
	Request Request
	Mode    Mode
	// Write is the spec that the Addon must be given, or nil.
	Write *record.Spec

	// Accepted is the spec in force. It and the next three are what the record should hold.
	Accepted  record.Spec
	Rejected  *record.Rejection
	Postponed *record.Rejection
	Pause     *record.Pause
	// Purge asks for the CRDs to go too.
	Purge bool

	// Target and its render Set are nil when nothing should run.
	Target *record.Target
	Set    *Set
	// Installed is the render of what is installed. It is Set itself unless a change is due.
	Installed *Set
	// Before is the render that a change of a declared add-on starts from, also when a later pass carries it on.
	Before *Set
	// Adopted is the target that stands for a release which is taken over, or nil.
	Adopted *record.Target
	// Failures counts the earlier tries of the change.
	Failures int
	// Fetched is a chart that is not stored in the cluster yet, or nil.
	Fetched *chart.Archive
	// Certificate is what the certificate's Secret should hold, and Released the objects of Set that go with it.
	Certificate certs.Decision
	Released    []*kube.Object
	CRDs        []CRD

	// Blockers forbid every write.
	Blockers []addon.Finding
	// Stall says why the Addon's spec is not the one in force.
	Stall *addon.Finding
	Notes []addon.Finding

	// remembered holds the record's sensitive values, which stay hidden when no render is left.
	remembered *Set
}

// AddonRef names an Addon.
func AddonRef(def *addon.Definition) addon.ObjectRef {
	return addon.ObjectRef{Kind: "Addon", Name: def.Name}
}

// IDs lists every object that should exist, at least while the gate is open.
func (d *Desired) IDs() []kube.ID {
	if d.Set == nil {
		return nil
	}
	return d.Set.IDs()
}

// Wants reports whether an object is among the IDs. It is the same under any apiVersion.
func (d *Desired) Wants(ref addon.ObjectRef) bool {
	return d.Set != nil && (d.Set.Find(ref) != nil || d.Set.Lifetime > 0 && d.Set.SecretID().ObjectRef == ref)
}

// Changes reports whether a new revision changes an object of the release.
func (d *Desired) Changes(ref addon.ObjectRef) bool {
	before := cmp.Or(d.Before, d.Installed)
	if before == nil || before == d.Set {
		return false
	}
	after := d.Set.Find(ref)
	return after != nil && WaitsFor(after) == "" && kube.Digest(before.Find(ref)) != kube.Digest(after)
}

// Unreleased lists what should exist beside the release, whether the gate is open or not.
func (d *Desired) Unreleased() []*kube.Object {
	if d.Set.Lifetime == 0 {
		return d.Set.Gated
	}
	return append([]*kube.Object{d.Set.Secret(d.Certificate.Data)}, d.Set.Gated...)
}

// RolledBack reports whether a change that failed is kept out.
func (d *Desired) RolledBack() bool { return d.Stall != nil && d.Stall.Code == addon.ChangeRolledBack }

// Secrets hides what must not be shown of any render that the pass knows.
func (d *Desired) Secrets() Secrets { return Secrets{d.Set, d.Installed, d.Before, d.remembered} }

// Objects are live objects by name.
type Objects map[addon.ObjectRef]*kube.Object

// Ours returns the object of that name, if it exists and is the add-on's.
func (o Objects) Ours(def *addon.Definition, ref addon.ObjectRef) *kube.Object {
	if live := o[ref]; live != nil && Ours(def, live) {
		return live
	}
	return nil
}
