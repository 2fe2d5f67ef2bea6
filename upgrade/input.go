package upgrade

import (
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Input is all that Check reads.
type Input struct {
	From, To *version.Version
	// Addons are those that are enabled.
	Addons   []Enabled
	Releases []Release
	Requests []Request
	// Webhooks are the entries, anyone's, that fail closed and are called through a Service.
	Webhooks []Webhook
	// Budgets are addonctl's own.
	Budgets []policyv1.PodDisruptionBudget
	// Snapshot is what doctor sees in every namespace. It may be nil.
	Snapshot *snapshot.Snapshot
	// Skipped says what else could not be read.
	Skipped []addon.Skipped
}

// Enabled is an add-on as it runs now.
type Enabled struct {
	Definition *addon.Definition
	Constraint string
	Namespace  string
	// Version is empty when nothing is installed yet.
	Version string
	// Values are the user's, whose shape only the chart's schema knows.
	Values map[string]any
	// Paused and Unmanaged each keep the add-on from following the cluster.
	Paused, Unmanaged bool
	// Phase and Findings are those of a fresh proof.
	Phase    v1alpha1.Phase
	Findings []addon.Finding
	// Objects are users' objects of the add-on's CRDs.
	Objects []*unstructured.Unstructured
	// Images renders a built-in chart with the values, and lists the images of its pods.
	Images func(addonVersion string, kubernetes *version.Version) ([]string, error)
	// Preview takes its place for a declared add-on. It is nil where nothing could be rendered for another reason than the chart.
	Preview *Preview
}

// Preview is a declared add-on's render for the target.
type Preview struct {
	Objects []ReleaseObject
	// Images are those that it does not run now.
	Images []string
	// Failure says why there is no render.
	Failure *addon.Finding
}

// Release is the revision of a Helm release that Helm's next upgrade starts from.
type Release struct {
	Namespace, Name string
	Revision        int
	// Ours is set for the release of an enabled add-on.
	Ours    bool
	Objects []ReleaseObject
}

// ReleaseObject is one object of a release's manifest, or of its hooks.
type ReleaseObject struct {
	APIVersion, Kind, Name string
	Hook                   bool
}

// Request is a deprecated API that a client has asked for since the API server started.
type Request struct {
	APIVersion, Resource string
	// RemovedIn is the Kubernetes minor that the API server names, or empty.
	RemovedIn string
}

// Webhook is one entry of an admission webhook configuration.
type Webhook struct {
	Configuration addon.ObjectRef
	Name          string
	Service       addon.ObjectRef
	Backend       Backend
}

// Backend is what stands behind a Service.
type Backend int

// The states of a backend.
const (
	Serving Backend = iota
	NoService
	NoReadyPod
)
