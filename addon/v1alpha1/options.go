package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Options are the settings of an Addon beside its values. An absent one keeps its last value; an empty list or map clears it.
type Options struct {
	// ValuesFrom reads values from the add-on's namespace. They lie under spec.values, and a later entry wins.
	// +optional
	// +listType=atomic
	ValuesFrom []ValuesSource `json:"valuesFrom,omitzero"`
	// Patches change the rendered objects and hooks, as Kustomize does.
	// +optional
	// +listType=atomic
	Patches []Patch `json:"patches,omitzero"`
	// Ignore names the fields that repair leaves alone.
	// +optional
	// +listType=atomic
	Ignore []Ignore `json:"ignore,omitzero"`
	// Timeout is how long a change may take before it counts as failed. The default is 5 minutes.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^([0-9]{1,6}(\.[0-9]+)?(ms|s|m|h))+$`
	Timeout *metav1.Duration `json:"timeout,omitempty"`
	// Retries is how often a failed change is tried again, with back-off. The default is 0, and -1 means for ever.
	// +optional
	// +kubebuilder:validation:Minimum=-1
	Retries *int32 `json:"retries,omitempty"`
	// NamespaceLabels are set on the add-on's namespace.
	// +optional
	// +mapType=atomic
	NamespaceLabels map[string]string `json:"namespaceLabels,omitzero"`
	// ExtraObjects are part of the release, and are applied after its CRDs.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:items:XPreserveUnknownFields
	ExtraObjects []runtime.RawExtension `json:"extraObjects,omitzero"`
}

// ValuesSource is one key of a Secret or of a ConfigMap.
// +kubebuilder:validation:XValidation:rule="has(self.secret) != has(self.configMap)",message="name either a secret or a configMap"
type ValuesSource struct {
	// Secret names a Secret.
	// +optional
	Secret string `json:"secret,omitempty"`
	// ConfigMap names a ConfigMap.
	// +optional
	ConfigMap string `json:"configMap,omitempty"`
	// Key is values.yaml by default.
	// +optional
	Key string `json:"key,omitempty"`
	// TargetPath makes the key's content the text of one value, such as auth.password. Without it the content is YAML.
	// +optional
	TargetPath string `json:"targetPath,omitempty"`
}

// Patch is a strategic merge patch or a JSON patch.
type Patch struct {
	// Target selects the objects. A strategic merge patch may do without, and name its object itself.
	// +optional
	Target *Selector `json:"target,omitempty"`
	// Patch is YAML or JSON.
	Patch string `json:"patch"`
}

// Ignore names fields of some objects.
type Ignore struct {
	// Target selects the objects. Without it, all are meant.
	// +optional
	Target *Selector `json:"target,omitempty"`
	// Paths are JSON pointers, such as /spec/replicas. The empty pointer means the whole object.
	// +listType=atomic
	Paths []string `json:"paths"`
}

// Selector selects objects as Kustomize does. The first five fields are regular expressions for the whole text.
type Selector struct {
	// +optional
	Group string `json:"group,omitempty"`
	// +optional
	Version string `json:"version,omitempty"`
	// +optional
	Kind string `json:"kind,omitempty"`
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// +optional
	Name string `json:"name,omitempty"`
	// +optional
	LabelSelector string `json:"labelSelector,omitempty"`
	// +optional
	AnnotationSelector string `json:"annotationSelector,omitempty"`
}
