package chart

import (
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/doctor/folder"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Input is all that a render depends on, beside what the chart looks up.
type Input struct {
	Archive            *Archive
	Namespace, Release string
	// Revision is the one that the render is for.
	Revision int
	// Upgrade is false for a first install.
	Upgrade bool
	// Kubernetes is the version to render for, such as "1.34.3".
	Kubernetes string
	// APIs are the "group/version" and "group/version/Kind" that count as served.
	APIs []string
	// Values lie over the chart's own. Null has Helm's meaning.
	Values  map[string]any
	Patches []v1alpha1.Patch
	// Extra objects join the chart's before the patches.
	Extra []*kube.Object
	// WithFiles asks for Output.Built in place of the objects. The release is then named after the chart.
	WithFiles bool
	// Overlay is built in place of a chart. No other field counts then.
	Overlay *folder.Job
}

// Output is a render. Its objects are as the chart wrote them: a namespace may be missing, and they bear no marks.
type Output struct {
	// Objects are in Helm's install order, with lists unpacked, and without CRDs and hooks.
	Objects []*kube.Object
	// CRDs come from crds/ and from the templates.
	CRDs []*kube.Object
	// Hooks are sorted as Helm runs them. Test hooks are left out.
	Hooks []Hook
	// Asked holds each API that the templates asked about, with the answer that Input.APIs gives.
	// The APIs of the chart's own crds/ are left out: they always count as served.
	Asked map[string]bool
	// UnknownKeys are the dotted keys of the values that neither a schema nor a default knows.
	UnknownKeys []string
	// Notes is the rendered NOTES.txt.
	Notes string
	// Built has each object with its file, if the Input has WithFiles or an Overlay.
	Built *folder.Built `json:",omitempty"`
}

// Event is a moment at which hooks run, by Helm's name.
type Event string

// The events.
const (
	PreInstall   Event = "pre-install"
	PostInstall  Event = "post-install"
	PreUpgrade   Event = "pre-upgrade"
	PostUpgrade  Event = "post-upgrade"
	PreRollback  Event = "pre-rollback"
	PostRollback Event = "post-rollback"
	PreDelete    Event = "pre-delete"
	PostDelete   Event = "post-delete"
)

// DeletePolicy says when a hook's object is deleted, by Helm's name.
type DeletePolicy string

// The delete policies.
const (
	BeforeCreation DeletePolicy = "before-hook-creation"
	OnSuccess      DeletePolicy = "hook-succeeded"
	OnFailure      DeletePolicy = "hook-failed"
)

// Hook is an object that is created at some events, and is no part of the release.
type Hook struct {
	Object *kube.Object
	Events []Event
	Weight int
	// DeletePolicies is never empty: Helm's default is BeforeCreation.
	DeletePolicies []DeletePolicy
}
