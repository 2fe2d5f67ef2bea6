// Package record keeps what must outlive the Addon, the release and the process. It is written before the change that it describes.
package record

import (
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Format is the version of the stored form.
const Format = 2

// Record is the memory of one add-on.
type Record struct {
	Format int `json:"format"`
	// Writer is the version of addonctl that wrote the record last.
	Writer string `json:"writer"`
	// Accepted is the last valid spec. Absent fields of a later spec keep these values.
	Accepted Spec `json:"accepted"`
	// Applied is what is installed, or on its way.
	Applied *Applied `json:"applied,omitempty"`
	// Proven is where a failed change goes back to.
	Proven *Target `json:"proven,omitempty"`
	// Probation lists the changes that were proven a short while ago, oldest first.
	Probation []Probation `json:"probation,omitempty"`
	// Rejected is a change of the user's that failed.
	Rejected *Rejection `json:"rejected,omitempty"`
	// Postponed is a change that failed, and that nobody asked for: a new cluster or a new addonctl demanded it.
	Postponed *Rejection `json:"postponed,omitempty"`
	// Serial counts the revisions that we made, through every uninstall. A release with a higher one is newer than the record.
	Serial int `json:"serial,omitempty"`
	// Faults say since when each fault has been seen, so that any process can tell how long it has lasted.
	Faults []FaultTimer `json:"faults,omitempty"`
	// Progress is set while a declared add-on is changed or removed.
	Progress *Progress `json:"progress,omitempty"`
	// Barrier keeps rollbacks from going behind a change that cannot be undone.
	Barrier *Barrier `json:"barrier,omitempty"`
	// Definition is the AddonDefinition that was last followed. It serves when that is deleted.
	Definition *v1alpha1.AddonDefinitionSpec `json:"definition,omitempty"`
	// Consent lists the objects of others that the user has let a declared add-on take over.
	Consent []types.UID `json:"consent,omitempty"`
	// KeptSecrets are adopted Secrets whose data differed from the chart's. Their keys are never overwritten.
	KeptSecrets []types.UID `json:"keptSecrets,omitempty"`
	// Adopted lists the objects that were there before a declared add-on took them: its Secrets, and all of an unproven change.
	Adopted []types.UID `json:"adopted,omitempty"`
	// FoundTemplates holds the digest of each pod template as a take-over found it, by the workload's UID. No repair restarts those pods.
	FoundTemplates map[types.UID]string `json:"foundTemplates,omitempty"`
	// SharedCRDs names the chart's CRDs that another add-on looks after.
	SharedCRDs []string `json:"sharedCRDs,omitempty"`
	// Sensitive are the texts among the accepted values that went into a Secret.
	Sensitive []string `json:"sensitive,omitempty"`
	// RightCRDs holds, by name, the state in which each CRD of a declared add-on last needed nothing.
	RightCRDs map[string]string `json:"rightCRDs,omitempty"`
	// Purge holds the CRDs that a purge has yet to delete.
	Purge map[string]types.UID `json:"purge,omitempty"`
	// Objects are all that we may have created, CRDs aside.
	Objects []kube.ID `json:"objects,omitempty"`
	// Pending is the Helm revision that we are writing or uninstalling.
	Pending int    `json:"pending,omitempty"`
	Pause   *Pause `json:"pause,omitempty"`
	// GateOpen says that the objects which wait for a proof may exist.
	GateOpen bool `json:"gateOpen,omitempty"`
	// Held is the failure that closed the gate again.
	Held     *addon.Finding       `json:"held,omitempty"`
	TakeOver *TakeOver            `json:"takeOver,omitempty"`
	CRDs     map[string]types.UID `json:"crds,omitempty"`
	// LostCRDs says when we noticed that someone had deleted a CRD, by its name.
	LostCRDs map[string]time.Time `json:"lostCRDs,omitempty"`
	// SavedObjects names, for a lost CRD whose objects could still be read, the backup that has them.
	SavedObjects map[string]string `json:"savedObjects,omitempty"`
}

// Target is a spec resolved against a cluster: all that rendering needs.
type Target struct {
	Spec       Spec   `json:"spec"`
	Version    string `json:"version"`
	Kubernetes string `json:"kubernetes"`
	// Digest identifies the render. It is empty before the target is rendered, and in format 1.
	Digest string `json:"digest,omitempty"`
	// Basis sums up what the user controls beside the spec: the definition, and what valuesFrom reads.
	Basis string `json:"basis,omitempty"`
	// Frozen is set for a declared add-on, whose chart may render differently each time.
	Frozen chart.Frozen `json:"frozen,omitzero"`
}

// SameChange is Same for a target that may have been rendered twice, with new random keys.
func (t *Target) SameChange(other *Target) bool {
	if t != nil && other != nil && t.Frozen.Inputs != "" {
		return reflect.DeepEqual(t.Frozen, other.Frozen)
	}
	return t.Same(other)
}

// Same reports whether two targets run the same software with the same settings, from the same render.
func (t *Target) Same(other *Target) bool {
	return t != nil && other != nil && t.Version == other.Version && t.Spec.Namespace == other.Spec.Namespace &&
		len(values.Changed(t.Spec.Values, other.Spec.Values)) == 0 &&
		(t.Digest == other.Digest || t.Digest == "" || other.Digest == "")
}

// Applied is a target with how it came about.
type Applied struct {
	Target
	Reason string `json:"reason"`
	// Since is when the change began.
	Since time.Time `json:"since,omitzero"`
	// Failures counts the earlier tries of the same change.
	Failures int `json:"failures,omitempty"`
	// AlreadyFailing names the components that did not work before the change, whose faults do not roll it back.
	AlreadyFailing []string `json:"alreadyFailing,omitempty"`
}

// Rejection is a change that failed.
type Rejection struct {
	Target
	Cause addon.Finding `json:"cause"`
	Tries int           `json:"tries,omitempty"`
	// RetryAt is zero for a change that is not tried again until it differs.
	RetryAt time.Time `json:"retryAt,omitzero"`
}

// Due reports whether it is time for another try.
func (r *Rejection) Due(now time.Time) bool { return !r.RetryAt.IsZero() && !now.Before(r.RetryAt) }

// Probation is the time in which a proven change is still taken back if its pods keep crashing.
type Probation struct {
	// Before is what was proven before the change.
	Before Target    `json:"before"`
	Until  time.Time `json:"until"`
}

// FaultTimer says since when every pass has seen a fault.
type FaultTimer struct {
	Component string        `json:"component,omitempty"`
	Proof     string        `json:"proof,omitempty"`
	Verdict   addon.Verdict `json:"verdict,omitempty"`
	Since     time.Time     `json:"since"`
	// Code is the fault's cause since CodeSince.
	Code      addon.Code `json:"code,omitempty"`
	CodeSince time.Time  `json:"codeSince"`
}

// Pause is maintenance that a user asked for.
type Pause struct {
	Repair    bool      `json:"repair,omitempty"`
	Evictions bool      `json:"evictions,omitempty"`
	By        string    `json:"by"`
	Since     time.Time `json:"since"`
}

// TakeOver is the user's consent to replace another install, and what that install consists of.
type TakeOver struct {
	Backup   string         `json:"backup"`
	Carried  map[string]any `json:"carried,omitempty"`
	Objects  []OldObject    `json:"objects"`
	Releases []OldRelease   `json:"releases,omitempty"`
	// Deadline is set when the Addon gave the consent. No command then waits, so the manager must give up in time.
	Deadline time.Time `json:"deadline,omitzero"`
	// Failure is set while the old install is being put back.
	Failure *addon.Finding `json:"failure,omitempty"`
}

// OldObject is one object of the install that is taken over. All of them are in the backup.
type OldObject struct {
	kube.ID
	UID types.UID `json:"uid"`
	// StopOrder is above zero for a workload that stops before ours starts.
	StopOrder int `json:"stopOrder,omitempty"`
	// Pods selects the workload's pods.
	Pods string `json:"pods,omitempty"`
	// Retire is set for an object that is deleted after the proof.
	Retire bool `json:"retire,omitempty"`
}

// OldRelease is a Helm release that is taken over.
type OldRelease struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Shared is set when the release also runs something else. It then stays, without what we took.
	Shared bool `json:"shared,omitempty"`
}

