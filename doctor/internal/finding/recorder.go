// Package finding gathers what checks find and what they skip, and words the commands in their remedies.
package finding

import (
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/phrase"
)

// Recorder adds to a report.
type Recorder struct {
	addon.Report
	snapshot *snapshot.Snapshot
}

// NewRecorder starts a report on a snapshot.
func NewRecorder(s *snapshot.Snapshot) *Recorder { return &Recorder{snapshot: s} }

// Add records a finding.
func (r *Recorder) Add(code addon.Code, severity addon.Severity, object snapshot.Key, message, remedy string) {
	r.Findings = append(r.Findings, addon.Finding{Code: code, Severity: severity, Object: object.Ref(), Message: message, Remedy: remedy})
}

// Skip records that checks lack their input. Each reason is recorded once.
func (r *Recorder) Skip(why string, codes ...addon.Code) {
	for _, code := range codes {
		if skipped := (addon.Skipped{Code: code, Why: why}); !slices.Contains(r.Skipped, skipped) {
			r.Skipped = append(r.Skipped, skipped)
		}
	}
}

// Knows reports whether a kind was read in a namespace, and skips the checks if it was not.
func (r *Recorder) Knows(kind snapshot.Kind, namespace string, codes ...addon.Code) bool {
	return r.KnowsObject(snapshot.Key{Kind: kind, Namespace: namespace}, codes...)
}

// KnowsObject reports whether the snapshot would hold an object, and skips the checks if it would not.
func (r *Recorder) KnowsObject(key snapshot.Key, codes ...addon.Code) bool {
	known := r.snapshot.KnowsObject(key)
	if !known {
		r.Skip(r.snapshot.WhyNot(key), codes...)
	}
	return known
}

// List joins a few names, and counts the rest.
func List(names []string) string {
	const shown = 4
	switch n := len(names); {
	case n < 2:
		return strings.Join(names, "")
	case n > shown:
		return phrase.First(shown-1, names)
	default:
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	}
}

// Evidence continues a sentence with what a proof said, if it said anything.
func Evidence(detail string) string {
	if detail == "" {
		return ""
	}
	return ": " + strings.TrimSuffix(detail, ".")
}
