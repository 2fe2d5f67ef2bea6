package plan

import (
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// State is where an add-on stands. A pause (desire.Mode) and a take-over (observe.TakeOver) can overlap with any of them.
type State int

// The states of an add-on.
const (
	// Absent should not run, and nothing of it is left.
	Absent State = iota
	// Blocked cannot be brought to its desired state until a person acts.
	Blocked
	// Changing needs a new revision, or waits until it can have one.
	Changing
	// Proving has its revision, which has not passed its proofs yet.
	Proving
	// RollingBack goes back to the proven revision, or to the install that was taken over.
	RollingBack
	// Steady runs a proven revision. It is still repaired and proven in every pass.
	Steady
	// Removing should not run, and something of it is left.
	Removing
)

// Assess names the state.
func Assess(want *desire.Desired, seen *observe.Observed) State {
	r := seen.Record
	switch {
	case len(blockers(want, seen)) > 0:
		return Blocked
	case seen.Undoing():
		return RollingBack
	case want.Set == nil && (r.Applied != nil || len(r.Purge) > 0 || seen.PodsRemain && want.Accepted.Off()):
		return Removing
	case want.Set == nil:
		return Absent
	case want.Mode == desire.Managed && !holdsDesired(want, seen) && goesBack(want, r):
		return RollingBack
	case want.Mode == desire.Managed && !holdsDesired(want, seen):
		return Changing
	case r.Proven.Same(want.Target):
		return Steady
	}
	return Proving
}

func holdsDesired(want *desire.Desired, seen *observe.Observed) bool {
	return seen.Release.Current && seen.Record.Installed().Same(want.Target) && !leavesNamespace(want, seen)
}

func goesBack(want *desire.Desired, r record.Record) bool {
	interrupted := r.Pending != 0 && want.RolledBack()
	return r.Proven.Same(want.Target) && (r.Failure(r.Installed()) != nil || interrupted)
}

// leavesNamespace also holds for a manager whose rights went with the namespace.
func leavesNamespace(want *desire.Desired, seen *observe.Observed) bool {
	return want.Mode == desire.Managed && (seen.Namespace.Terminating != nil || seen.Namespace.Missing && len(seen.Unread) > 0)
}

func blockers(want *desire.Desired, seen *observe.Observed) []addon.Finding {
	switch {
	case len(want.Blockers) > 0:
		return want.Blockers
	case seen.Undoing():
		return nil
	case stoppedBy(want, seen) != nil:
		return []addon.Finding{*stoppedBy(want, seen)}
	case want.Set == nil:
		return append(stillNeeded(seen), stranded(seen)...)
	}
	if !seen.Def.BuiltIn() && (seen.Release.Current || goesBack(want, seen.Record)) {
		return nil // One object that someone has taken is no reason to give up the rest.
	}
	return slices.Concat(seen.Others.Blockers, seen.Others.OtherInstalls)
}

// stoppedBy returns the failure of an operation that had nothing to go back to, until it is to be tried again.
func stoppedBy(want *desire.Desired, seen *observe.Observed) *addon.Finding {
	progress := seen.Record.Progress
	if progress == nil || progress.Failure == nil || want.Request.Retry || want.Request.Change != nil || progress.Failure.Due(seen.Now) {
		return nil
	}
	sameRemoval := want.Set == nil && progress.Operation == record.Delete
	sameChange := want.Set != nil && progress.Digest == want.Set.Digest && !seen.Release.Current
	if sameRemoval || sameChange {
		return &progress.Failure.Cause
	}
	return nil
}

func stillNeeded(seen *observe.Observed) []addon.Finding {
	var findings []addon.Finding
	for _, other := range slices.Concat(seen.Others.Blockers, seen.Others.OtherInstalls) {
		findings = append(findings, addon.Finding{
			Code: addon.StillNeeded, Severity: addon.Error, Object: other.Object,
			Message: "--purge would delete the objects of another install: " + other.Message,
			Remedy:  "leave --purge out, or remove that install first",
		})
	}
	if len(seen.Dependents) == 0 {
		return findings
	}
	names := make([]string, len(seen.Dependents))
	for i, ref := range seen.Dependents {
		names[i] = ref.String()
	}
	waking, asleep := atZero(seen)
	finding := addon.Finding{
		Code: addon.StillNeeded, Severity: addon.Error, Object: desire.AddonRef(seen.Def),
		Message: phrase.Some(names) + " would stop working without it" + waking,
		Remedy:  "remove those first, or: addonctl disable " + shell.Quote(seen.Def.Name) + " --force",
	}
	if len(names) > phrase.Shown {
		for _, name := range asleep {
			names = append(names, name+" is at zero")
		}
		finding.Detail = strings.Join(names, "\n")
	}
	return append(findings, finding)
}
