// Package manager keeps add-ons working with nobody watching.
package manager

import (
	"context"
	"errors"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/addon"
)

// Options configure a manager.
type Options struct {
	// Catalog is the shipped one when empty.
	Catalog addon.Catalog
	Logger  logr.Logger
	// MetricsAddress and HealthAddress are not served when empty.
	MetricsAddress, HealthAddress string
	// Fleet manages the clusters whose kubeconfig Secrets this cluster holds, instead of this cluster.
	Fleet bool
	// FleetNamespace limits the search for Secrets. Empty means every namespace.
	FleetNamespace string
}

// Run manages add-ons until the context ends.
func Run(ctx context.Context, config *rest.Config, o Options) error {
	return errors.New("not written yet")
}
