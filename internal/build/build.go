// Package build says which addonctl this is.
package build

import "github.com/Masterminds/semver/v3"

// Version is the release of addonctl. Records hold it, so that an older build never undoes a newer one's work.
// A release build sets it with -ldflags -X.
var Version = "0.2.0"

// OlderThan reports whether that version of addonctl is newer than this one. One that cannot be read is not.
func OlderThan(version string) bool {
	other, otherErr := semver.NewVersion(version)
	self, selfErr := semver.NewVersion(Version)
	return otherErr == nil && selfErr == nil && other.GreaterThan(self)
}
