// Package chart fetches other people's charts, and renders them as Helm does. It exports none of Helm's types.
package chart

// Archive is a packed chart with its subcharts. Nobody may change it.
type Archive struct {
	// Data is the .tgz, and Digest is "sha256:" with its hash.
	Data   []byte
	Digest string
	// ManifestDigest is that of the OCI manifest, for a chart that came from a registry.
	ManifestDigest string

	Name, Version, Description string
}

// Error is a chart that cannot be used as it is. Trying again would fail in the same way.
type Error struct {
	// Message has Helm's cause, and the cure where one is known.
	Message string
}

func (e *Error) Error() string { return e.Message }
