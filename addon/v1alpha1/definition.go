package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// AddonDefinition makes a Helm chart an add-on. It is named after the add-on. Deleting it removes nothing.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name="Namespace",type=string,JSONPath=".spec.namespace"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type AddonDefinition struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec AddonDefinitionSpec `json:"spec"`
}

// AddonDefinitionSpec says where the charts of an add-on are, and how to tell that it works.
type AddonDefinitionSpec struct {
	// Namespace is the default of the Addon's namespace. Without it that is kube-system.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// ReleaseName is the name of the Helm release. The default is the add-on's name.
	// +optional
	// +kubebuilder:validation:MaxLength=53
	ReleaseName string `json:"releaseName,omitempty"`
	// Versions are the charts. "auto" takes the newest whose range holds the cluster.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	Versions []ChartVersion `json:"versions"`
	// PullSecret holds the login for the charts' registry or repository.
	// +optional
	PullSecret *SecretReference `json:"pullSecret,omitempty"`
	// Values are defaults, under the Addon's values.
	// +optional
	// +kubebuilder:validation:Type=object
	// +structType=atomic
	// +kubebuilder:pruning:PreserveUnknownFields
	Values *runtime.RawExtension `json:"values,omitempty"`
	// Needs must be met before the add-on is installed or changed.
	// +optional
	// +listType=atomic
	Needs []Need `json:"needs,omitempty"`
	// Proofs must pass before the add-on is Ready. None stores anything.
	// +optional
	// +listType=atomic
	Proofs []Proof `json:"proofs,omitempty"`
}

// ChartVersion is one row of the version table.
type ChartVersion struct {
	// Version is the chart's version.
	Version string `json:"version"`
	// Kubernetes is a semver range, such as ">=1.29 <1.34". Without it every cluster fits.
	// +optional
	Kubernetes string `json:"kubernetes,omitempty"`
	// Chart is an oci:// reference, the URL of an archive, a chart's name in Repo, or for the CLI a path.
	Chart string `json:"chart"`
	// Repo is the URL of an HTTP repository.
	// +optional
	Repo string `json:"repo,omitempty"`
	// Digest is the sha256 of the chart's archive, or of its OCI manifest.
	// +optional
	// +kubebuilder:validation:Pattern=`^sha256:[0-9a-f]{64}$`
	Digest string `json:"digest,omitempty"`
}

// SecretReference names a Secret.
type SecretReference struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// Need is another add-on, or an API.
// +kubebuilder:validation:XValidation:rule="has(self.addon) != has(self.api)",message="name either an addon or an api"
type Need struct {
	// Addon names an add-on.
	// +optional
	Addon string `json:"addon,omitempty"`
	// Version is a semver constraint on that add-on.
	// +optional
	Version string `json:"version,omitempty"`
	// API is a group and version, such as monitoring.coreos.com/v1.
	// +optional
	API string `json:"api,omitempty"`
}

// Proof is one functional test. It has exactly one of denied, admitted and get.
type Proof struct {
	Name string `json:"name"`
	// +optional
	Denied *DeniedProof `json:"denied,omitempty"`
	// +optional
	Admitted *AdmittedProof `json:"admitted,omitempty"`
	// +optional
	Get *GetProof `json:"get,omitempty"`
}

// DeniedProof passes when a webhook or a policy denies the dry run of a create.
type DeniedProof struct {
	// By names the webhook or the policy.
	By string `json:"by"`
	// Object gets the add-on's namespace if it names none.
	// +kubebuilder:pruning:PreserveUnknownFields
	Object runtime.RawExtension `json:"object"`
}

// AdmittedProof passes when the dry run of a create is admitted, and its answer is as expected.
type AdmittedProof struct {
	// Object gets the add-on's namespace if it names none.
	// +kubebuilder:pruning:PreserveUnknownFields
	Object runtime.RawExtension `json:"object"`
	// Expect is CEL over the answer, which is named self.
	// +optional
	Expect string `json:"expect,omitempty"`
}

// GetProof passes when the API server answers a read as expected.
type GetProof struct {
	// Path is a path of the API server, such as /apis/cert-manager.io/v1/clusterissuers.
	Path string `json:"path"`
	// Expect is CEL over the answer, which is named self.
	// +optional
	Expect string `json:"expect,omitempty"`
}

// AddonDefinitionList is a list of AddonDefinitions.
//
// +kubebuilder:object:root=true
type AddonDefinitionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []AddonDefinition `json:"items"`
}
