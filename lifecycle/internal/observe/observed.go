// Package observe reads all that a plan depends on. It writes nothing.
//
// It reads in two rounds. ReadOwn reads what addonctl has stored and made, from which the desired state follows.
// Observe then reads how the cluster differs from that state.
package observe

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// Own is what addonctl has stored and made for one add-on.
type Own struct {
	Def *addon.Definition
	// Now is the API server's time.
	Now        time.Time
	Kubernetes Kubernetes
	// Addon is nil when there is none.
	Addon *v1alpha1.Addon
	// Stored is the record as it is in the cluster. Record is the same, or else what was rebuilt in its place.
	Stored record.Stored
	Record record.Record
	// Rebuilt says why the stored record is not trusted.
	Rebuilt string
	// Revisions are those of our release, oldest first.
	Revisions []helm.Head
	// Live holds every object that we made or want, if it exists.
	Live desire.Objects
	// Unread lists what the caller may not read.
	Unread []string

	// home is the namespace of our release, and ownsRelease says that every object marked as that release's is ours.
	home        string
	ownsRelease bool
	// inventory and carried are set for a take-over.
	inventory *adopt.Inventory
	carried   addon.Carried
}

// Observed is one add-on in one cluster at one time. It does not change once it is built.
type Observed struct {
	Own
	// Namespace is the add-on's. It is read only for one that is not kube-system.
	Namespace Namespace
	Release   Release
	// Missing are the objects that should exist and do not.
	Missing []kube.ID
	// Drifts are the objects of ours that differ.
	Drifts map[addon.ObjectRef]Drift
	// Instances are users' objects by CRD. They are read only before they are rewritten, purged or let go.
	Instances map[string][]*kube.Object
	// Asleep are the workloads that the add-on has scaled to zero. They are read only when it, or the objects that name them, go.
	Asleep []Asleep
	// Failing names the components that did not work before a change.
	Failing []string
	// PodsRemain says that an add-on that should not run still has pods.
	PodsRemain bool

	// Others is all that is not ours and is in the way.
	Others   adopt.Classification
	TakeOver *TakeOver
	// Unmet are the add-on's needs that nothing but its own provider can meet.
	Unmet []addon.Need
	// Dependents would stop working without the add-on.
	Dependents []addon.ObjectRef
	// AccountUsers names others' workloads by their ServiceAccount. It is read only before an account of ours goes.
	AccountUsers map[string]addon.ObjectRef
	// Yielded holds each wanted object that takes some of its fields from the live one.
	Yielded desire.Objects

	// The rest is set only for a declared add-on.

	// Definition is the live AddonDefinition, and Unstored are the charts that the cluster lacks. Both are read only for a write.
	Definition *kube.Object
	Unstored   []*chart.Archive
	// ValuesSecret is the live one of the name that a release's values are put under.
	ValuesSecret *kube.Object
	// Consent lists others' objects that the user lets the add-on take over.
	Consent []types.UID
	// Hooks are the live objects with the names of the hooks, and HookLogs the end of the log of each that has failed.
	Hooks    desire.Objects
	HookLogs map[addon.ObjectRef]string
	// Relaxed are our webhook configurations as they must be for a hook's pod to be created, while their own pods are down.
	Relaxed []*kube.Object
	// StuckPods keep a StatefulSet from rolling on: they come from a template that has since been replaced, and never got ready.
	StuckPods []*kube.Object
	// UnmetNeeds forbid a change.
	UnmetNeeds []addon.Finding
}

// Namespace is the state of the namespace that an add-on runs in. The zero Namespace is there.
type Namespace struct {
	Missing bool
	// Live is nil for kube-system, unless its labels matter.
	Live *kube.Object
	// Terminating is the namespace, if it is being deleted.
	Terminating *kube.Object
}

// Release is what our Helm release holds.
type Release struct {
	// Head is the newest revision.
	Head helm.Head
	// Current says that it holds the desired render.
	Current bool
	// Damaged are the Secrets of the revisions that cannot be read.
	Damaged []*kube.Object
	// Unrecorded are live objects that a stored manifest names, and neither the record nor the desired render.
	Unrecorded []*kube.Object
	// Unserved maps each stored kind that the cluster no longer serves to its new apiVersion, or to "".
	Unserved map[schema.GroupVersionKind]string
	// Secrets are read only before the stored manifests are rewritten.
	Secrets []*kube.Object
}

// Drift is how an object of ours differs.
type Drift struct {
	*drift.Drift
	// Delay is how long its repair must wait, since another writer keeps changing it back.
	Delay time.Duration
}

// TakeOver is what is left of an install that is taken over.
type TakeOver struct {
	Consent *record.TakeOver
	// Backup is set while the consent is not recorded yet.
	Backup *backup.Backup
	// Endangered are users' objects that an old release may still delete. They are set with Backup.
	Endangered []*kube.Object
	// Old holds the objects of the old install that are still there, and not ours.
	Old desire.Objects
	// Running names the old workloads that still have pods.
	Running map[addon.ObjectRef]bool
	// Records holds each old release's records that are still to be deleted, or, if it stays, to be written.
	Records map[record.OldRelease][]*kube.Object
	// Handover is set while an API moves by way of a stand-in.
	Handover *Handover
	// Undo is set when the old install must be put back.
	Undo *Undo
}

// Undo is what it takes to put an old install back.
type Undo struct {
	// Saved is all that the backup holds, and Missing the part that the cluster lacks.
	Saved   []*kube.Object
	Missing []backup.Item
}

// Ours returns the live object of that name, if it is ours.
func (o *Own) Ours(ref addon.ObjectRef) *kube.Object {
	live := o.Live.Ours(o.Def, ref)
	if live == nil || o.Def.BuiltIn() {
		return live
	}
	// Anyone's release may have the name of a declared add-on.
	owner, released := helm.Owner(live)
	if released && (owner.Namespace != o.home || !o.ownsRelease && live.GetLabels()[addon.AddonLabel] != o.Def.Name) {
		return nil
	}
	return live
}

// ToWrite returns a wanted object with the live values of the fields that are left to others.
func (o *Observed) ToWrite(want *kube.Object) *kube.Object {
	return cmp.Or(o.Yielded[kube.Ref(want)], want)
}

// Undoing reports whether a take-over is being undone.
func (o *Observed) Undoing() bool { return o.TakeOver != nil && o.TakeOver.Undo != nil }

// WithRecord is the same observation after the record was saved.
func (o Observed) WithRecord(saved record.Stored) *Observed {
	o.Stored, o.Record, o.Rebuilt = saved, saved.Record, ""
	return &o
}

// WithAddon is the same observation after the Addon was written.
func (o Observed) WithAddon(written *v1alpha1.Addon) *Observed {
	o.Addon = written
	return &o
}
