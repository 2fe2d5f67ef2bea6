package record

import (
	"time"

	"addonctl.dev/addonctl/upgrade"
)

// Operation is what is done to a release, in Helm's words. It decides which hooks run.
type Operation string

// The operations.
const (
	Install  Operation = "install"
	Upgrade  Operation = "upgrade"
	Rollback Operation = "rollback"
	Delete   Operation = "delete"
	// ForcedDelete runs no hook.
	ForcedDelete Operation = "forced-delete"
	// Adoption makes someone else's release ours as it stands. It runs no hook.
	Adoption Operation = "adoption"
)

// Stage is how far an operation has come.
type Stage string

// The stages, in order.
const (
	PreHooks  Stage = "pre"
	Writing   Stage = "write"
	PostHooks Stage = "post"
)

// Progress lets any pass carry on with an operation, without running a hook again that has succeeded.
type Progress struct {
	Operation Operation `json:"operation"`
	Stage     Stage     `json:"stage"`
	// HooksDone counts the hooks of this stage that have succeeded.
	HooksDone int `json:"hooksDone,omitempty"`
	// Digest is that of the render, and From that of the one before.
	Digest string `json:"digest"`
	From   string `json:"from,omitempty"`
	// Since is when this try began.
	Since time.Time `json:"since"`
	// Try tells the hook objects of this try from those of all earlier ones.
	Try string `json:"try"`
	// Failure is set when the operation has failed, and there is nothing safe to go back to.
	Failure *Rejection `json:"failure,omitempty"`
}

// UnderWay reports whether an operation on the render with that digest has begun, and has not failed.
func (p *Progress) UnderWay(digest string) bool {
	return p != nil && p.Failure == nil && p.Digest == digest
}

// Barrier is a change of data that an older chart may not understand.
type Barrier struct {
	// Version is the chart's that made the change, and Before the digest of the chart that ran until then.
	Version string `json:"version"`
	Before  string `json:"before"`
	Reason  string `json:"reason"`
}

// Bars reports whether that chart is from before the change of data.
func (b *Barrier) Bars(version, chart string) bool {
	return b != nil && (chart == b.Before || upgrade.Below(version, b.Version))
}
