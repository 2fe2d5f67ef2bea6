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
	// Final has lasted so long that waiting is pointless.
	Final
)

// Timeline holds the times from which the faults' ages are worked out.
type Timeline struct {
	// Earlier are the timers of the examination before, which any process may have made.
	Earlier    []record.FaultTimer
	Began, Now time.Time
	// PatientFrom is the time of the last repair or outage. The wait for each fault starts again then.
	PatientFrom time.Time
	// TimeIsUp makes each diagnosed fault of the add-on's own components final.
	TimeIsUp bool
	// Overdue says that the change has used up its time. Each conclusive fault of the add-on's own is then final, whatever its kind.
	Overdue bool
}

// Aged returns the health with the age of each fault, and the timers for the next examination.
func (h Health) Aged(t Timeline) (Health, []record.FaultTimer) {
	var timers []record.FaultTimer
	h.Faults = slices.Clone(h.Faults)
	for i, fault := range h.Faults {
		timer, again := record.FaultTimer{Since: fault.Since, CodeSince: fault.Since}, true
		if fault.Since.IsZero() {
			timer, again = t.timer(fault)
			timers = append(timers, timer)
		}
		waited := min(t.Now.Sub(timer.CodeSince), t.Now.Sub(t.PatientFrom))
		switch {
		case fault.Kind == Diagnosed && (waited >= fault.Patience || t.TimeIsUp && fault.Component != ""):
			h.Faults[i].Age = Final
		case t.Overdue && fault.Component != "" && fault.Conclusive():
			h.Faults[i].Age = Final
		case again && t.Now.Sub(timer.Since) >= lasting:
			h.Faults[i].Age = Lasting
		}
	}
	return h, timers
}

// WithoutHistory is Aged for a single examination. Every fault counts as lasting, since no second probe follows.
func (h Health) WithoutHistory() Health {
	h.Faults = slices.Clone(h.Faults)
	for i, fault := range h.Faults {
		h.Faults[i].Age = Lasting
		if fault.Kind == Diagnosed && (fault.Proof == "" || fault.Patience == 0) {
			h.Faults[i].Age = Final
		}
	}
	return h
}

func (t Timeline) timer(fault Fault) (seen record.FaultTimer, again bool) {
	seen = record.FaultTimer{Component: fault.Component, Proof: fault.Proof, Verdict: fault.Verdict}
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
