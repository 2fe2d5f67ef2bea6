// Package removedapi knows which Kubernetes release stops serving which API.
package removedapi

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Removal is the end of one kind in one API version.
type Removal struct {
	APIVersion, Kind string
	// Minor is the first minor of Kubernetes 1 without it.
	Minor uint
	// Replacement is an apiVersion, or empty.
	Replacement string
}

// unlisted holds kinds that the API packages no longer have, or that come from a module we do not depend on.
var unlisted = []Removal{
	{"apiregistration.k8s.io/v1beta1", "APIService", 22, "apiregistration.k8s.io/v1"},
	{"autoscaling/v2beta1", "HorizontalPodAutoscaler", 25, "autoscaling/v2"},
	{"autoscaling/v2beta2", "HorizontalPodAutoscaler", 26, "autoscaling/v2"},
	{"batch/v2alpha1", "CronJob", 21, "batch/v1"},
	{"certificates.k8s.io/v1alpha1", "PodCertificateRequest", 35, "certificates.k8s.io/v1beta1"},
	{"extensions/v1beta1", "PodSecurityPolicy", 16, "policy/v1beta1"},
	{"networking.k8s.io/v1alpha1", "IPAddress", 33, "networking.k8s.io/v1"},
	{"networking.k8s.io/v1alpha1", "ServiceCIDR", 33, "networking.k8s.io/v1"},
	{"policy/v1beta1", "PodSecurityPolicy", 25, ""},
	{"resource.k8s.io/v1alpha3", "DeviceClass", 34, "resource.k8s.io/v1"},
	{"resource.k8s.io/v1alpha3", "ResourceClaim", 34, "resource.k8s.io/v1"},
	{"resource.k8s.io/v1alpha3", "ResourceClaimTemplate", 34, "resource.k8s.io/v1"},
	{"resource.k8s.io/v1alpha3", "ResourceSlice", 34, "resource.k8s.io/v1"},
	{"storagemigration.k8s.io/v1alpha1", "StorageVersionMigration", 35, "storagemigration.k8s.io/v1beta1"},
}

var table = slices.Concat(generated, unlisted)

// Find gives the removal of a kind, if that minor has seen it. Its replacement is one that the minor still serves.
func Find(apiVersion, kind string, minor uint) (Removal, bool) {
	i := slices.IndexFunc(table, func(r Removal) bool { return r.APIVersion == apiVersion && r.Kind == kind && r.Minor <= minor })
	if i < 0 {
		return Removal{}, false
	}
	removal := table[i]
	if next, gone := Find(removal.Replacement, kind, minor); gone {
		removal.Replacement = next.Replacement
	}
	return removal, true
}

// FindResource is Find for a resource's name, such as "flowschemas".
func FindResource(apiVersion, resource string, minor uint) (Removal, bool) {
	for _, r := range table {
		plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: r.Kind})
		if r.APIVersion == apiVersion && plural.Resource == resource {
			return Find(apiVersion, r.Kind, minor)
		}
	}
	return Removal{}, false
}
