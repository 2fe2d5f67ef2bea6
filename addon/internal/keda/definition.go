// Package keda defines the KEDA add-on.
package keda

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/charts"
)

// The components, as the chart labels them.
const (
	operator       = "operator"
	metricsAdapter = "metrics-adapter"
	webhooks       = "webhooks"
)

const (
	name       = "keda"
	group      = "keda.sh"
	apiService = "v1beta1.external.metrics.k8s.io"
)

// Definition returns the add-on.
func Definition() *addon.Definition {
	return &addon.Definition{
		Name:     name,
		Title:    "KEDA",
		Summary:  "KEDA: scales workloads on queues, schedules and other events, and to zero",
		Chart:    charts.KEDA(),
		Home:     "keda",
		Versions: versions(),
		Certificate: &addon.Certificate{
			Secret: "kedaorg-certs", Mutual: true,
			Services: []string{"keda-operator", "keda-operator-metrics-apiserver", "keda-admission-webhooks"},
		},
		Leases:      []string{"operator.keda.sh"},
		Proofs:      proofs(),
		Recogniser:  recogniser{},
		WebhookKind: webhookProof.Configuration.Kind,
		SharesAPI:   true,
		WideRights:  true,
		Users:       scalers,
		Controller:  &addon.Controller{Finalizer: "finalizer.keda.sh", Scaled: scaledBy},

		NamespacesValue: "watchNamespaces",
	}
}
