// Package v1alpha1 is the Addon resource of the API group addonctl.dev.
//
// +kubebuilder:object:generate=true
// +groupName=addonctl.dev
package v1alpha1

import (
	_ "embed"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is the kind of the Addon resource.
const Kind = "Addon"

// GroupVersion is the API group and version of the Addon resource.
var GroupVersion = schema.GroupVersion{Group: "addonctl.dev", Version: "v1alpha1"}

//go:embed addonctl.dev_addons.yaml
var crd string

// CRD returns the CustomResourceDefinition of the Addon resource as YAML.
func CRD() string { return crd }

// AddToScheme registers Addon and AddonList.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Addon{}, &AddonList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
