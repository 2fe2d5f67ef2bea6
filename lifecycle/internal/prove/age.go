package prove

import (
	"slices"
	"time"

	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// lasting is how long two or more failures in a row must span to count as more than a lost probe.
const lasting = 3 * time.Second

// Age says how long a fault has lasted.
type Age int

// The ages of a fault, in order.
const (
	// New may be one lost probe.
	New Age = iota
	// Lasting is more than that, and may still heal.
	Lasting
	// Final has used up its patience.
	Final
)

// Timeline is what tells the age of the faults of one examination.
type Timeline struct {
	// Earlier are the sightings of the examination before, which any process may have made.
	Earlier    []record.Sighting
	Began, Now time.Time
	// PatientFrom is the last repair or outage. A fault has all of its patience after that.
	PatientFrom time.Time
	// TimeIsUp ends the patience with the add-on's own components.
	TimeIsUp bool
}

// Aged returns the health with the age of each fault, and the sightings for the next examination.
func (h Health) Aged(t Timeline) (Health, []record.Sighting) {
	var sightings []record.Sighting
	h.Faults = slices.Clone(h.Faults)
	for i, fault := range h.Faults {
		sighting, again := record.Sighting{Since: fault.Since, CodeSince: fault.Since}, true
		if fault.Since.IsZero() {
			sighting, again = t.sighting(fault)
			sightings = append(sightings, sighting)
		}
		waited := min(t.Now.Sub(sighting.CodeSince), t.Now.Sub(t.PatientFrom))
		switch {
		case fault.Kind == Diagnosed && (waited >= fault.Patience || t.TimeIsUp && fault.Component != ""):
			h.Faults[i].Age = Final
		case again && t.Now.Sub(sighting.Since) >= lasting:
			h.Faults[i].Age = Lasting
		}
	}
	return h, sightings
}

// AtAGlance is Aged for a single look, in which no fault can be told from a lost probe.
func (h Health) AtAGlance() Health {
	h.Faults = slices.Clone(h.Faults)
	for i, fault := range h.Faults {
		h.Faults[i].Age = Lasting
		if fault.Kind == Diagnosed && (fault.Proof == "" || fault.Patience == 0) {
			h.Faults[i].Age = Final
		}
	}
	return h
}

func (t Timeline) sighting(fault Fault) (seen record.Sighting, again bool) {
	seen = record.Sighting{Component: fault.Component, Proof: fault.Proof, Verdict: fault.Verdict}
	seen.Since, seen.CodeSince = t.Began.UTC(), t.Began.UTC()
	if fault.Kind == Diagnosed {
		seen.Code = fault.Code
	}
	for _, earlier := range t.Earlier {
		if earlier.Component != seen.Component || earlier.Proof != seen.Proof || earlier.Verdict != seen.Verdict {
			continue
		}
		seen.Since = earlier.Since
		if earlier.Code == seen.Code {
			seen.CodeSince = earlier.CodeSince
		}
		return seen, true
	}
	return seen, false
}
