package report

import (
	"time"

	"addonctl.dev/addonctl/addon"
)

// Revision is one entry of an add-on's history.
type Revision struct {
	Revision int       `json:"revision"`
	Time     time.Time `json:"time"`
	By       string    `json:"by"`
	Reason   string    `json:"reason"`
	// Status is Helm's: deployed, superseded, failed and so on.
	Status            string `json:"status"`
	Version           string `json:"version"`
	KubernetesVersion string `json:"kubernetesVersion"`
	// Changed lists the dotted keys that differ from the revision before.
	Changed []string `json:"changed"`
}

// Backup describes saved objects.
type Backup struct {
	ID     string    `json:"id"`
	Addon  string    `json:"addon"`
	Time   time.Time `json:"time"`
	Reason string    `json:"reason"`
	// Kept is true for a backup that is never dropped to make room.
	Kept    bool              `json:"kept"`
	Objects []addon.ObjectRef `json:"objects"`
	// Damage says what is wrong with the backup. With the severity error, it cannot be read.
	Damage *addon.Finding `json:"damage,omitempty"`
}
