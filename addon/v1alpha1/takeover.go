package v1alpha1

import "k8s.io/apimachinery/pkg/runtime"

// TakeOverAnnotation on an Addon consents to replacing the install whose ID it holds.
const TakeOverAnnotation = "addonctl.dev/take-over"

// TakeOver says what replacing someone else's install would do, and what the Addon must say for that.
type TakeOver struct {
	// ID names that install, for the annotation addonctl.dev/take-over. It is good for one try.
	ID string `json:"id"`
	// Serial goes into the ID, and grows with each try. It is kept here too, so that a lost record revives no ID.
	// +optional
	Serial int `json:"serial,omitempty"`
	// Namespace is where the add-on would run.
	Namespace string `json:"namespace"`
	// Values are the other install's settings. Each of their keys must be in spec.values.
	// +optional
	// +kubebuilder:validation:Type=object
	// +structType=atomic
	// +kubebuilder:pruning:PreserveUnknownFields
	Values *runtime.RawExtension `json:"values,omitempty"`
	// ValuesFrom names the Secret that a Helm release's values would be put into. An Addon that states its values needs none.
	// +optional
	// +listType=atomic
	ValuesFrom []ValuesSource `json:"valuesFrom,omitempty"`
	// Plan lists the steps, in order.
	// +optional
	// +listType=atomic
	Plan []string `json:"plan,omitempty"`
}
