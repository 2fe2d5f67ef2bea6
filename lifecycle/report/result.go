// Package report holds what the lifecycle operations return. The JSON of these types is what the commands print.
package report

import (
	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
)

// Result is the outcome of a changing operation, or with a dry run its plan.
type Result struct {
	Steps  []Step  `json:"steps"`
	Addons []Addon `json:"addons"`
	// Backups are the IDs of the backups that the steps make.
	Backups []string `json:"backups,omitempty"`
	DryRun  bool     `json:"dryRun,omitempty"`
	// Documents are the complete Addons that a dry run would leave, ready for Git.
	Documents []v1alpha1.Addon `json:"documents,omitempty"`
	// Definitions are the AddonDefinitions of those Addons.
	Definitions []v1alpha1.AddonDefinition `json:"definitions,omitempty"`
	// Manager is set when an add-on is enabled. Without one, nothing follows the next cluster upgrade.
	Manager *Manager `json:"manager,omitempty"`
	// Succeeded is false when the operation failed or was blocked, or an add-on does not work.
	Succeeded bool `json:"succeeded"`
}

// Action is what a step does.
type Action string

// The actions of steps.
const (
	Create    Action = "create"
	Update    Action = "update"
	Delete    Action = "delete"
	Adopt     Action = "adopt"
	Replace   Action = "replace"
	Repair    Action = "repair"
	Migrate   Action = "migrate"
	Stop      Action = "stop"
	BackUp    Action = "backup"
	Restore   Action = "restore"
	Record    Action = "record"
	Install   Action = "install"
	Upgrade   Action = "upgrade"
	RollBack  Action = "rollback"
	Uninstall Action = "uninstall"
	Recover   Action = "recover"
	Retire    Action = "retire"
	Grant     Action = "grant"
	Withdraw  Action = "withdraw"
	Hook      Action = "hook"
	Keep      Action = "keep"
	Wait      Action = "wait"
	Prove     Action = "prove"
)

// Step is one thing that a pass does, and why.
type Step struct {
	Addon  string          `json:"addon,omitempty"`
	Action Action          `json:"action"`
	Object addon.ObjectRef `json:"object"`
	Reason string          `json:"reason"`
	// Diff is a unified diff of what the step changes. It never holds Secret data.
	Diff string `json:"diff,omitempty"`
}

// Progress is an update from a running operation. One of Step and Waiting is set.
type Progress struct {
	Addon string
	// Step has just been done.
	Step *Step
	// Waiting says what the operation now waits for. It replaces the add-on's earlier Waiting.
	Waiting string
}

// InputError is a request that cannot be right. Nothing was changed.
type InputError struct {
	// Message names the cause and the cure.
	Message string
}

func (e *InputError) Error() string { return e.Message }

// FindingError is a failure that has a finding code, such as a cluster that cannot be reached.
type FindingError struct {
	Finding addon.Finding
	Cause   error
}

func (e *FindingError) Error() string { return e.Finding.Message + "; " + e.Finding.Remedy }

func (e *FindingError) Unwrap() error { return e.Cause }
