// Package observe reads all that a plan depends on. It writes nothing.
package observe

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/backup"
	"addonctl.dev/addonctl/lifecycle/internal/certs"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/drift"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

// World is one add-on in one cluster at one time.
type World struct {
	Def        *addon.Definition
	Now        time.Time
	Actor      string
	Request    goal.Request
	Kubernetes Kubernetes
	// Addon is nil when there is none.
	Addon *v1alpha1.Addon
	// Stored is the record as it is in the cluster, and Record the same or, if that is lost, what the release tells.
	Stored *record.Stored
	Record record.Record
	// Rebuilt says why the stored record is not trusted.
	Rebuilt string
	Goal    goal.Goal
	// Unread lists what the caller may not read. Only a report tolerates that.
	Unread []string

	// Live holds every object that should exist or that we once made, if it exists.
	Live map[addon.ObjectRef]*object.Object
	// Missing are those that should exist and do not.
	Missing          []object.ID
	NamespaceMissing bool
	// EndingNamespace is the add-on's namespace, if that is being deleted.
	EndingNamespace *object.Object
	// Revisions are those of our release, oldest first, and Head is the newest.
	Revisions []helm.Head
	Head      helm.Head
	// Damaged are the Secrets of the revisions that cannot be read.
	Damaged []*object.Object
	// Unrecorded are objects that a stored manifest names, and neither the record nor the goal.
	Unrecorded []*object.Object
	// Unserved maps each kind in the stored release that the cluster no longer serves to its new apiVersion, or to "".
	Unserved map[schema.GroupVersionKind]string
	// ReleaseSecrets are read only before the stored release is rewritten.
	ReleaseSecrets []*object.Object
	CRDs           []desired.CRD
	// Instances are users' objects by CRD, read only before they are rewritten or purged.
	Instances map[string][]*object.Object

	Certificate certs.Decision
	// Released are the goal's released objects with that certificate.
	Released []*object.Object
	// Drifts are the objects of ours that differ, and Delays how long the repair of a contested one must wait.
	Drifts map[addon.ObjectRef]*drift.Drift
	Delays map[addon.ObjectRef]time.Duration
	// Before is the rendering that a change replaces, and Failing the components that do not work in it.
	Before  *desired.Set
	Failing []string

	Verdict  adopt.Verdict
	TakeOver *TakeOver
	// AccountUsers names others' workloads by their ServiceAccount. It is read only before an account of ours goes.
	AccountUsers map[string]addon.ObjectRef
	// Unmet are the add-on's needs that nothing but its own provider can meet.
	Unmet []addon.Need
	// Dependents would stop working without the add-on.
	Dependents []addon.ObjectRef
	// PodsRemain says that an add-on that should not run still has pods.
	PodsRemain bool
}

// TakeOver is the state of a take-over.
type TakeOver struct {
	Consent *record.TakeOver
	// Backup is set while the consent is not recorded yet.
	Backup *backup.Backup
	// Old holds the objects of the old install that are still there, and not ours.
	Old map[addon.ObjectRef]*object.Object
	// Running names the old workloads that still have pods.
	Running map[addon.ObjectRef]bool
	// Records holds each old release's records that are still to be deleted, or, if it stays, to be written.
	Records map[record.OldRelease][]*object.Object
	// Endangered are users' objects that an old release may still delete. They are set with Backup.
	Endangered []*object.Object
	// Failure is set when the old install must be put back, by restoring Undo.
	Failure *addon.Finding
	Undo    []backup.Item
	Saved   []*object.Object
}

// Ours returns the live object of that name, if it is ours.
func (w *World) Ours(ref addon.ObjectRef) *object.Object {
	if live := w.Live[ref]; live != nil && desired.Ours(w.Def, live) {
		return live
	}
	return nil
}

// Current reports whether the release is the one that the goal needs.
func (w *World) Current() bool {
	return w.Goal.Set != nil && w.Head.Holds(w.Goal.Set.Digest) && len(w.Damaged) == 0
}

// Purging reports whether a purge is asked for, or was begun and has not ended.
func (w *World) Purging() bool {
	// One that died before the Addon said false does not bind a later disable.
	superseded := w.Request.Change != nil && !w.Record.Accepted.Off()
	return w.Goal.Set == nil && (w.Request.Purge || len(w.Record.Purge) > 0 && !superseded)
}

// Proven reports whether the goal has passed its proof before.
func (w *World) Proven() bool { return w.Record.Proven.Same(w.Goal.Target) }

// Due says how soon a pass has work even if nothing else happens, or is zero.
func (w *World) Due() time.Duration {
	var due time.Duration
	if !w.Certificate.Due.IsZero() {
		due = max(w.Certificate.Due.Sub(w.Now), time.Second)
	}
	if postponed := w.Record.Postponed; postponed != nil && postponed.RetryAt.After(w.Now) {
		due = min(postponed.RetryAt.Sub(w.Now), cmp.Or(due, time.Hour))
	}
	for _, delay := range w.Delays {
		if delay > 0 && (due == 0 || delay < due) {
			due = delay
		}
	}
	return due
}
