// Package build says which addonctl this is.
package build

// Version is the release of addonctl. Records hold it, so that an older build never undoes a newer one's work.
// A release build sets it with -ldflags -X.
var Version = "0.1.0"
