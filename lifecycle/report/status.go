package report

import (
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
)

// Status is what runs in a cluster, and whether it works.
type Status struct {
	KubernetesVersion string  `json:"kubernetesVersion"`
	Manager           Manager `json:"manager"`
	Addons            []Addon `json:"addons"`
}

// Working reports whether every enabled add-on is Ready, and no finding is an error.
func (s *Status) Working() bool {
	for _, a := range s.Addons {
		if a.Enabled && a.Phase != v1alpha1.PhaseReady || addon.HasError(a.Findings) {
			return false
		}
	}
	return true
}

// Manager says whether a manager is watching the cluster.
type Manager struct {
	Watching bool `json:"watching"`
	// Identity names the manager that leads.
	Identity string `json:"identity,omitempty"`
	// Unknown says why the caller cannot tell.
	Unknown string `json:"unknown,omitempty"`
}

// Addon is the state of one add-on.
type Addon struct {
	Name    string         `json:"name"`
	Enabled bool           `json:"enabled"`
	Phase   v1alpha1.Phase `json:"phase"`
	// Version is the installed version, or in a dry run the one that would be installed.
	Version   string `json:"version"`
	Namespace string `json:"namespace,omitempty"`
	// Managed is false when the add-on has no Addon.
	Managed         bool `json:"managed"`
	Paused          bool `json:"paused,omitempty"`
	EvictionsPaused bool `json:"evictionsPaused,omitempty"`
	EvictionsHeld   bool `json:"evictionsHeld,omitempty"`
	// Values are the user's values in force, whose shape only the chart's schema knows.
	Values             map[string]any  `json:"values"`
	Components         []Component     `json:"components"`
	Proofs             []Proof         `json:"proofs,omitempty"`
	CertificateExpires *time.Time      `json:"certificateExpires,omitempty"`
	Findings           []addon.Finding `json:"findings"`
	Skipped            []addon.Skipped `json:"skipped,omitempty"`
}

// Component is one Deployment of an add-on.
type Component struct {
	Name    string `json:"name"`
	Ready   int32  `json:"ready"`
	Desired int32  `json:"desired"`
	Image   string `json:"image"`
}

// Proof is the verdict of one functional proof.
type Proof struct {
	Name    string        `json:"name"`
	Verdict addon.Verdict `json:"verdict"`
	// Detail is the evidence for any verdict but passed.
	Detail string `json:"detail,omitempty"`
}

// Offer is one add-on of the catalogue, as a cluster would get it.
type Offer struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Versions are all that the catalogue holds.
	Versions []string `json:"versions"`
	// Version is what the cluster would get. It is empty when the cluster is unknown or too old.
	Version   string `json:"version"`
	Enabled   bool   `json:"enabled"`
	Installed string `json:"installed,omitempty"`
	// Images are those of Version, or without one those of every version.
	Images []string `json:"images"`
}
