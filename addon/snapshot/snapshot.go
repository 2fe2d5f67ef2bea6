// Package snapshot holds what checks look at: the objects of a cluster or of files, and what could not be read.
package snapshot

// Snapshot is the input of every check.
type Snapshot struct {
	// Probes are the outcomes of the proofs that ran, by the proof's name: "webhook", "metrics".
	Probes map[string]Probe
}

// Probe is the outcome of one functional proof.
type Probe struct {
	Passed bool   `json:"passed"`
	Detail string `json:"detail,omitempty"`
}
