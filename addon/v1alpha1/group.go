// Package v1alpha1 holds the resources Addon and AddonDefinition of the API group addonctl.dev.
//
// +kubebuilder:object:generate=true
// +groupName=addonctl.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The kinds of the group.
const (
	Kind           = "Addon"
	DefinitionKind = "AddonDefinition"
)

// GroupVersion is the API group and version of the Addon resource.
var GroupVersion = schema.GroupVersion{Group: "addonctl.dev", Version: "v1alpha1"}

// AddToScheme registers both kinds and their lists.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Addon{}, &AddonList{}, &AddonDefinition{}, &AddonDefinitionList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
