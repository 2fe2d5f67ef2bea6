// Package vpa defines the Vertical Pod Autoscaler add-on.
package vpa

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/metricsserver"
	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/doctor/snapshot"
)

const (
	// webhookName names both the MutatingWebhookConfiguration and its Service.
	webhookName     = "vpa-webhook"
	statusLeaseName = snapshot.StatusLease
)

// Definition returns the add-on.
func Definition() *addon.Definition {
	return &addon.Definition{
		Name:        "vpa",
		Title:       "VPA",
		Summary:     "Vertical Pod Autoscaler: fits pods' requests to what they use",
		Chart:       charts.VPA(),
		Versions:    versions(),
		Certificate: &addon.Certificate{Secret: "vpa-tls-certs", Services: []string{webhookName}},
		Needs: []addon.Need{{
			APIService: metricsserver.APIService, Addon: metricsserver.Name,
			Inherit: []string{"image.registry", "image.pullPolicy", "imagePullSecrets"},
		}},
		Leases: []string{statusLeaseName, "vpa-recommender-lease", "vpa-updater"},
		Proofs: []addon.Proof{
			{
				Name: "webhook", Component: recognise.AdmissionController, Run: webhookProof.Run, Rules: webhookProof.Rules(),
				Causes: []addon.Code{addon.WebhookCertInvalid},
			},
			{Name: "status-lease", Component: recognise.AdmissionController, Run: proveStatusLease},
			metricsserver.Proof(""),
		},
		Recogniser:  recogniser{},
		Check:       doctor.CheckVPAInstall,
		CheckedCRDs: snapshot.VPACRDs,
	}
}
