// Package chart fetches other people's charts, and renders them as Helm does. It exports none of Helm's types.
package chart

import (
	"crypto/sha256"
	"fmt"
)

// Archive is a packed chart with its subcharts. Nobody may change it.
type Archive struct {
	// Data is the .tgz, and Digest is "sha256:" with its hash.
	Data   []byte
	Digest string
	// ManifestDigest is that of the OCI manifest, for a chart that came from a registry.
	ManifestDigest string

	Name, Version, AppVersion, Description string
	// Incomplete marks a chart from a Helm release, which lost its subcharts there. A render of it would lack their objects.
	Incomplete bool
}

// Error is a chart that cannot be used as it is. Trying again would fail in the same way.
type Error struct {
	// Message has Helm's cause, and the cure where one is known.
	Message string
}

func (e *Error) Error() string { return e.Message }

// unusablef returns an *Error.
func unusablef(format string, args ...any) error {
	return &Error{Message: fmt.Sprintf(format, args...)}
}

// OutageError is a repository or a registry that gave no answer, or a broken one. Trying again may help.
type OutageError struct {
	Host  string
	Cause error
}

func (e *OutageError) Error() string { return fmt.Sprintf("%s is not available: %v", e.Host, e.Cause) }

func (e *OutageError) Unwrap() error { return e.Cause }

// DigestOf returns the digest of an archive's data.
func DigestOf(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }
