package chart

// Frozen says what a render was made from. It is used again for as long as none of this changes.
type Frozen struct {
	// Chart is the digest of the archive.
	Chart string `json:"chart"`
	// Inputs sums up the chart, the values, the patches and the extra objects.
	Inputs     string `json:"inputs"`
	Kubernetes string `json:"kubernetes"`
	// APIs are those that the templates asked about, with the answers.
	APIs map[string]bool `json:"apis,omitempty"`
	// TakenFrom is the revision of someone else's whose manifest was frozen, or 0.
	TakenFrom int `json:"takenFrom,omitempty"`
}
