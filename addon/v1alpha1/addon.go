package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Addon says whether one add-on is on, and with which settings. It is named after the add-on.
// Deleting it ends management and leaves the add-on running.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Enabled",type=boolean,JSONPath=".status.effective.enabled"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=".status.phase"
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=".status.version"
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].reason"
// +kubebuilder:printcolumn:name="Paused",type=string,JSONPath=".status.paused"
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=".status.conditions[?(@.type=='Ready')].message"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Addon struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec may be null, which is what server-side apply makes of one that loses its last field.
	// +optional
	// +nullable
	Spec AddonSpec `json:"spec,omitzero"`
	// Status starts at generation -1, so that tools which read it do not take a new Addon for ready.
	// +optional
	// +kubebuilder:default={observedGeneration:-1}
	Status AddonStatus `json:"status,omitzero"`
}

// AddonSpec is the user's intent. A field that is absent or null keeps its last value.
type AddonSpec struct {
	// Enabled turns the add-on on or off. Only an explicit false removes it.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// Version is "auto", which follows the cluster, or a semver constraint such as "1.5.1" or "~1.6".
	// +optional
	Version string `json:"version,omitempty"`

	// Namespace is where the add-on runs. It cannot change while the add-on is enabled.
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// Values are the chart's values. When present they replace the earlier values whole.
	// +optional
	// +kubebuilder:validation:Type=object
	// +structType=atomic
	// +kubebuilder:pruning:PreserveUnknownFields
	Values *runtime.RawExtension `json:"values,omitempty"`

	Options `json:",inline"`
}

// Phase sums an add-on up in one word.
type Phase string

// The phases of an add-on.
const (
	PhaseDisabled    Phase = "Disabled"
	PhaseProgressing Phase = "Progressing"
	PhaseReady       Phase = "Ready"
	PhaseDegraded    Phase = "Degraded"
	PhaseBlocked     Phase = "Blocked"
)

// The condition types of an Addon, as kstatus reads them.
const (
	ConditionReady       = "Ready"
	ConditionReconciling = "Reconciling"
	ConditionStalled     = "Stalled"
)

// AddonStatus is what the last pass saw.
type AddonStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Phase is Disabled, Progressing, Ready, Degraded or Blocked. Ready means proven.
	// +optional
	Phase Phase `json:"phase,omitempty"`

	// Version is the version of the add-on that is installed.
	// +optional
	Version string `json:"version,omitempty"`

	// KubernetesVersion is the version of the cluster that the add-on was fitted to.
	// +optional
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`

	// Effective is the spec in force, with the kept fields filled in.
	// +optional
	Effective *AddonSpec `json:"effective,omitempty"`

	// Paused says what a user has paused: "repair", "evictions" or "repair,evictions".
	// +optional
	Paused string `json:"paused,omitempty"`

	// TakeOver is set while someone else's install blocks the add-on, and could be taken over.
	// +optional
	TakeOver *TakeOver `json:"takeOver,omitempty"`

	// Findings say what is wrong or worth knowing, each with its remedy.
	// +optional
	// +listType=atomic
	Findings []Finding `json:"findings,omitempty"`

	// Conditions are Ready, Reconciling and Stalled.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// AddonList is a list of Addons.
//
// +kubebuilder:object:root=true
type AddonList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Addon `json:"items"`
}