// Installed is the applied target, or nil.
func (r Record) Installed() *Target {
	if r.Applied == nil {
		return nil
	}
	return &r.Applied.Target
}

// Failure returns why a target was taken back, or nil.
func (r Record) Failure(target *Target) *addon.Finding {
	switch {
	case r.Postponed != nil && r.Postponed.Same(target):
		return &r.Postponed.Cause
	case r.Rejected != nil && r.Rejected.Same(target):
		return &r.Rejected.Cause
	}
	return nil
}

// Fallbacks lists, newest first, where a failed change may go back to: what is proven, and what was before each probation.
func (r Record) Fallbacks(now time.Time) []Target {
	if r.Proven == nil {
		return nil
	}
	targets := []Target{*r.Proven}
	for _, probation := range slices.Backward(r.Probation) {
		if now.Before(probation.Until) {
			targets = append(targets, probation.Before)
		}
	}
	return targets
}

// Names reports whether an object is among those that we may have created, under any apiVersion.
func (r Record) Names(ref addon.ObjectRef) bool {
	return slices.ContainsFunc(r.Objects, func(id kube.ID) bool { return id.ObjectRef == ref })
}

// RepairPaused reports whether all repair is paused.
func (r Record) RepairPaused() bool { return r.Pause != nil && r.Pause.Repair }

// EvictionsPaused reports whether the gate is closed by a user.
func (r Record) EvictionsPaused() bool { return r.Pause != nil && r.Pause.Evictions }

// Covers reports whether the user consented to our changing this object.
func (t *TakeOver) Covers(o *kube.Object) bool {
	return t != nil && slices.ContainsFunc(t.Objects, func(old OldObject) bool { return old.UID == o.GetUID() })
}

// Copy returns a record that shares nothing with this one.
func (r Record) Copy() Record {
	var out Record
	utilruntime.Must(json.Unmarshal(r.encode(), &out))
	return out
}

// Equal compares all but who wrote the records.
func (r Record) Equal(other Record) bool {
	other.Format, other.Writer = r.Format, r.Writer
	return string(r.encode()) == string(other.encode())
}

func (r Record) encode() []byte {
	raw, err := json.Marshal(r)
	utilruntime.Must(err) // Every field comes from JSON.
	return raw
}
