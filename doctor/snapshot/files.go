package snapshot

import (
	"iter"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/doctor/folder"
)

// Origin says where an object is written.
type Origin struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Build is the folder of the overlay or the chart that makes the object, if one does.
	Build string `json:"build,omitempty"`
}

// Files is what only the files of a snapshot can tell.
type Files struct {
	// Tally covers the whole input. Of several snapshots of one input, the first has it.
	Tally folder.Tally `json:"tally,omitzero"`
	// Faults are findings about the way that objects are written.
	Faults []Fault `json:"faults,omitempty"`
	// Elsewhere names the targets that the files lack and that may exist all the same, each with the reason.
	Elsewhere map[string]string `json:"elsewhere,omitempty"`
	// Undecided names the autoscalers that depend on values which are filled in later, each with the checks that need those.
	Undecided map[string][]v1alpha1.Code `json:"undecided,omitempty"`
}

// Fault is a finding with its file and line.
type Fault struct {
	v1alpha1.Finding
	Build string `json:"build,omitempty"`
}

// All yields the metadata of every object, in no order.
func (s *Snapshot) All() iter.Seq[*Meta] {
	return func(yield func(*Meta) bool) {
		for _, t := range s.tables() {
			for _, o := range t.objects() {
				if !yield(o.meta()) {
					return
				}
			}
		}
	}
}
