package upgrade

import (
	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/upgrade/internal/removedapi"
)

// Removed reports whether that Kubernetes no longer serves a kind under an apiVersion.
// The replacement is the apiVersion that serves it there, or empty when the kind is gone for good.
func Removed(apiVersion, kind string, kubernetes *version.Version) (replacement string, removed bool) {
	removal, removed := removedapi.Find(apiVersion, kind, kubernetes.Minor())
	return removal.Replacement, removed
}
