// Package build says which addonctl this is.
package build

import "github.com/Masterminds/semver/v3"

// Version is the release of addonctl. Records hold it, so that an older build never undoes a newer one's work.
// A release build sets it with -ldflags -X.
var Version = "0.2.0"

// OlderThan reports whether that version of addonctl is newer than this one. One that cannot be read is not.
func OlderThan(version string) bool { return before(Version, version) }

// NewerThan reports whether that version of addonctl is older than this one. One that cannot be read is not.
func NewerThan(version string) bool { return before(version, Version) }

func before(a, b string) bool {
	first, firstErr := semver.NewVersion(a)
	second, secondErr := semver.NewVersion(b)
	return firstErr == nil && secondErr == nil && first.LessThan(second)
}
